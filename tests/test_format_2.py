"""Format 2.0 of tokenizer.json, against the release of `tokenizers` that writes it."""

import json
import random

import pytest
from conftest import REAL_TOKENIZERS, ROOT
from corpora import CHARACTERS, code_points, hard_inputs, in_groups, prompts, read, unicode_files
from driver import LOAD_BYTES, SKIP_SPECIAL, request
from oracle import Cases, Release1, in_format_2
from otro import Tokenizer
from test_oblivious import clean_output

BYTES = {
    "type": "BPE",
    "vocab": {f"<0x{byte:02X}>": byte for byte in range(256)},
    "merges": [],
    "byte_fallback": True,
}
# In Tulu-Tigalari, Gurung Khema and Kirat Rai, a letter can join the one before or after it.
CHAINS = [
    "\U00011382\U0001138b\U000113b8\U000113c2\U000113c2\U000113c2\U000113c5\U000113c9",
    "\U0001611e\U0001611e\U0001611e\U0001611f\U00016120\U00016121\U00016126\U00016129",
    "\U00016d63\U00016d67\U00016d67\U00016d67\U00016d67\U00016d68\U00016d69\U00016d6a",
]


def spec_with(**parts):
    return json.dumps({"version": "2.0", "model": BYTES} | parts)


def added(content, **flags):
    names = ["single_word", "lstrip", "rstrip", "normalized", "special", "control"]
    return {"id": 0, "content": content} | dict.fromkeys(names, False) | flags


def keeping(pattern, syntax):
    regex = {"Regex": {"pattern": pattern, "syntax": syntax}}
    return {"type": "Split", "pattern": regex, "behavior": "Removed", "invert": True}


def check(driver, spec, texts):
    cases = Cases(Release1(spec))
    id_lists = cases.encode(texts)
    cases.decode(id_lists)
    cases.decode(id_lists, SKIP_SPECIAL)
    loaded, *answers = driver.run([request(LOAD_BYTES, spec), *cases.requests])
    assert loaded == b""
    cases.check(answers)


@pytest.mark.parametrize("name", REAL_TOKENIZERS)
def test_real_tokenizers_once_saved(any_driver, data, name, full):
    spec = in_format_2(read(data / "tokenizers" / name / "tokenizer.json"))
    texts = prompts(data, None) + hard_inputs() + unicode_files(data, None)
    texts += [f" {token['content']} a" for token in json.loads(spec)["added_tokens"]]
    check(any_driver, spec, texts if full else [text[:2000] for text in texts[::23]])


def test_nfc_follows_unicode_17(driver, full):
    rng = random.Random(7)
    texts = in_groups([f"a\u0301{c}\u0334{c}" for c in CHARACTERS[:0x20000]], 500)
    texts += code_points() if full else []
    for letters in CHAINS:
        pool = letters * 3 + "a\u0301"
        texts += ["".join(rng.choices(pool, k=size)) for size in [9] * 300 + [5000]]
        texts += [letters[0] * start + letters[3] * 4100 + letters[2] * 4100 for start in range(3)]
    check(driver, spec_with(normalizer={"type": "NFC"}), texts)


def test_nfc_is_clean(otro, tmp_path):
    (tmp_path / "t.json").write_text(spec_with(normalizer={"type": "NFC"}))
    assert clean_output(otro, "encode", "-t", tmp_path / "t.json", input="".join(CHAINS).encode())


@pytest.mark.parametrize("syntax", ["oniguruma", "fancy_regex"])
@pytest.mark.parametrize("pattern", [r"\w", r"[^\w]", "a$"])
def test_where_the_syntaxes_differ(any_driver, pattern, syntax):
    spec = spec_with(pre_tokenizer=keeping(pattern, syntax))
    check(any_driver, spec, ["a\nba", "\xb2-\xbd\u200c\u200d"])


def test_control_tokens_are_barred_from_untrusted_text():
    tokenizer = Tokenizer.from_str(spec_with(added_tokens=[added("a", control=True), added("b")]))
    assert tokenizer.encode("ab").ids == [256, 257]
    assert tokenizer.encode("ab", untrusted=b"\1\1").ids == [ord("a"), 257]


METASPACE = {"type": "Metaspace", "replacement": "_", "prepend": "always"}


@pytest.mark.parametrize(
    ("parts", "named"),
    [
        ({"version": "3.0"}, 'format "3.0"'),
        ({"piece_normalizer": {"type": "Other"}}, "Other"),
        ({"piece_normalizer": METASPACE | {"whitespace_match": "any_unicode"}}, "any_unicode"),
        ({"piece_normalizer": {"type": "PrefixSpace"}, "pre_tokenizer": METASPACE}, "beside"),
        ({"pre_tokenizer": keeping("a", "pcre")}, "pcre"),
        ({"pre_tokenizer": keeping(r"\<a", "fancy_regex")}, "word boundary"),
        ({"pre_tokenizer": keeping("[+--]", "oniguruma")}, "operator in a class"),
        ({"added_tokens": [added("a", rstrip=True), added(" b")]}, "starts with whitespace"),
        ({"added_tokens": [added("ab", single_word=True), added("bc")]}, 'single_word on "ab"'),
    ],
)
def test_refused_by_name(any_driver, parts, named):
    assert named in any_driver.run([request(LOAD_BYTES, spec_with(**parts))])[0]


def test_a_compiled_file_keeps_its_format(otro, tmp_path):
    spec = in_format_2(read(ROOT / "src/cli/builtin_tokenizer.json"))
    (tmp_path / "tokenizer.json").write_text(spec)
    otro("compile", "-t", tmp_path, "-o", tmp_path / "t.otro", check=True)
    text = read(ROOT / "traces/mixed.txt") + "".join(CHAINS)
    result = otro("encode", "-t", tmp_path / "t.otro", input=text.encode(), check=True)
    assert json.loads(result.stdout) == Release1(spec).compiled.encode(text).ids
