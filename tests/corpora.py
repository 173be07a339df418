"""Texts for the comparison on real tokenizers. Each takes the fixtures' folder and the oracle."""

import json
import random

from conftest import SHARED_DATA

CHARACTERS = [chr(point) for point in range(0x110000) if not 0xD800 <= point < 0xE000]
SEPARATOR = "\n__ggml_vocab_test__\n"
TRICKY = [
    *" \n\r\t\0\x04\x85\xa0\u3000\u2028\u2581\ufeff\ufffd'.,!?<>/|_-=0123456789aeZKs\u017f\u212a",
    *"\u0301\u0316\u0323\u0334\u0345\u1100\u1161\u11a8\uac00\u0958\u0f73\u1f82\u4f60\u0661\xb2",
    *["  ", "\r\n", "\n\n", "'s", "'LL", "'Re", " the", "ing", "\U0001f600", "\U0001d160", "    "],
]


def read(path):
    return path.read_bytes().decode()


def json_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def in_groups(items, size, separator=""):
    return [separator.join(items[i : i + size]) for i in range(0, len(items), size)]


def prompts(data, _):
    return [record["text"] for record in json_lines(data / "prompts.jsonl")]


def long_texts(data, _):
    whole = [read(path) for path in sorted((data / "text").iterdir())]
    return whole + [part for text in whole for part in in_groups(text, 5003)]


def llama_cpp(data, _):
    return sorted(
        {text for path in data.glob("llama_cpp/*.inp") for text in read(path).split(SEPARATOR)}
    )


def unicode_files(data, _):
    lines = read(data / "unicode/emoji-test.txt").splitlines()
    for line in read(data / "unicode/NormalizationTest.txt").splitlines():
        columns = line.split(";")[:5] if line[:1] not in "#@" else []
        forms = ["".join(chr(int(point, 16)) for point in column.split()) for column in columns]
        lines.append(" ".join(forms) + line)
    return in_groups(lines, 10, "\n")


def hard_inputs(*_):
    records = json_lines(SHARED_DATA / "hard_inputs.jsonl")
    return [
        r.get("text", r.get("repeat", "") * r.get("count", 0)) for r in records if "hex" not in r
    ]


def vocabulary(_, oracle):
    """Every entry by itself, and among others."""
    ids = [[i] for i in range(oracle.get_vocab_size())]
    return oracle.decode_batch(ids, skip_special_tokens=False)


def vocabulary_in_context(data, oracle):
    entries = vocabulary(data, oracle)
    return in_groups(entries, 200) + in_groups(entries, 200, " ")


def code_points(*_):
    contexts = ["{0} ", "a{0}b 1{0}2", " {0}{0}\n'{0}.", "e{0}\u0301 \u1100{0}\u11a8"]
    return [
        text
        for context in contexts
        for text in in_groups(list(map(context.format, CHARACTERS)), 256)
    ]


def random_texts(data, oracle):
    rng = random.Random(1)
    added = [token.content for token in oracle.get_added_tokens_decoder().values()]
    pools = [TRICKY, TRICKY, added, added[:20], vocabulary(data, oracle), CHARACTERS]
    texts = []
    for _ in range(20000):
        mix = rng.sample(pools, rng.randint(1, 3))
        repeats = rng.choice([[1], [1, 1, 2, 3], [1, 1, 1, 1, 30]])
        parts = (
            rng.choice(rng.choice(mix)) * rng.choice(repeats) for _ in range(rng.randint(0, 24))
        )
        texts.append("".join(parts))
    return texts


# How many texts of each a sample takes.
SAMPLE_SIZES = {
    prompts: 400,
    long_texts: 12,
    llama_cpp: 100,
    unicode_files: 60,
    hard_inputs: 100,
    vocabulary: 1000,
    vocabulary_in_context: 40,
    code_points: 40,
    random_texts: 600,
}
