"""Zero differences from the oracle, on both engines and every vector path."""

import functools
import json
import random
import unicodedata

import pytest
from conftest import REAL_TOKENIZERS, driver_for
from corpora import SAMPLE_SIZES, SEPARATOR, hard_inputs, random_texts, read, vocabulary
from driver import (
    ENCODE,
    NO_SPECIAL,
    SKIP_SPECIAL,
    SPLIT_SPECIAL,
    STREAM,
    frame_texts,
    ids_of,
    request,
)
from oracle import Cases
from tokenizers import Tokenizer


@functools.lru_cache(maxsize=1)
def oracle_for(data, name):
    return Tokenizer.from_file(str(data / "tokenizers" / name / "tokenizer.json"))


def sample(items, size):
    return random.Random(2).sample(items, min(size, len(items)))


@functools.lru_cache(maxsize=1)
def cases_for(data, name, corpus, full):
    cases = Cases(oracle_for(data, name))
    texts = corpus(data, cases.oracle)
    if not full:
        texts = [text[:20000] for text in sample(texts, SAMPLE_SIZES[corpus])]
    id_lists = cases.encode(texts)
    cases.decode(id_lists)
    if corpus in (hard_inputs, random_texts):
        cases.encode(texts, NO_SPECIAL | SPLIT_SPECIAL)
        cases.decode(id_lists, SKIP_SPECIAL)
    if corpus is vocabulary:
        ids = [[i] for i in range(cases.oracle.get_vocab_size())]
        cases.decode(ids if full else sample(ids, 500))
    return cases


def random_id_lists(oracle, count):
    """Rich in special tokens, parts of characters and unknown ids."""
    rng = random.Random(3)
    size = oracle.get_vocab_size()
    texts = oracle.decode_batch([[i] for i in range(size)])
    partial = [i for i, text in enumerate(texts) if "\ufffd" in text]
    blank = [i for i, text in enumerate(texts) if not text.strip()]
    pools = [range(size), range(600), partial, partial, blank, [size, size + 1, 2**22, 2**32 - 1]]
    return [
        [rng.choice(rng.choice(pools)) for _ in range(rng.randint(0, 12))] for _ in range(count)
    ]


@pytest.fixture(scope="module", params=REAL_TOKENIZERS)
def name(request):
    return request.param


@pytest.fixture(scope="module", params=SAMPLE_SIZES, ids=lambda corpus: corpus.__name__)
def corpus(request):
    return request.param


def test_corpus(name, corpus, driver, data, compiled, full):
    cases = cases_for(data, name, corpus, full)
    cases.check(driver.ask(compiled(name), cases.requests))


def test_any_ids_decode(name, driver, data, compiled, full):
    cases = Cases(oracle_for(data, name))
    id_lists = random_id_lists(cases.oracle, 20000 if full else 500)
    cases.decode(id_lists)
    cases.decode(id_lists, SKIP_SPECIAL)
    cases.check(driver.ask(compiled(name), cases.requests))


def test_stream_equals_whole(name, driver, data, compiled, full):
    oracle = oracle_for(data, name)
    texts = [text[:200] for text in hard_inputs()] + random_texts(data, oracle)[
        : 2000 if full else 30
    ]
    id_lists = [encoding.ids for encoding in oracle.encode_batch_fast(texts)]
    if not oracle.model.byte_fallback:  # A stream cannot take back the start of a bad run.
        id_lists += random_id_lists(oracle, 2000 if full else 200)
    answers = driver.ask(compiled(name), [request(STREAM, ids) for ids in id_lists])
    for ids, frames in zip(id_lists, answers, strict=True):
        assert "".join(frame_texts(frames, len(ids) + 1)) == oracle.decode(ids, False)


def test_threads_share_every_stage_of_a_long_text(name, otro, data, compiled, tmp_path):
    """It spans several of NFC's tiles, and has pairs to compose and added tokens all through."""
    oracle = oracle_for(data, name)
    added = [token.content for token in oracle.get_added_tokens_decoder().values()][:9]
    lines = unicodedata.normalize("NFD", read(data / "text/multilingual.txt")).splitlines(True)
    text = "".join(f"{line}{added[i % len(added)]}e\u0323\u0302" for i, line in enumerate(lines))
    text = (text * 3)[:200_000]
    (tmp_path / "long").write_bytes(text.encode())
    result = otro("encode", "-t", compiled(name), "--threads", 3, tmp_path / "long", check=True)
    assert json.loads(result.stdout) == oracle.encode(text).ids


def test_neon(name, data, compiled):
    neon = driver_for("neon")
    cases = Cases(oracle_for(data, name))
    texts = [text[:300] for text in hard_inputs() + random_texts(data, cases.oracle)[:10]]
    texts += [read(data / "text/multilingual.txt")[90000:91500]]
    cases.decode(cases.encode(texts) + random_id_lists(cases.oracle, 10))
    cases.check(neon.ask(compiled(name), cases.requests))


@pytest.mark.parametrize("model", ["llama-3.1", "qwen3", "phi-3"])
def test_llama_cpp_ids(model, any_driver, data):
    texts = read(data / f"llama_cpp/{model}.inp").split(SEPARATOR)[:-1]
    lines = read(data / f"llama_cpp/{model}.out").splitlines()
    requests = [request(ENCODE, text, NO_SPECIAL) for text in texts]
    answers = any_driver.ask(data / "tokenizers" / model, requests)
    assert list(map(ids_of, answers)) == [list(map(int, line.split())) for line in lines]
