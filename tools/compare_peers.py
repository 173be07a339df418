"""Times otro beside unprotected tokenizers, interleaved, and checks that all results agree.

Run ./test first. Then, perhaps with OTRO_ISA=avx2:
    build/venv/bin/pip install tiktoken gigatoken
    build/venv/bin/python tools/compare_peers.py [NAME...]

Every library is called from Python, on one core. Each round has new excerpts; caches stay warm.
"""

import json
import os
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import gigatoken
import tiktoken
import tokenizers
import tokenizers_1
from benchmark import ALL_CORES, BUILD, FIXTURES, NAMES, Row

sys.path.append(str(BUILD / "python"))
import otro  # noqa: E402

TEXTS = ["english", "multilingual", "chinese", "code"]
SIZES = {"100 B": 100, "1 KiB": 1 << 10, "32 KiB": 1 << 15, "1 MiB": 1 << 20}
Calls = dict[str, Callable[[Any], Any]]


@cache
def corpus(text: str) -> bytes:
    if text == "code":
        return b"".join(map(Path.read_bytes, sorted(Path(os.__file__).parent.glob("*.py"))))
    return (FIXTURES / f"text/{text}.txt").read_bytes()


def rounds_of(text: str, size: int) -> list[list[str]]:
    """Each round has at least 8 KiB. A corpus that is too short repeats."""
    rng, data = random.Random(size), corpus(text)
    looped = data * (2 + size // len(data))

    def excerpt() -> str:
        start = rng.randrange(len(data))
        return looped[start : start + size].decode(errors="ignore")

    return [
        [excerpt() for _ in range(max(1, 8192 // size))] for _ in range(15 if size < 1e5 else 3)
    ]


def as_tiktoken(path: Path) -> tiktoken.Encoding | None:
    """For a byte-level tokenizer with one regex and no normalizer."""
    spec = json.loads(path.read_text())
    if spec["normalizer"] or not spec["model"].get("ignore_merges"):
        return None
    shown = [byte for byte in range(256) if chr(byte).isprintable() and byte != ord(" ")]
    hidden = [byte for byte in range(256) if byte not in shown]
    byte_of = {chr(b): b for b in shown} | {chr(256 + i): b for i, b in enumerate(hidden)}
    ranks = {bytes(map(byte_of.__getitem__, t)): i for t, i in spec["model"]["vocab"].items()}
    pattern = spec["pre_tokenizer"]["pretokenizers"][0]["pattern"]["Regex"]
    return tiktoken.Encoding("peer", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})


def plain(result: Any) -> Any:
    if isinstance(result, list):
        return list(map(plain, result))
    if hasattr(result, "ids"):
        return result.ids
    return result.tolist() if hasattr(result, "tolist") else result


def race(calls: Calls, rounds: Sequence[Sequence[Any]], unit: float) -> str:
    """The first call's median time for an input, and how many times as fast as each other it is."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    differing = set()
    for inputs in rounds:
        results = []
        for name, call in calls.items():
            start = time.perf_counter()
            outputs = [call(item) for item in inputs]
            times[name].append((time.perf_counter() - start) / len(inputs))
            results.append(list(map(plain, outputs)))
            if results[-1] != results[0]:
                differing.add(name)
    assert "tokenizers" not in differing, "otro differs from tokenizers"
    ours, *others = times.values()
    ratios = [statistics.median(b / a for a, b in zip(ours, t, strict=True)) for t in others]
    cells = [
        f"{ratio:.2f}×{' (other ids)' * (name in differing)}"
        for name, ratio in zip(list(calls)[1:], ratios, strict=True)
    ]
    return f"{statistics.median(ours) / unit:.0f}: {', '.join(cells)}"


def streamed(make_stream: Callable[..., Any], tokenizer: Any) -> Callable[[list[int]], str]:
    def decode(ids: list[int]) -> str:
        stream = make_stream(skip_special_tokens=False)
        return "".join(stream.step(tokenizer, token) or "" for token in ids)

    return decode


def rows_for(path: Path) -> Iterator[Row]:
    os.sched_setaffinity(0, {min(ALL_CORES)})
    ours, oracle = otro.Tokenizer.from_file(path), tokenizers.Tokenizer.from_file(str(path))
    latest = tokenizers_1.load().Tokenizer.from_file(path).compile()
    encoders: Calls = {
        "otro": lambda text: ours.encode(text, add_special_tokens=False).array,
        "tokenizers": lambda text: oracle.encode_batch_fast([text], add_special_tokens=False)[0],
        "tokenizers 1": lambda text: latest.encode(text, add_special_tokens=False),
        "gigatoken": gigatoken.Tokenizer(str(path)).encode,
    }
    if peer := as_tiktoken(path):
        encoders["tiktoken"] = peer.encode_ordinary
    for label, size in SIZES.items():
        for text in TEXTS:
            yield f"{label} {text}, ns a byte", race(encoders, rounds_of(text, size), size * 1e-9)

    batchers: Calls = {
        "otro": lambda texts: ours.encode_batch(texts, add_special_tokens=False, threads=1),
        "tokenizers": lambda texts: oracle.encode_batch_fast(texts, add_special_tokens=False),
        "tokenizers 1": lambda texts: latest.encode_batch(texts, add_special_tokens=False),
    }
    batches = [[texts] for texts in rounds_of("english", 100)]
    yield "A batch of 100 B prompts, ns a byte", race(batchers, batches, len(batches[0][0]) * 1e-7)

    def lists_of(count: int) -> list[list[list[int]]]:
        return [[oracle.encode(f" {text}").ids[:count]] for (text,) in rounds_of("english", 60_000)]

    decoders: Calls = {
        "otro": lambda ids: ours.decode(ids, skip_special_tokens=False),
        "tokenizers": lambda ids: oracle.decode(ids, skip_special_tokens=False),
        "tokenizers 1": lambda ids: latest.decode(ids, skip_special_tokens=False),
    }
    for count in (100, 1000, 8000):
        yield f"Decode {count:,} ids, ns an id", race(decoders, lists_of(count), count * 1e-9)
    batch_decoders: Calls = {
        "otro": lambda lists: ours.decode_batch(lists, skip_special_tokens=False, threads=1),
        "tokenizers": lambda lists: oracle.decode_batch(lists, skip_special_tokens=False),
    }
    packs = [[[ids[at : at + 100] for at in range(0, 6400, 100)]] for (ids,) in lists_of(6400)]
    yield "Decode 64 lists of 100 ids, ns an id", race(batch_decoders, packs, 6400e-9)
    streams: Calls = {
        "otro": streamed(otro.DecodeStream, ours),
        "tokenizers": streamed(tokenizers.decoders.DecodeStream, oracle),
    }
    yield "Streamed decode, µs an id", race(streams, lists_of(200), 200e-6)

    def on_threads(threads: int) -> Callable[[list[str]], object]:
        return lambda texts: len(ours.encode_batch(texts, threads=threads))

    os.sched_setaffinity(0, ALL_CORES)
    batches = [[texts * 8] for texts in rounds_of("english", 1024) * 5]
    pair: Calls = {"two": on_threads(2), "one": on_threads(1)}
    yield "64 × 1 KiB on two threads, beside one", race(pair, batches, 65536e-9)

    def in_halves(texts: list[str]) -> int:
        """These threads share nothing, so they show how much of a second core the machine gives."""
        middle = len(texts[0]) // 2
        return len(ours.encode_batch([texts[0][:middle], texts[0][middle:]], threads=2)) // 2

    batches = [[texts] for texts in rounds_of("english", 1 << 20) * 5]
    label = "1 MiB on two threads, beside one, and beside two on its halves"
    yield label, race(pair | {"halves": in_halves}, batches, 2**20 * 1e-9)


def main() -> None:
    names = sys.argv[1:] or NAMES[:4]
    rows: dict[str, list[str]] = {}
    for name in names:
        for label, cell in rows_for(FIXTURES / "tokenizers" / name / "tokenizer.json"):
            rows.setdefault(label, []).append(cell)
    print("otro's time: its speed as a multiple of tokenizers 0.23 and 1, gigatoken and tiktoken\n")
    print("| |", " | ".join(names), "|\n|" + "---|" * (len(names) + 1))
    for label, cells in rows.items():
        print("|", " | ".join([label, *cells]), "|")


if __name__ == "__main__":
    main()
