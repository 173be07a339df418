"""Writes src/text/unicode/*.inc by asking `tokenizers` about every code point.

Its regex engine, its normalizer and Rust each follow a different Unicode version, so no one
edition of the Unicode data gives its ids. Release 1 differs from 0.23 in its normalizer.
"""

import itertools
import json
import textwrap
from collections.abc import Callable, Iterable
from functools import cmp_to_key
from pathlib import Path

import tokenizers
import tokenizers_1
from tokenizers import AddedToken, Regex, models, normalizers, pre_tokenizers

OUTPUT = Path(__file__).resolve().parent.parent / "src/text/unicode"
CHARACTERS = [chr(point) for point in range(0x110000) if not 0xD800 <= point < 0xE000]
CATEGORIES = (
    "Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So Zs Zl Zp Cc Cf Co Cn"
)
SCRIPTS = "Han Hiragana Katakana Hangul Latin Greek Cyrillic Arabic Thai"
HANGUL_SYLLABLES = range(0xAC00, 0xD7A4)
Normalize = Callable[[str], str]


def normalizer_of_release_1(form: str) -> Normalize:
    """It has no call for that, so this encodes to one id for each byte."""
    vocabulary = {f"<0x{byte:02X}>": byte for byte in range(256)}
    model = {"type": "BPE", "vocab": vocabulary, "merges": [], "byte_fallback": True}
    spec = json.dumps({"normalizer": {"type": form}, "model": model})
    encode = tokenizers_1.load().Tokenizer.from_str(spec).compile().encode
    return lambda text: bytes(encode(text).ids).decode()


nfc, nfd = normalizer_of_release_1("NFC"), normalizer_of_release_1("NFD")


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


def is_mark(c: str, decompose: Normalize) -> bool:
    after_lowest, after_highest = c + "\u0334", "\u0345" + c
    moves = decompose(after_lowest) != after_lowest or decompose(after_highest) != after_highest
    return moves and decompose(c) == c


def is_new_to_release_1(c: str) -> bool:
    """Unicode never changes the class or decomposition of a character that it has assigned."""
    older = normalizers.NFD().normalize_str
    return (older(c), is_mark(c, older)) != (nfd(c), is_mark(c, nfd))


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
    sets["later normalizer"] = [c for c in CHARACTERS if is_new_to_release_1(c)]
    return [f'{{"{name}", {braced(as_bounds(found))}}},' for name, found in sets.items()]


def combining_classes() -> dict[str, int]:
    """Ranks from 1 in place of the classes."""

    @cmp_to_key
    def order(a: str, b: str) -> int:
        return (nfd(a + b) != a + b) - (nfd(b + a) != b + a)

    marks = sorted((c for c in CHARACTERS if is_mark(c, nfd)), key=order)
    classes = [list(members) for _, members in itertools.groupby(marks, order)]
    assert len(classes) < 64
    return dict(sorted((c, rank) for rank, members in enumerate(classes, 1) for c in members))


def decompositions() -> dict[str, str]:
    found = {c: nfd(c) for c in CHARACTERS if nfd(c) != c and ord(c) not in HANGUL_SYLLABLES}
    # The kernels give a character three slots for every two bytes, and four at most.
    assert all(len(parts) <= min(4, len(c.encode()) * 3 // 2) for c, parts in found.items())
    return found


def compositions(decomposed: dict[str, str]) -> list[str]:
    """First, second and composite."""
    found = [nfc(parts[:-1]) + parts[-1] + c for c, parts in decomposed.items() if nfc(c) == c]
    assert all(len(triple) == 3 and nfc(triple[:2]) == triple[2] for triple in found)
    # The kernels rely on this: a first that is also a second pairs with no mark.
    seconds = {triple[1] for triple in found}
    assert not any(triple[0] in seconds and is_mark(triple[1], nfd) for triple in found)
    return found


def braced(numbers: Iterable[int]) -> str:
    return "{" + ", ".join(f"0x{number:X}" for number in numbers) + "}"


def packed(rows: Iterable[Iterable[int]]) -> list[str]:
    return [" ".join(braced(row).replace(" ", "") + "," for row in rows)]


def write(name: str, meaning: str, paragraphs: list[str]) -> None:
    releases = f"{tokenizers.__version__} and {tokenizers_1.load().__version__}"
    head = [f"// Made by tools/probe_unicode.py from tokenizers {releases}."]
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
