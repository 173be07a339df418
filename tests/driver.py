"""Calls the library through tests/driver.cpp, many requests to a process."""

import os
import struct
import subprocess
from array import array
from dataclasses import dataclass, field

LOAD, LOAD_BYTES, ENCODE, DECODE, STREAM, ENCODE_INTO, DECODE_INTO = range(7)
CHUNKS, OPEN_SESSION, COUNT_EPOCHS = range(7, 10)
ENGINES = ["scan", "pool", "sqrt", "path", "plain"]
IN_SESSION, NO_SPECIAL, SPLIT_SPECIAL, SKIP_SPECIAL = 1, 2, 4, 8
PAD = 0xFFFFFFFF


class Refusal(str):
    """The message of an otro::Error."""


def request(operation, payload, flags=0, length=0, capacity=0):
    if isinstance(payload, str):
        payload = payload.encode()
    elif not isinstance(payload, bytes):
        payload = array("I", payload).tobytes()
    return struct.pack("<5I", operation, flags, length, capacity, len(payload)) + payload


def open_session(engine, pool_size=0, epoch=0):
    """For the requests with IN_SESSION, which go to the plain engine until then."""
    return request(OPEN_SESSION, b"", ENGINES.index(engine), pool_size, epoch)


def ids_of(answer):
    return answer if isinstance(answer, Refusal) else array("I", answer).tolist()


def frame_texts(frames, count):
    """The text in each of `count` frames, whose padding must be zeros."""
    size, rest = divmod(len(frames), count)
    assert rest == 0
    texts = []
    for start in range(0, len(frames), size):
        end = start + 4 + struct.unpack_from("<I", frames, start)[0]
        assert end <= start + size and not any(frames[end : start + size])
        texts.append(frames[start + 4 : end].decode())
    return texts


@dataclass
class Driver:
    command: list
    environment: dict = field(default_factory=dict)

    def run(self, requests):
        output = subprocess.run(
            self.command,
            input=b"".join(requests),
            stdout=subprocess.PIPE,
            env=os.environ | self.environment,
            check=True,
        ).stdout
        answers, at = [], 0
        while at < len(output):
            kind, size = struct.unpack_from("<cI", output, at)
            body = output[at + 5 : at + 5 + size]
            answers.append(Refusal(body.decode(errors="replace")) if kind == b"E" else body)
            at += 5 + size
        assert len(answers) == len(requests)
        return answers

    def ask(self, tokenizer_path, requests):
        loaded, *answers = self.run([request(LOAD, str(tokenizer_path)), *requests])
        assert loaded == b""
        return answers
