"""Runs `otro bench --ttft`, and adds `tokenizers` as a second baseline.

    build/venv/bin/python tools/ttft.py -t TOK [--text FILE] [options of otro bench --ttft]

TOK is a tokenizer.json, a folder that holds one, or a Hub name. With --transformers, the same
model shape is also timed under transformers with SDPA, and the exit status says whether otro
met its targets.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

os.environ["TOKENIZERS_PARALLELISM"] = "false"
from tokenizers import Tokenizer  # noqa: E402

ROOT = Path(__file__).resolve().parent.parent
PROTECTED = ["scan", "chunked pool"]
MOST_TTFT_RATIO = 1.02
MOST_IDLE_MS = 0.1  # Two events back to back are some microseconds apart.

Row = dict[str, Any]


def median_ms(call: Callable[[], object]) -> float:
    times = []
    for _ in range(8):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:]) * 1e3


def load_peer(source: str) -> Tokenizer:
    path = Path(source, "tokenizer.json") if Path(source).is_dir() else Path(source)
    return Tokenizer.from_file(str(path)) if path.exists() else Tokenizer.from_pretrained(source)


def transformers_prefill(model_name: str, device: str) -> Callable[[list[int]], int]:
    """From ids on the host to the first token, with a cache and random weights."""
    import torch
    import transformers

    with torch.device(device):
        model = transformers.AutoModelForCausalLM.from_config(
            transformers.AutoConfig.from_pretrained(model_name),
            dtype=torch.bfloat16 if device == "cuda" else torch.float32,
            attn_implementation="sdpa",
        ).eval()

    def first_token(ids: list[int]) -> int:
        with torch.inference_mode():
            output = model(torch.tensor([ids], device=device), use_cache=True, logits_to_keep=1)
        return int(output.logits.argmax())

    return first_token


def print_table(title: str, rows: list[dict[str, str]]) -> None:
    print(f"\n{title}\n")
    for cells in [list(rows[0]), *(list(row.values()) for row in rows)]:
        print("  ".join(map(str.rjust, cells, (max(len(name), 7) for name in rows[0]))))


def add_tokenizers(rows: dict[str, Row], peer: Tokenizer, prompt: str) -> dict[str, str]:
    """Its cache of words is warm, which favours it."""
    plain = rows["plain"]
    assert len(peer.encode(prompt)) == plain["prompt_tokens"]
    encode = median_ms(partial(peer.encode_batch_fast, [prompt]))
    baseline = plain["ttft_ms"] - plain["tokenizer_ms"] + encode
    cells = {"words": str(plain["words"]), "encode ms": f"{encode:.2f}"}
    for name, row in rows.items():
        row["ttft_over_tokenizers"] = row["ttft_ratio"] * plain["ttft_ms"] / baseline
        cells[name] = f"{row['ttft_over_tokenizers']:.3f}"
    return cells


def missed_targets(rows: dict[str, Row], ours: float, theirs: float) -> list[str]:
    missed = ["prefill"] if ours > theirs else []
    for name in PROTECTED:
        if rows[name]["ttft_ratio"] > MOST_TTFT_RATIO:
            missed.append(f"{name}'s TTFT")
        if rows[name]["device_idle_ms"] > MOST_IDLE_MS:
            missed.append(f"{name} stalls the device")
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("-t", "--tokenizer", required=True)
    parser.add_argument("--text", type=Path, default=ROOT / "tools/builtin_corpus.txt")
    parser.add_argument("--json", type=Path)
    parser.add_argument("--otro", default=ROOT / "build/otro")
    parser.add_argument("--transformers", metavar="MODEL", help="the folder or name given to -m")
    options, passed_on = parser.parse_known_args()

    with tempfile.NamedTemporaryFile() as file:
        command = [options.otro, "bench", "--ttft", "-t", options.tokenizer, "--json", file.name]
        if status := subprocess.run([*command, options.text, *passed_on]).returncode:
            return status
        report = json.loads(Path(file.name).read_text())
    by_size: dict[int, dict[str, Row]] = {}
    for row in report["results"]:
        by_size.setdefault(row["bytes"], {})[row["setting"]] = row
    text = options.text.read_bytes().removeprefix(b"\xef\xbb\xbf") + b"\n"
    prompts = {size: (text * (size // len(text) + 1))[:size].decode() for size in by_size}

    peer = load_peer(options.tokenizer)
    print_table(
        f"Over `tokenizers` in plain's place. Device: {report['device']}.",
        [add_tokenizers(rows, peer, prompts[size]) for size, rows in by_size.items()],
    )
    verdicts = []
    if options.transformers:
        device = "cpu" if report["device"].startswith("CPU") else "cuda"
        first_token = transformers_prefill(options.transformers, device)
        for size, rows in by_size.items():
            plain = rows["plain"]
            ours = plain["ttft_ms"] - plain["lead_in_ms"]
            theirs = median_ms(partial(first_token, peer.encode(prompts[size]).ids))
            plain["transformers_prefill_ms"] = theirs
            cells = {"words": str(plain["words"]), "otro ms": f"{ours:.1f}"}
            missed = ", ".join(missed_targets(rows, ours, theirs))
            verdicts.append(cells | {"transformers ms": f"{theirs:.1f}", "missed": missed})
        print_table("From ids to the first token.", verdicts)
    if options.json:
        options.json.write_text(json.dumps(report, indent=1) + "\n")
    return int(any(verdict["missed"] for verdict in verdicts))


if __name__ == "__main__":
    sys.exit(main())
