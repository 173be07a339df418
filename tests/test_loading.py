"""Tokenizer files: the forms that load, and the ones that are refused by name."""

import hashlib
import json
import struct

import pytest
from conftest import ROOT
from tokenizers import Tokenizer

SOURCE = ROOT / "tests/data/every_stage.json"
PROMPT = (ROOT / "traces/mixed.txt").read_bytes()
IDS = Tokenizer.from_file(str(SOURCE)).encode(PROMPT.decode()).ids


@pytest.fixture
def ids_with(otro):
    def run(source, *options):
        return json.loads(otro("encode", "-t", source, *options, input=PROMPT, check=True).stdout)

    return run


@pytest.fixture
def refusal(otro, tmp_path):
    def run(contents, *options):
        (tmp_path / "file").write_bytes(contents)
        result = otro("encode", "-t", tmp_path / "file", *options)
        assert (result.returncode, result.stdout, result.stderr.count(b"\n")) == (2, b"", 1)
        assert f"otro: {tmp_path}/file: ".encode() in result.stderr
        return result.stderr.decode()

    return run


@pytest.fixture
def compiled_bytes(otro, tmp_path):
    otro("compile", "-t", SOURCE, "-o", tmp_path / "t.otro", check=True)
    return (tmp_path / "t.otro").read_bytes()


def test_folder_with_a_file_saved_on_windows(ids_with, tmp_path):
    saved = b"\xef\xbb\xbf" + SOURCE.read_bytes().replace(b"\n", b"\r\n")
    (tmp_path / "tokenizer.json").write_bytes(saved)
    assert ids_with(tmp_path) == IDS


def test_missing_tokenizer(otro, tmp_path):
    assert b"has no tokenizer.json" in otro("info", "-t", tmp_path).stderr
    assert b"gone.json: No such file" in otro("info", "-t", "gone.json").stderr


def test_compiling_is_repeatable_and_safe_in_place(otro, ids_with, compiled_bytes, tmp_path):
    path = tmp_path / "t.otro"
    otro("compile", "-t", path, "-o", path, check=True)
    assert path.read_bytes() == compiled_bytes and list(tmp_path.iterdir()) == [path]
    assert ids_with(path) == IDS
    assert (
        hashlib.sha256(SOURCE.read_bytes()).hexdigest() in otro("info", "-t", path).stdout.decode()
    )


@pytest.mark.parametrize(
    "stored", sorted(ROOT.glob("tests/data/*.otro")), ids=lambda path: path.name
)
def test_stored_files_still_open(ids_with, stored):
    assert ids_with(stored) == ids_with(stored, "--engine", "plain") == IDS


def test_stored_chat_templates_still_apply(otro):
    chat = ["encode", "--chat", "--role", "user", "--trust-contents", "-t"]
    stored = otro(*chat, ROOT / "tests/data/format2_layout3.otro", input=b" the ", check=True)
    expected = Tokenizer.from_file(str(SOURCE)).encode("user: the", add_special_tokens=False)
    assert json.loads(stored.stdout) == expected.ids
    assert b"no chat template" in otro(*chat, ROOT / "tests/data/format1_layout1.otro").stderr


def test_expected_hash(ids_with, refusal):
    digest = hashlib.sha256(SOURCE.read_bytes()).hexdigest()
    assert ids_with(SOURCE, "--expect-sha256", digest.upper()) == IDS
    assert "not the one expected" in refusal(SOURCE.read_bytes() + b" ", "--expect-sha256", digest)


def test_damaged_compiled_file(refusal, compiled_bytes):
    for size in (7, 31, 100, len(compiled_bytes) - 1):
        assert "truncated" in refusal(compiled_bytes[:size])
    for at in (6, 12, 25, 40, len(compiled_bytes) // 2, len(compiled_bytes) - 1):
        damaged = bytearray(compiled_bytes)
        damaged[at] ^= 4
        assert "corrupt" in refusal(damaged)
    assert "corrupt" in refusal(compiled_bytes + b"\n")
    assert "newer otro" in refusal(compiled_bytes[:8] + struct.pack("<I", 3) + compiled_bytes[12:])


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "empty"),
        (SOURCE.read_bytes()[:500], "truncated or corrupt"),
        (SOURCE.read_text().encode("utf-16"), "UTF-8"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS pointer"),
        (b'{"tokenizer_class": "X"}', 'has no "model"'),
        (b"[]", "wrong type"),
    ],
    ids=range(6),
)
def test_not_a_tokenizer(refusal, contents, cause):
    assert cause in refusal(contents)


def split_on(regex):
    return {"type": "Split", "pattern": {"Regex": regex}, "behavior": "Isolated", "invert": False}


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        ("model.type", "WordPiece", "WordPiece"),
        ("model.type", "Unigram", "Unigram"),
        ("model.dropout", 0.1, "dropout"),
        ("model.end_of_word_suffix", "</w>", "end_of_word_suffix"),
        ("model.merges", ["t q"], '"q" is not in the vocabulary'),
        ("model.merges", ["t h e"], "not a pair"),
        ("model.vocab", {"a": 2**21}, "an id of"),
        ("normalizer", {"type": "NFKC"}, "NFKC"),
        ("pre_tokenizer", {"type": "Whitespace"}, "Whitespace"),
        ("post_processor", {"type": "BertProcessing"}, "BertProcessing"),
        ("decoder", {"type": "CTC"}, "CTC"),
        ("truncation", {"max_length": 5}, "truncation"),
        ("pre_tokenizer", split_on(r"(?<=a)b"), "lookbehind"),
        ("pre_tokenizer", split_on(r"a(?=bc)"), "lookahead"),
        ("pre_tokenizer", split_on(r"(a)\1"), r'escape (at "\\1")'),
        ("pre_tokenizer", split_on(r"\p{Tamil}"), "Tamil"),
        ("pre_tokenizer", split_on(r"^a"), "anchor"),
        ("pre_tokenizer", split_on(r"a*"), "empty string"),
        ("pre_tokenizer", split_on(r"(?i:ss)"), "ligature"),
        ("pre_tokenizer", split_on(r".{20}a"), "states"),
        ("pre_tokenizer", split_on(r"((a{999}){999}){999}"), "this long"),
        ("pre_tokenizer", split_on("(" * 5000), "this deep"),
    ],
)
def test_refused_by_name(refusal, path, value, named):
    spec = parent = json.loads(SOURCE.read_text())
    *parents, key = path.split(".")
    for name in parents:
        parent = parent[name]
    parent[key] = value
    assert named in refusal(json.dumps(spec).encode())


def test_merged_token_over_128_bytes(refusal):
    runs = ["a" * 2**power for power in range(9)]
    model = {"vocab": {run: i for i, run in enumerate(runs)}, "merges": [[r, r] for r in runs[:-1]]}
    assert "over 128 bytes" in refusal(json.dumps({"model": model}).encode())
