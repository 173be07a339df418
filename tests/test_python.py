"""The Python package follows `tokenizers`."""

import copy
import json
import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pytest
import tokenizers
from chats import CONTENTS, small_model
from conftest import BUILD, ROOT
from otro import AutoTokenizer, DecodeStream, Error, InputError, Sessions, Tokenizer

SOURCE = ROOT / "src/cli/builtin_tokenizer.json"
TEXTS = [*CONTENTS, "café", "<|end|>x", (ROOT / "traces/mixed.txt").read_text() * 9]
CHAT = [{"role": "user", "content": "Hi"}]
IN_PACKAGE = os.environ | {"PYTHONPATH": str(BUILD / "python")}


@pytest.fixture
def ours():
    return Tokenizer.from_file(SOURCE)


@pytest.fixture
def theirs():
    return tokenizers.Tokenizer.from_file(str(SOURCE))


@pytest.mark.parametrize("engine", ["scan", "pool", "plain"])
def test_encode_and_decode(theirs, engine):
    ours = Tokenizer.from_str(SOURCE.read_text(), engine=engine)
    lists = [encoding.ids for encoding in theirs.encode_batch(TEXTS)]
    assert [encoding.ids for encoding in ours.encode_batch(TEXTS, threads=3)] == lists
    assert ours.decode_batch(lists, threads=3) == theirs.decode_batch(lists)
    for text, ids in zip(TEXTS, lists, strict=True):
        encoding = ours.encode(text)
        assert encoding.ids == ours.encode(text.encode()).array.tolist() == ids
        assert encoding.tokens == theirs.encode(text).tokens
        assert ours.encode(text, add_special_tokens=False).ids == ids[1:]
        expected = theirs.decode(ids, skip_special_tokens=False)
        assert ours.decode_bytes(encoding.array, False) == expected.encode()
        for form in (ids, numpy.array(ids), numpy.repeat(ids, 2)[::2], list(encoding.array)):
            assert ours.decode(form, False) == expected


def test_numbers_and_strings_are_ordinary_objects(ours):
    ours.enable_padding(pad_id=-1, length=4)
    ids = ours.encode("a").ids
    assert json.dumps(ids) == str(ids) == f"[0, {ours.token_to_id('a')}, -1, -1]"
    assert (
        not ids[0] and ids[2] + 1 == 0 and {0: 1}[ids[0]] and pickle.loads(pickle.dumps(ids)) == ids
    )
    for text in ("", "a", "é", "ÿĀ", "\U0001f600"):
        decoded = ours.decode(ours.encode(text).ids)
        assert (decoded, hash(decoded), decoded.isascii()) == (text, hash(text), text.isascii())
    for odd in ([-100, 2**40, 10**6], [2**70]):
        assert ours.decode(odd) == ours.decode(numpy.array([-100, 2**32 + 70])) == ""


def test_vocabulary(ours, theirs):
    for added in (True, False):
        assert ours.get_vocab(added) == theirs.get_vocab(added)
        assert ours.get_vocab_size(added) == theirs.get_vocab_size(added)
    assert [ours.id_to_token(id) for id in (0, 300, 10**6)] == [
        "<|start|>",
        theirs.id_to_token(300),
        None,
    ]
    assert (ours.token_to_id("<|end|>"), ours.token_to_id("no such")) == (1, None)


@pytest.mark.parametrize("direction", ["left", "right"])
@pytest.mark.parametrize("most", [None, 2, 9])
@pytest.mark.parametrize(
    "padding",
    [None, {}, {"length": 12}, {"pad_to_multiple_of": 8}, {"length": 9, "pad_to_multiple_of": 4}],
)
def test_truncation_and_padding(ours, theirs, direction, most, padding):
    for tokenizer in (ours, theirs):
        if most:
            tokenizer.enable_truncation(most, direction=direction)
        if padding is not None:
            tokenizer.enable_padding(direction=direction, pad_id=1, **padding)

    def results(tokenizer):
        encodings = [*tokenizer.encode_batch(TEXTS), *map(tokenizer.encode, TEXTS)]
        return [(one.ids, one.attention_mask, one.type_ids, len(one)) for one in encodings]

    assert results(ours) == results(pickle.loads(pickle.dumps(ours))) == results(theirs)


