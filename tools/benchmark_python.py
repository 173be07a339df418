"""Times the Python package beside the C++ API and `tokenizers`, as tools/benchmark.py does.

build/venv/bin/python tools/benchmark_python.py [NAME...]
"""

import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import jinja2.sandbox
from benchmark import BUILD, NAMES, ROUNDS, Measure, Row, Subject, compare, excerpts, seconds_for

sys.path.append(str(BUILD / "python"))
import otro  # noqa: E402


def timed(call: Callable[..., object], *arguments: Any) -> Measure:
    return partial(seconds_for, partial(call, *arguments))


def rows_for(subject: Subject) -> Iterator[Row]:
    tokenizer, peer = otro.Tokenizer.from_file(subject.compiled), subject.peer

    def to_array(text: bytes) -> object:
        return tokenizer.encode(text).array

    def to_list(text: str) -> object:
        return tokenizer.encode(text).ids

    def in_cpp(text: str) -> Measure:
        return partial(subject.on_text, "encode", text)

    english, chinese = excerpts("english", 32768), excerpts("chinese", 32768)
    pairs = [(timed(to_array, text.encode()), in_cpp(text)) for text in english]
    yield "bytes to array / C++, ns a byte", compare(pairs, 32768e-9)
    for name, texts in (("English", english), ("Chinese", chinese)):
        pairs = [(timed(to_list, text), in_cpp(text)) for text in texts]
        yield f"{name} str to list / C++, ns a byte", compare(pairs, 32768e-9)
    for form, call in (("list", timed(to_list, "Hi")), ("array", timed(to_array, b"Hi"))):
        ours, cpp = zip(*((call(), in_cpp("Hi")()) for _ in range(5 * ROUNDS)), strict=True)
        added = min(ours) - min(cpp)  # Other work on the machine would swamp a median.
        yield f"Two bytes to {form}, µs more than C++", f"{added * 1e6:.1f}"

    text = english[0]
    ids = to_list(text)
    pairs = [(timed(tokenizer.decode, ids), partial(subject.on_text, "decode", text))] * ROUNDS
    yield "Decode list to str / C++, ns a byte", compare(pairs, 32768e-9)

    config = json.loads(subject.json.with_name("tokenizer_config.json").read_text())
    template = jinja2.sandbox.SandboxedEnvironment().from_string(config["chat_template"])

    def their_chat(chat: list[Any]) -> object:
        prompt = template.render(config, messages=chat, add_generation_prompt=True)
        return peer.encode_batch_fast([prompt])[0].ids

    def our_chat(chat: list[Any]) -> object:
        return tokenizer.encode_chat(chat).ids

    for size in (100, 6000):
        roles, contents = ["user", "assistant"] * 2 + ["user"], excerpts("english", size)
        chat = [{"role": role, "content": contents.pop()} for role in roles]
        pairs = [(timed(our_chat, chat), timed(their_chat, chat))] * ROUNDS
        yield f"Chat of 5 × {size} bytes / Jinja2 and `tokenizers`, µs", compare(pairs, 1e-6)


def main() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    names, rows = sys.argv[1:] or NAMES, dict[str, list[str]]()
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            subject = Subject(name, Path(scratch))
            for label, cell in rows_for(subject):
                rows.setdefault(label, []).append(cell)
            subject.timer.communicate()
    print("| |", " | ".join(names), "|\n|" + "---|" * (len(names) + 1))
    for label, cells in rows.items():
        print("|", " | ".join([label, *cells]), "|")


if __name__ == "__main__":
    main()
