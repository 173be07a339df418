"""`otro bench --ttft` and `otro tune`. Only simulated times, which are exact, are asserted."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from conftest import BUILD, ROOT
from generation import generate, refusal, require_device, tiny_model
from tiny_models import CONFIGS, TOKENIZER, write_config
from tokenizers import Tokenizer

SETTINGS = ["plain", "path", "sqrt", "large pool", "pool", "chunked pool", "scan"]
QUICK = ["-t", TOKENIZER, "--rounds=1", "--words=300,40"]


def test_simulated_sweep(otro, tmp_path):
    (tmp_path / "text").write_text("\ufeff one two\r\nthree")
    files = ["--json", tmp_path / "json", "--plot", tmp_path / "svg", tmp_path / "text"]
    options = ["--simulate-prefill=3e5", "--first-chunk-tokens=64"]
    table = otro("bench", "--ttft", *QUICK, *options, *files, check=True).stdout.decode()
    report, plot = json.loads((tmp_path / "json").read_text()), ElementTree.parse(tmp_path / "svg")
    labels = [label.text for label in plot.findall("{*}text")]
    assert report["simulated"] and "simulated" in table and "simulated" in labels[0]
    assert all(name in table and name in labels for name in SETTINGS)

    rows = {row["setting"]: row for row in report["results"] if row["words"] == 300}
    assert list(rows) == SETTINGS and len(report["results"]) == 2 * len(SETTINGS)
    prompt = (" one two\r\nthree\n" * 100)[:-1]
    tokens = len(Tokenizer.from_file(str(TOKENIZER)).encode(prompt))
    for name, row in rows.items():
        assert (row["bytes"], row["prompt_tokens"]) == (len(prompt), tokens)
        assert (row["chunks"] > 1) == (name == "chunked pool")
        assert row["ttft_ms"] > row["device_busy_ms"] >= tokens / 300 * 0.999
        assert row["ttft_ratio"] == pytest.approx(row["ttft_ms"] / rows["plain"]["ttft_ms"], 1e-4)
    assert rows["large pool"]["oram_stall_ms"] == 0 < rows["sqrt"]["oram_stall_ms"]


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_sweep_on_a_device_with_the_second_baseline(tmp_path, device):
    folder = write_config(tmp_path / "shape", CONFIGS["gemma3"])
    command = [sys.executable, ROOT / "tools/ttft.py", "--otro", BUILD / "otro", "-t", TOKENIZER]
    command += ["-m", folder, "--random-weights", "--device", require_device(device)]
    command += ["--words=20,60", "--rounds=1", "--json", tmp_path / "json"]
    table = subprocess.check_output(command, text=True)
    report = json.loads((tmp_path / "json").read_text())
    assert "Over `tokenizers`" in table and "simulated" not in table and not report["simulated"]
    assert all(row["ttft_over_tokenizers"] > 0 for row in report["results"])


def test_tune_drops_what_starves_and_generate_reads_the_rest(otro, tmp_path):
    config = tmp_path / "tuning.json"
    sweep = ["-t", TOKENIZER, "--rounds=1", "--words=60", "--simulate-prefill=2e4", "-o", config]
    sweep += ["--pool-size=3", "--chunk-tokens=4,1000", "--chunk-layers=9"]
    # Passes of four tokens each cost as much as one of 150.
    result = otro("tune", *sweep, "--first-chunk-tokens=4,1000", check=True)
    rows = [line.split()[:4] for line in result.stdout.decode().splitlines()]
    assert ["starves", "3", "4", "4"] in rows and ["chosen", "3", "1000", "1000"] in rows
    tuning = json.loads(config.read_text())
    assert "simulated" in tuning["device"]
    assert (tuning["first_chunk_tokens"], tuning["chunk_layers"]) == (1000, 9)

    def run(*options):
        result = generate(otro, tiny_model(tmp_path), "--config", config, "--timings", *options)
        return [json.loads(line) for line in result.stderr.splitlines()]

    config.write_text(json.dumps(tuning | {"chunk_tokens": 40, "first_chunk_tokens": 5}))
    scan, pool = run("--stats=json"), run("--stats=json", "--engine=pool")
    assert scan[1]["oram_bytes"] == 0 and 1 < scan[0]["chunks"] < pool[0]["chunks"]
    for size, is_same in ((3, True), (4, False)):
        stats = run("--stats=json", "--engine=pool", "--pool-size", size)[1]
        assert (stats["oram_bytes"] == pool[1]["oram_bytes"]) == is_same


@pytest.mark.parametrize("layers", [1, 8, 32, 99])
def test_short_passes_go_as_deep_as_asked(otro, layers):
    options = ["-t", TOKENIZER, "--simulate-prefill=1e4", "--timings", "--max-tokens=1"]
    options += ["--engine=pool", "--first-chunk-tokens=50", "--chunk-layers", layers]
    timings = json.loads(otro("generate", *options, input=b"a b " * 200).stderr.splitlines()[-1])
    # Of 32 simulated layers, each counts the chunks of 50, 50 and 100 tokens as 150.
    tokens = timings["prompt_tokens"] + 250 * min(layers / 32, 1)
    assert timings["device_busy_ms"] >= tokens / 10 * 0.999


def test_stored_tuning_still_opens(otro):
    data = ROOT / "tests/data"
    options = ["-t", data / "format1_layout1.otro", "--config", data / "tuning1.json"]
    result = otro("generate", *options, "--simulate-prefill=1e9", "--timings", input=b"a b " * 40)
    timings = json.loads(result.stderr.splitlines()[-1])
    assert timings["chunks"] == -(-timings["prompt_tokens"] // 16) > 1


def test_refusals(otro, tmp_path):
    simulated = ["-t", TOKENIZER, "--simulate-prefill=1e6"]
    (tmp_path / "blank").write_text(" \n")
    (tmp_path / "later").write_text('{"otro_tuning": 2}')
    cases = {
        "requires --ttft": ["bench", "--rounds=1"],
        "choose a model": ["bench", "--ttft"],
        "has no words": ["tune", *simulated, "-o", tmp_path / "out", tmp_path / "blank"],
        "No such file": ["tune", *simulated, "-o", tmp_path / "no/out"],
        "needs a later otro": ["generate", *simulated, "--config", tmp_path / "later"],
        "not written by otro tune": ["generate", *simulated, "--config", TOKENIZER],
        "another tokenizer": ["generate", *simulated, "--config", ROOT / "tests/data/tuning1.json"],
    }
    for cause, arguments in cases.items():
        assert cause in refusal(otro(*arguments, input=b"Hi"))