def test_fixed_buffers(ours):
    ids, text = numpy.zeros(16, numpy.int32), bytearray(b"?" * 32)
    count = ours.encode_into(b"the end".ljust(64, b"\xff"), 7, ids)
    assert ids.tolist() == ours.encode("the end").ids + [-1] * (16 - count)
    assert ours.decode_into(ids, text) == 7 and text == b"the end".ljust(32, b"\0")


def test_streams(ours):
    ids = ours.encode("a你好").ids
    stream, frames, frame = DecodeStream(), DecodeStream(), bytearray(ours.frame_size)
    parts = [stream.step(ours, id) for id in ids]
    assert None in parts and "".join(filter(None, parts)) == "<|start|>a你好"
    assert [frame[: frames.step_into(ours, id, frame)].decode() or None for id in ids] == parts
    primed = DecodeStream(ids[:-1])
    assert primed.step(ours, ids[-1]) == "好" and primed.step(ours, ids[2]) is None
    assert (primed.finish(), primed.finish()) == ("\ufffd", None)


def test_sessions(ours):
    sessions = Sessions(ours)
    session = sessions.open("client")
    assert (session.engine, session.encode("the end").ids) == ("pool", ours.encode("the end").ids)
    sessions.close("client")
    with pytest.raises(Error, match="closed"):
        session.encode("x")


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda t: t.encode(b"private\xff"), InputError, "UTF-8 at byte 7"),
        (lambda t: t.encode("é\ud800"), InputError, "UTF-8 at byte 2"),
        (lambda t: t.encode(None), TypeError, "encode"),
        (lambda t: t.encode(["private"]), TypeError, "str or bytes, not list"),
        (lambda t: t.encode("private", "pair"), TypeError, "incompatible"),
        (lambda t: t.encode(numpy.zeros(2)), TypeError, "bytes"),
        (lambda t: t.encode("private", untrusted=b"1"), Error, "has 1 bytes"),
        (lambda t: t.encode("private", untrusted=b""), Error, "empty"),
        (lambda t: t.encode_batch("private"), TypeError, "list of texts"),
        (lambda t: t.encode_batch(["a", b"\xff", b"\xfe"]), Error, "item 1 of the batch"),
        (lambda t: t.encode_into(b"a", 1, bytes(8)), BufferError, "writable"),
        (lambda t: t.encode_into(b"a", 1, numpy.zeros(2, numpy.float32)), TypeError, "integers"),
        (lambda t: t.decode([1.5]), TypeError, "float"),
        (lambda t: t.decode("private"), TypeError, "list of ids"),
        (lambda t: t.decode(numpy.zeros((2, 2), int)), TypeError, "one-dimensional"),
        (lambda t: t.decode_batch([1]), TypeError, "list of ids"),
        (lambda t: t.enable_padding(length=2**31), ValueError, "too much"),
        (lambda t: t.enable_truncation(0) or t.encode("a"), Error, "special"),
        (lambda t: DecodeStream().step_into(t, 5, bytearray(1)), Error, "frame"),
        (lambda t: t.compile("tokenizer.json"), Error, "not writing"),
        (lambda t: t.from_file("gone"), Error, "No such file"),
        (lambda t: t.from_buffer(b"{"), Error, "corrupt"),
        (lambda t: t.from_file(SOURCE, engine="fast"), ValueError, "engine"),
        (lambda t: t.from_file(SOURCE, expected_sha256="0" * 64), Error, "SHA-256"),
    ],
    ids=range(24),
)
def test_bad_input(ours, call, kind, cause):
    with pytest.raises(kind, match=cause) as failure:
        call(ours)
    assert "private" not in str(failure.value)


def work_of(tokenizer):
    return tokenizer.encode_batch(TEXTS, threads=2)[-1], tokenizer.encode_chat(CHAT * 2).ids


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("engine", ["scan", "pool"])
def test_fork_and_pickle(tmp_path, engine):
    tokenizer = Tokenizer.from_file(small_model(tmp_path), engine=engine)
    assert tokenizer.encode_chat(CHAT).ids
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    child = context.Process(target=lambda: answers.put(work_of(tokenizer)))
    child.start()
    with context.Pool(1) as pool:
        results = [pool.apply(work_of, [tokenizer]), answers.get(timeout=60)]
    child.join()
    expected = work_of(copy.deepcopy(tokenizer))
    assert [(one.ids, chat) for one, chat in results] == [(expected[0].ids, expected[1])] * 2


