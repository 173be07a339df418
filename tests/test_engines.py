"""The ORAM engines give what scan gives, whole, streamed and in chunks."""

import json
import random
import struct

import pytest
import random_tokenizers as make
from conftest import REAL_TOKENIZERS, ROOT, driver_for
from corpora import hard_inputs, long_texts, prompts
from driver import (
    CHUNKS,
    COUNT_EPOCHS,
    DECODE,
    ENCODE,
    ENGINES,
    IN_SESSION,
    LOAD_BYTES,
    STREAM,
    Refusal,
    ids_of,
    open_session,
    request,
)

BUILT_IN = ROOT / "src/cli/builtin_tokenizer.json"
MIXED = (ROOT / "traces/mixed.txt").read_bytes().decode()
# Cutting any of these at the whitespace changes some tokenizer's ids.
SPANNING = "a> </b one two end.\nNext"


def requests_for(texts, id_lists, flags):
    encoding = [request(ENCODE, text, flags) for text in texts]
    decoding = [request(DECODE, ids, flags) for ids in id_lists]
    return [*encoding, *decoding, request(STREAM, id_lists[-1][:20] + [2**31], flags)]


def epochs_to_equal_scan(driver, tokenizer, session, texts):
    id_lists = driver.ask(tokenizer, [request(ENCODE, text) for text in texts])
    id_lists = list(map(ids_of, id_lists))
    expected = driver.ask(tokenizer, requests_for(texts, id_lists, 0))
    requests = [session, *requests_for(texts, id_lists, IN_SESSION), request(COUNT_EPOCHS, b"")]
    opened, *answers, epochs = driver.ask(tokenizer, requests)
    assert opened == b"" and not any(isinstance(answer, Refusal) for answer in answers)
    assert answers == expected
    return int(epochs)


@pytest.mark.parametrize("name", REAL_TOKENIZERS)
@pytest.mark.parametrize(
    ("engine", "size"), [("pool", 1), ("pool", 2), ("pool", 48), ("sqrt", 0), ("path", 0)]
)
def test_real_tokenizers(any_driver, data, compiled, name, engine, size, full):
    texts = [text[:400] for text in hard_inputs()] + prompts(data, None)[: 400 if full else 10]
    texts += [text[:2000] for text in long_texts(data, None)[:3]]
    session = open_session(engine, size, 400 if size == 48 else 2500)
    epochs = epochs_to_equal_scan(any_driver, compiled(name), session, texts)
    assert epochs > 5 + size or engine == "path"


@pytest.mark.parametrize("engine", ["pool", "sqrt", "path"])
@pytest.mark.parametrize("isa", ["avx512", "avx2", "neon"])
def test_every_vector_path(engine, isa):
    epochs = epochs_to_equal_scan(
        driver_for(isa), BUILT_IN, open_session(engine, 2, 90), [MIXED, ""]
    )
    assert epochs > 4 or engine == "path"


@pytest.mark.parametrize("engine", ["pool", "path"])
def test_random_tokenizers(any_driver, engine):
    rng = random.Random(10)
    requests = []
    for _ in range(60):
        spec = make.any_components(rng)
        requests += [request(LOAD_BYTES, json.dumps(spec)), open_session(engine, 2, 40)]
        texts = [make.word(rng, 60) for _ in range(3)]
        id_lists = [rng.choices(range(len(spec["model"]["vocab"]) + 3), k=6) for _ in range(5)]
        for pair in zip(*(requests_for(texts, id_lists, f) for f in (0, IN_SESSION)), strict=True):
            requests += pair
    answers = any_driver.run(requests)
    pairs = list(zip(answers[::2], answers[1::2], strict=True))
    answered = [pair for pair in pairs if not isinstance(pair[0], Refusal)]
    assert len(answered) > 400 and all(scan == other for scan, other in answered)


def split_chunks(answer):
    words, chunks = ids_of(answer), []
    while words:
        chunks.append(words[1 : 1 + words[0]])
        words = words[1 + words[0] :]
    return chunks


@pytest.mark.parametrize("name", ["built-in", *REAL_TOKENIZERS])
@pytest.mark.parametrize("engine", ["scan", "pool", "plain"])
def test_chunks_join_up_to_the_whole(any_driver, compiled, name, engine):
    for text in ((SPANNING + MIXED) * 12, "q" * 1000, ""):
        sizes = [1, 2, 7, 64, 65, 300, 2**32 - 1]
        chunked = [request(CHUNKS, text, IN_SESSION, capacity=size) for size in sizes]
        _, whole, *answers = any_driver.ask(
            compiled(name), [open_session(engine), request(ENCODE, text), *chunked]
        )
        ids = ids_of(whole)
        for size, answer in zip(sizes, answers, strict=True):
            assert split_chunks(answer) == [ids[i : i + size] for i in range(0, len(ids), size)]


def test_chunks_have_the_template_only_at_the_ends(any_driver):
    spec = json.loads(BUILT_IN.read_text())
    spec["post_processor"]["single"] += spec["post_processor"]["single"][:1]
    requests = [request(LOAD_BYTES, json.dumps(spec)), open_session("pool")]
    *_, answer = any_driver.run([*requests, request(CHUNKS, "word " * 500, IN_SESSION, capacity=9)])
    first, *middle, last = sum(split_chunks(answer), [])
    assert first == last == 0 and 0 not in middle


@pytest.mark.parametrize("engine", ENGINES)
def test_command_line(otro, engine):
    options = ["-t", BUILT_IN, "--engine", engine]
    ids = otro("encode", *options, "--format", "u32", "--pad-to", 8, input=MIXED.encode()).stdout
    assert struct.unpack_from("<I", ids) == (0,)
    for mode in ([], ["--stream"]):
        text = otro("decode", *options, "--format", "u32", *mode, input=ids).stdout
        assert text.decode() == "<|start|>" + MIXED


def test_stats(otro):
    def stats(*options):
        arguments = ["encode", "-t", BUILT_IN, "--engine", "pool", "--stats=json", *options]
        return json.loads(otro(*arguments, input=MIXED.encode()).stderr)

    padded, bare, paper = stats(), stats("--no-pad", "--epoch", 50), stats("--preset", "paper")
    assert padded["oram_look_ups"] == bare["oram_look_ups"] and bare["dummies"] == 0
    assert bare["epochs"] == -(-bare["oram_look_ups"] // 50) <= bare["rebuilds"]
    root = 29  # Of the built-in tokenizer's 817 blocks, rounded up.
    assert padded["oram_look_ups"] + padded["dummies"] == root * paper["epochs"]
    assert 0 < bare["rebuild_cpu_seconds"] < bare["cpu_seconds"] and bare["stall_seconds"] > 0
    assert stats("--pool-size", 9)["oram_bytes"] > stats("--pool-size", 8)["oram_bytes"]
    text = otro("encode", "-t", BUILT_IN, "--stats", ROOT / "traces/code.txt").stderr.decode()
    assert [line.split()[0] for line in text.splitlines()] == list(padded)
