"""otro encode --jsonl."""

import contextlib
import json
import os
import pty
import subprocess

import pytest
from chats import CONTENTS, ordinary_chats, small_model
from conftest import BUILD, ROOT
from otro import Tokenizer

TOKENIZER = Tokenizer.from_file(ROOT / "src/cli/builtin_tokenizer.json")


def lines_of(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def results_of(output):
    return [json.loads(line) for line in output.stdout.splitlines()]


@pytest.mark.parametrize("threads", [1, 3])
def test_records_keep_their_order(otro, threads):
    texts = [f"{number} {text}" for number in range(40) for text in CONTENTS] + [
        "long " * 300_000,
        "",
    ]
    given = lines_of({"id": 1, "text": text} for text in texts * 2)
    output = otro("encode", "--jsonl", "text", "--threads", threads, input=given, check=True)
    assert results_of(output) == [encoding.ids for encoding in TOKENIZER.encode_batch(texts)] * 2


def test_file_saved_on_windows(otro):
    saved = b'\xef\xbb\xbf{"text": "a"}\r\n\r\n{"text": "the end"}'
    output = otro("encode", "--jsonl", "text", "--format", "count", input=saved, check=True)
    assert results_of(output) == [2, len(TOKENIZER.encode("the end"))]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"text": "private', "not one JSON object"),
        (b'{"text": "private"}\r{"text": "b"}', "not in CR alone"),
        (b'{"other": "private"}', 'has no "text"'),
        (b'{"text": ["private"]}', "wrong type"),
        (b'{"text": "private\xe9"}', "UTF-8"),
        (b'{"text": "private\\ud800"}', "surrogate"),
        (b'{"text": "private' + b"." * 9000 + b'"}', "over the limit"),
        (b'{"text": "a' + "\u0301".encode() * 300 + b'"}', "combining marks"),
    ],
    ids=range(8),
)
def test_bad_record(otro, bad, cause):
    good = b'{"text": "fine"}\n' * 50
    options = ["-t", ROOT / "tests/data/every_stage.json", "--max-bytes", 8000]
    output = otro("encode", "--jsonl", "text", *options, input=good + b"\n" + bad + b"\n" + good)
    assert (output.returncode, len(results_of(output))) == (2, 50)
    message = output.stderr.decode()
    assert "standard input: line 52: " in message and cause in message and "private" not in message


def test_chats(otro, tmp_path):
    chats, tokenizer = list(ordinary_chats(20)), Tokenizer.from_file(small_model(tmp_path))
    given = lines_of({"messages": chat} for chat in chats)
    output = otro(
        "encode", "-t", tmp_path, "--chat", "--jsonl", "messages", input=given, check=True
    )
    assert results_of(output) == [tokenizer.encode_chat(chat).ids for chat in chats]


def test_progress_on_a_terminal(tmp_path):
    (tmp_path / "lines").write_bytes(b'{"text": "a"}\n' * 1000)
    terminal, other_end = pty.openpty()
    command = [BUILD / "otro", "encode", "--jsonl", "text", tmp_path / "lines"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=other_end, check=True)
    os.close(other_end)
    shown = b""
    with contextlib.suppress(OSError):
        while more := os.read(terminal, 999):
            shown += more
    assert b"encoding [" + b"#" * 30 + b"] 13 KiB" in shown
