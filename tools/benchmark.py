"""Times loading, very long texts and the pool in C++, on one core, and prints a Markdown table.

Run ./test first: it builds the timer and unpacks the data. Then:
    build/venv/bin/python tools/benchmark.py [load] [scale] [pool] [NAME...]
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

os.environ["TOKENIZERS_PARALLELISM"] = "false"
from tokenizers import Tokenizer  # noqa: E402

BUILD = Path(__file__).resolve().parent.parent / "build"
FIXTURES = BUILD / "fixtures"
NAMES = ["llama-3.1", "qwen3", "gemma-3", "phi-3", "smollm2"]
ROUNDS = 21
ALL_CORES = os.sched_getaffinity(0)

Row = tuple[str, str]
Measure = Callable[[], float]


def seconds_for(call: Callable[[], object]) -> float:
    """As tools/timer.cpp does it."""
    start, calls = time.perf_counter(), 0
    while True:
        call()
        calls += 1
        if (spent := time.perf_counter() - start) > 0.005:
            return spent / calls


def compare(pairs: Iterable[tuple[Measure, Measure]], unit: float) -> str:
    """The median times, and the median of the ratios within each pair."""
    times = [(ours(), theirs()) for ours, theirs in pairs]
    ours, theirs = (statistics.median(side) / unit for side in zip(*times, strict=True))
    return f"{ours:.0f} / {theirs:.0f} ({statistics.median(b / a for a, b in times):.2f}×)"


def excerpts(text: str, size: int) -> list[str]:
    data, rng = (FIXTURES / f"text/{text}.txt").read_bytes(), random.Random(size)
    starts = (rng.randrange(len(data) - size) for _ in range(ROUNDS))
    return [data[start : start + size].decode(errors="ignore") for start in starts]


def peak_bytes(*command: str | Path) -> int:
    result = subprocess.run(
        ["time", "-f%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
    )
    return 1024 * int(result.stderr)


class Subject:
    """One tokenizer, in both libraries."""

    def __init__(self, name: str, scratch: Path) -> None:
        self.json = FIXTURES / "tokenizers" / name / "tokenizer.json"
        self.compiled, self.prompt = scratch / "tokenizer.otro", scratch / "prompt.txt"
        subprocess.run(
            [BUILD / "otro", "compile", "-t", self.json, "-o", self.compiled], check=True
        )
        self.peer = Tokenizer.from_file(str(self.json))
        self.timer = subprocess.Popen(
            BUILD / "tools/timer", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.ask("load", self.compiled)

    def ask(self, command: str, path: Path) -> float:
        assert self.timer.stdin and self.timer.stdout
        print(command, path, file=self.timer.stdin, flush=True)
        return float(self.timer.stdout.readline())

    def on_text(self, command: str, text: str) -> float:
        self.prompt.write_bytes(text.encode())
        return self.ask(command, self.prompt)

    def command_line(self) -> int:
        """The peak bytes of `otro encode` on the current prompt."""
        return peak_bytes(BUILD / "otro", "encode", "-t", self.compiled, self.prompt)

    def encode_pair(self, text: str) -> tuple[Measure, Measure]:
        self.prompt.write_bytes(text.encode())
        ids = subprocess.check_output([BUILD / "otro", "encode", "-t", self.compiled, self.prompt])
        assert json.loads(ids) == self.peer.encode(text).ids
        peer = partial(self.peer.encode_batch_fast, [text])
        return partial(self.on_text, "encode", text), partial(seconds_for, peer)

    def pool(self) -> Iterator[Row]:
        def pair(text: str) -> tuple[Measure, Measure]:
            return partial(self.on_text, "encode-pool", text), self.encode_pair(text)[1]

        os.sched_setaffinity(self.timer.pid, ALL_CORES)  # Rebuilds run beside the caller.
        yield (
            "Pool: encode 32 KiB english, ns a byte",
            compare(map(pair, excerpts("english", 32768)), 32768e-9),
        )

    def load(self) -> Iterator[Row]:
        def peer() -> float:
            start = time.perf_counter()
            _kept_until_timed = Tokenizer.from_file(str(self.json))
            return time.perf_counter() - start

        yield "Load JSON, ms", compare([(partial(self.ask, "load", self.json), peer)] * 9, 1e-3)
        load = f"import tokenizers; tokenizers.Tokenizer.from_file({str(self.json)!r})"
        theirs = peak_bytes(sys.executable, "-c", load)
        theirs -= peak_bytes(sys.executable, "-c", "import tokenizers")
        ours = peak_bytes(BUILD / "otro", "info", "-t", self.json)
        ours -= peak_bytes(BUILD / "otro", "--version")
        yield "Load JSON, peak MB", f"{ours / 1e6:.0f} / {theirs / 1e6:.0f}"
        ready = statistics.median(self.ask("load", self.compiled) for _ in range(ROUNDS))
        yield "Load compiled, ms", f"{ready * 1e3:.1f}"
        self.prompt.write_text(excerpts("english", 100)[0])
        whole = statistics.median(seconds_for(self.command_line) for _ in range(ROUNDS))
        yield "Whole `otro encode`, 100 bytes, ms", f"{whole * 1e3:.0f}"

    def scale(self) -> Iterator[Row]:
        english = (FIXTURES / "text/english.txt").read_text().encode("ascii", "ignore").decode()
        megabyte = (english * 10)[: 10**6]
        pair = (
            partial(self.on_text, "encode", megabyte),
            partial(self.on_text, "encode", "q" * 10**6),
        )
        yield "1 MB of English / of one letter, ns a byte", compare([pair] * 9, 1e-3)

        def small() -> float:
            return statistics.mean(self.on_text("encode", megabyte) for _ in range(30))

        def large() -> float:
            return self.on_text("encode", megabyte * 100) / 100

        yield "1 MB / 100 MB, ns a byte", compare([(small, large)], 1e-3)
        yield "Peak bytes a byte, at 100 MB", f"{self.command_line() / 1e8:.1f}"


def main() -> None:
    os.sched_setaffinity(0, {min(ALL_CORES)})
    rows: dict[str, list[str]] = {}
    names = [word for word in sys.argv[1:] if word in NAMES] or NAMES
    parts = [word for word in sys.argv[1:] if word not in NAMES] or ["load", "scale"]
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            subject = Subject(name, Path(scratch))
            for part in parts:
                for label, cell in getattr(subject, part)():
                    rows.setdefault(label, []).append(cell)
            subject.timer.communicate()
    print("| |", " | ".join(names), "|\n|" + "---|" * (len(names) + 1))
    for label, cells in rows.items():
        print("|", " | ".join([label, *cells]), "|")


if __name__ == "__main__":
    main()
