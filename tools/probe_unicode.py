"""Writes src/text/unicode/*.inc by asking `tokenizers` about every code point.

Its regex engine, its normalizer and Rust each follow a different Unicode version, so no one
edition of the Unicode data gives its ids.
"""

import itertools
import textwrap
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path

import tokenizers
from tokenizers import AddedToken, Regex, models, normalizers, pre_tokenizers

OUTPUT = Path(__file__).resolve().parent.parent / "src/text/unicode"
CHARACTERS = [chr(point) for point in range(0x110000) if not 0xD800 <= point < 0xE000]
CATEGORIES = (
    "Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So Zs Zl Zp Cc Cf Co Cn"
)
SCRIPTS = "Han Hiragana Katakana Hangul Latin Greek Cyrillic Arabic Thai"
HANGUL_SYLLABLES = range(0xAC00, 0xD7A4)
nfc = normalizers.NFC().normalize_str
nfd = normalizers.NFD().normalize_str


def matched_by(pattern: str) -> list[str]:
    keep = pre_tokenizers.Split(Regex(pattern + "+"), "removed", invert=True)
    return [c for piece, _ in keep.pre_tokenize_str("".join(CHARACTERS)) for c in piece]


def numeric() -> list[str]:
    split = pre_tokenizers.Digits().pre_tokenize_str
    return [c for c in CHARACTERS if len(split("a" + c)) == 2]


def after_added_token(token: AddedToken, holds: Callable[[int], bool]) -> list[str]:
    """The characters after `token` for which the number of resulting ids passes the test."""
    tokenizer = tokenizers.Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
    tokenizer.add_tokens([token])
    encodings = tokenizer.encode_batch_fast([token.content + c for c in CHARACTERS])
    return [c for c, encoding in zip(CHARACTERS, encodings, strict=True) if holds(len(encoding))]


def as_bounds(characters: Iterable[str]) -> list[int]:
    """The first code point of each range, and the one after its last."""
    points = {ord(c) for c in characters}
    return sorted(points ^ {point + 1 for point in points})


def character_sets() -> list[str]:
    sets = {name: matched_by(rf"\p{{{name}}}") for name in f"{CATEGORIES} {SCRIPTS}".split()}
    sets["regex space"] = matched_by(r"\s")
    sets["regex word"] = matched_by(r"\w")
    sets["regex word in class"] = matched_by(r"[\w]")
    sets["numeric"] = numeric()
    sets["token space"] = after_added_token(AddedToken("<t>", rstrip=True), lambda n: n == 1)
    sets["token word"] = after_added_token(AddedToken("<t>", single_word=True), lambda n: n == 1)
    return [f'{{"{name}", {braced(as_bounds(found))}}},' for name, found in sets.items()]


def combining_classes() -> dict[str, int]:
    """Ranks from 1 in place of the classes. A class never changes once it is assigned."""
    lowest, highest = "\u0334", "\u0345"
    marks = [
        c
        for c in CHARACTERS
        if nfd(c) == c and (nfd(c + lowest) != c + lowest or nfd(highest + c) != highest + c)
    ]
    classes = sorted({unicodedata.combining(c) for c in marks})
    assert classes[0] > 0 and len(classes) < 64
    return {c: classes.index(unicodedata.combining(c)) + 1 for c in marks}


def decompositions() -> dict[str, str]:
    found = {c: nfd(c) for c in CHARACTERS if nfd(c) != c and ord(c) not in HANGUL_SYLLABLES}
    # The kernels give a character three slots for every two bytes, and four at most.
    assert all(len(parts) <= min(4, len(c.encode()) * 3 // 2) for c, parts in found.items())
    return found


def compositions(decomposed: Iterable[str]) -> list[str]:
    """First, second and composite."""
    found = [
        "".join(chr(int(part, 16)) for part in unicodedata.decomposition(c).split()) + c
        for c in decomposed
        if nfc(c) == c
    ]
    assert all(len(triple) == 3 and nfc(triple[:2]) == triple[2] for triple in found)
    # The kernels rely on this: no character is both a first and a second.
    assert not {triple[0] for triple in found} & {triple[1] for triple in found}
    return found


def braced(numbers: Iterable[int]) -> str:
    return "{" + ", ".join(f"0x{number:X}" for number in numbers) + "}"


def packed(rows: Iterable[Iterable[int]]) -> list[str]:
    return [" ".join(braced(row).replace(" ", "") + "," for row in rows)]


def write(name: str, meaning: str, paragraphs: list[str]) -> None:
    head = [f"// Made by tools/probe_unicode.py from tokenizers {tokenizers.__version__}."]
    body = itertools.chain.from_iterable(textwrap.wrap(text, 100) for text in paragraphs)
    (OUTPUT / name).write_text("\n".join([*head, f"// {meaning}", *body, ""]))


def main() -> None:
    decomposed = decompositions()
    write("sets.inc", "Name, and the bounds of its ranges.", character_sets())
    write(
        "marks.inc",
        "Code point, and the rank of its combining class.",
        packed((ord(c), rank) for c, rank in combining_classes().items()),
    )
    write(
        "decompositions.inc",
        "Code point, and its full canonical decomposition.",
        packed(map(ord, c + parts) for c, parts in decomposed.items()),
    )
    write(
        "compositions.inc",
        "First, second and composite.",
        packed(map(ord, triple) for triple in compositions(decomposed)),
    )


if __name__ == "__main__":
    main()
