"""The settings of more model families, on vocabularies trained here; corners of NFC and the API."""

import random
import struct

import pytest
from conftest import ROOT
from corpora import CHARACTERS, TRICKY, in_groups
from driver import DECODE_INTO, ENCODE_INTO, IN_SESSION, LOAD_BYTES, PAD, ids_of, request
from oracle import Cases
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, trainers
from tokenizers import pre_tokenizers as pre

UPPER, LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
LEAD, SUFFIX = r"[^\r\n\p{L}\p{N}]?", r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
SYMBOLS = rf" ?[^\s\p{{L}}\p{{N}}]+[\r\n/]*|{SPACES}"
FAMILIES = {
    "gpt-oss": [
        rf"{LEAD}{UPPER}*{LOWER}+{SUFFIX}|{LEAD}{UPPER}+{LOWER}*{SUFFIX}|\p{{N}}{{1,3}}|{SYMBOLS}"
    ],
    "mistral tekken": [rf"{LEAD}{UPPER}*{LOWER}+|{LEAD}{UPPER}+{LOWER}*|\p{{N}}|{SYMBOLS}"],
    "deepseek": [
        r"\p{N}{1,3}",
        "[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+",
        r"""[!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+"""
        rf"| ?[\p{{P}}\p{{S}}]+[\r\n]*|{SPACES}",
    ],
    "case folding": [r"(?i:[a-z]'|k\.)|\s+$"],
}


def tricky_texts(count):
    rng = random.Random(4)
    pool = TRICKY + ["Hello", "WORLD", "\u01c5", "\u02b0", "\u3042", "1234", "k."]
    return ["".join(rng.choices(pool, k=rng.randint(0, 30))) for _ in range(count)]


def byte_level_tokenizer(patterns):
    """Trained with no splitting, so that a missed cut changes the ids."""
    tokenizer = Tokenizer(models.BPE())
    whole = tokenizer.pre_tokenizer = pre.ByteLevel(add_prefix_space=False, use_regex=False)
    trainer = trainers.BpeTrainer(
        vocab_size=4000, initial_alphabet=pre.ByteLevel.alphabet(), show_progress=False
    )
    tokenizer.train_from_iterator(tricky_texts(3000), trainer)
    splits = [pre.Split(Regex(pattern), "isolated") for pattern in patterns]
    tokenizer.pre_tokenizer = pre.Sequence([*splits, whole])
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer


def check(driver, tokenizer, texts):
    cases = Cases(tokenizer)
    cases.decode(cases.encode(texts))
    loaded, *answers = driver.run([request(LOAD_BYTES, tokenizer.to_str()), *cases.requests])
    assert loaded == b""
    cases.check(answers)


@pytest.mark.parametrize("family", FAMILIES)
def test_split_patterns(driver, family, full):
    points = in_groups([f"a{c}' {c}A" for c in CHARACTERS[:: 1 if full else 211]], 500)
    check(driver, byte_level_tokenizer(FAMILIES[family]), tricky_texts(600) + points)


def test_longest_runs_of_marks_across_windows(driver):
    rng = random.Random(5)
    tokenizer = byte_level_tokenizer([])
    tokenizer.normalizer = normalizers.NFC()
    marks = "\u0345\u0301\u0300\u0316\u0323\u0334\u0313\u05b0"
    runs = ["".join(rng.choices(marks, k=256)) for _ in range(40)]
    texts = ["x" * start + "\u03b1" + runs[0] + "y" * 300 for start in range(500, 1100, 13)]
    check(driver, tokenizer, [*texts, "o".join(runs), "\U0001d160" * 700])


@pytest.mark.parametrize("engine", [0, IN_SESSION])
@pytest.mark.parametrize("path", ["tests/data/every_stage.json", "src/cli/builtin_tokenizer.json"])
def test_fixed_capacity(driver, engine, path):
    rng = random.Random(6)
    oracle = Tokenizer.from_file(str(ROOT / path))
    requests, expected = [], []
    for text in tricky_texts(200):
        data, ids = text.encode(), oracle.encode(text).ids
        room = max(0, len(ids) + rng.randint(-2, 9))
        buffer = data + rng.randbytes(rng.randint(0, 70))
        requests.append(request(ENCODE_INTO, buffer, engine, len(data), room))
        expected.append([len(ids), *(ids + [PAD] * room)[:room]])
    assert list(map(ids_of, driver.ask(ROOT / path, requests))) == expected

    lists = [row[1:] for row in expected]
    texts = [oracle.decode(ids, False).encode() for ids in lists]
    rooms = [max(0, len(text) + rng.randint(-2, 9)) for text in texts]
    requests = [
        request(DECODE_INTO, ids, engine, 0, n) for ids, n in zip(lists, rooms, strict=True)
    ]
    for answer, text, room in zip(driver.ask(ROOT / path, requests), texts, rooms, strict=True):
        assert struct.unpack_from("<I", answer)[0] == len(text)
        assert room < len(text) or answer[4:] == text.ljust(room, b"\0")