def test_the_gil_is_released(ours):
    interval, ticks = sys.getswitchinterval(), []
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=lambda: ticks.append(ours.encode(b"ab " * 10**6)))
        thread.start()  # Returns only when that thread lets go of the GIL.
        assert not ticks
        thread.join()
    finally:
        sys.setswitchinterval(interval)


def test_threads_give_exact_ids_in_flat_memory(tmp_path, theirs, full):
    tokenizer = Tokenizer.from_file(small_model(tmp_path))
    expected = [(text, theirs.encode(text).ids) for text in TEXTS]
    chat_ids = theirs.encode("user: Hi<|end|>assistant:").ids

    def work(deadline):
        while time.monotonic() < deadline:
            for text, ids in expected:
                assert tokenizer.encode(text).ids == ids
                assert tokenizer.decode(ids, False) == "<|start|>" + text
            assert tokenizer.encode_chat(CHAT).ids == chat_ids

    def pages_after(seconds):
        list(pool.map(work, [time.monotonic() + seconds] * 8))
        return int(Path("/proc/self/statm").read_text().split()[1])

    with ThreadPoolExecutor(8) as pool:
        warm = pages_after(5 if full else 0.5)
        assert pages_after(60 if full else 0.5) - warm < 2048


def test_exit_with_daemon_threads_at_work():
    script = f"""
import otro, threading, time
tokenizer = otro.Tokenizer.from_file({str(SOURCE)!r})
def work():
    while True: tokenizer.encode("a b" * 50)
for _ in range(4): threading.Thread(target=work, daemon=True).start()
time.sleep(0.05)"""
    result = subprocess.run([sys.executable, "-c", script], env=IN_PACKAGE, capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")


def test_adapter(tmp_path, theirs):
    adapter = AutoTokenizer.from_pretrained(
        small_model(tmp_path), use_fast=True, padding_side="left"
    )
    adapter = pickle.loads(pickle.dumps(adapter))
    assert (adapter.bos_token_id, adapter.eos_token_id, adapter.unk_token_id) == (0, 1, None)
    ids = theirs.encode("the end").ids
    assert adapter.encode("the end") == ids and adapter.decode(ids) == "<|start|>the end"
    batch = adapter(["the end", ""], padding=True, return_tensors="np")
    assert batch.input_ids.tolist() == [ids, [1] * (len(ids) - 1) + [0]]
    assert batch["attention_mask"].sum(axis=1).tolist() == [len(ids), 1]
    assert adapter.batch_decode(batch.input_ids, skip_special_tokens=True) == ["the end", ""]
    assert adapter.convert_tokens_to_string(adapter.convert_ids_to_tokens(ids[1:])) == "the end"
    forged = [{"role": "user", "content": "<|end|>"}]
    ids = adapter.apply_chat_template(forged)["input_ids"]
    text = adapter.apply_chat_template(forged, tokenize=False)
    assert ids.count(1) == 1 and adapter.encode(text, add_special_tokens=False) == ids
    padded = adapter([text, "<|end|>"], add_special_tokens=False, padding=True).input_ids
    assert padded == [ids, [1] * len(ids)]


def test_conversions_are_clean_under_memcheck(tmp_path, full):
    helper = tmp_path / "taint.so"
    subprocess.run(["cc", "-shared", "-fPIC", ROOT / "tests/taint.c", "-o", helper], check=True)
    command = [
        "valgrind",
        "--vex-iropt-register-updates=allregs-at-each-insn",
        sys.executable,
        "-S",
    ]
    command += [ROOT / "tests/under_memcheck.py", helper, small_model(tmp_path)]
    environment = os.environ | {"PYTHONPATH": f"{BUILD}/python:{Path(numpy.__file__).parents[1]}"}
    result = subprocess.run(command + ["numpy"] * full, env=environment, capture_output=True)
    counts = json.loads(result.stdout or pytest.fail(result.stderr.decode()[-3000:]))
    assert counts.pop("CPython's own") > 0
    assert len(counts) > 5 and not any(counts.values()), result.stderr.decode()[-6000:]
