"""Each planted leak is caught by every level that claims its kind, on the right line."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, IS_X86, ROOT

pytestmark = pytest.mark.skipif(not IS_X86, reason="the leaks are x86-64 code")

LINES = {
    mark[1]: (f"tests/planted/{path.name}", number)
    for path in ROOT.glob("tests/planted/*.cpp")
    for number, line in enumerate(path.read_text().splitlines(), 1)
    if (mark := re.search(r"// leak: (.*)", line))
}
# What the static level calls it, and the levels that watch it happen.
CODE_LEAKS = {
    "branch": ("branch", "process taint native"),
    "index": ("address", "process taint native"),
    "masked": ("masked access", "process taint native"),
    "prefetch": ("prefetch", "native"),
    "division": ("division", ""),
    "unused": ("address", "process taint native"),
    "avx512": ("masked access", "native"),
    "rare": ("branch", "taint"),
    "spill": ("address", ""),
    "call": ("address", ""),
    "formatting": (None, "process taint native"),
}
ORAM_FAULTS = {
    "byte table": "address",
    "no dummy": "repeated slot",
    "kept key": "correlated epochs",
    "shared key": "correlated instances",
    "scatter": "rebuild",
    "no padding": "access count",
}


@pytest.fixture
def audit(tmp_path, compiled):
    prompts = [tmp_path / "a", tmp_path / "b"]
    prompts[0].write_text("xa")
    prompts[1].write_text("1b")

    def run(plant, *options):
        command = [BUILD / "otro_planted", "audit", "-t", compiled("built-in"), *options]
        command += ["--json", tmp_path / "report", "--compare", *prompts]
        result = subprocess.run(command, env=os.environ | {"OTRO_PLANT": plant})
        return result.returncode, json.loads((tmp_path / "report").read_text())["levels"]

    return run


def places(level):
    return {(finding["file"], finding["line"]) for finding in level["findings"]}


def test_static_finds_exactly_the_planted_kernels(audit):
    status, levels = audit("", "--level", "static")
    found = {(f["kind"], f["file"], f["line"]) for f in levels["static"]["findings"]}
    assert found == {(kind, *LINES[name]) for name, (kind, _) in CODE_LEAKS.items() if kind}
    assert (status, levels["static"]["doubts"]) == (1, [])


# Nothing can be compared after a branch, so that leak has a run of its own.
@pytest.mark.parametrize(
    "names",
    [
        pytest.param("branch", marks=pytest.mark.slow),
        pytest.param("index masked prefetch unused avx512 rare formatting", id="rest"),
    ],
)
def test_code_leaks(audit, full, names):
    watching = ["process"] * full + ["taint", "native"]
    status, levels = audit(names, "--level", ",".join(watching))
    assert status == 1
    has_avx512 = "avx512_vbmi2" in Path("/proc/cpuinfo").read_text()
    running = [name for name in names.split() if has_avx512 or name != "avx512"]
    for level in watching:
        claimed = {LINES[name] for name in running if level in CODE_LEAKS[name][1]}
        assert places(levels[level]) == claimed, level


@pytest.mark.slow
def test_a_leak_inside_a_cache_line_needs_byte_granularity(audit):
    assert audit("index", "--level", "native", "--granularity", "line")[0] == 0
    assert audit("prefetch", "--level", "native", "--granularity", "line")[0] == 1
    assert audit("prefetch", "--level", "native", "--granularity", "page")[0] == 0


@pytest.mark.parametrize("name", ORAM_FAULTS)
def test_oram_fault(audit, name):
    status, levels = audit(name, "--engine", "pool", "--level", "table")
    assert status == 1
    assert ORAM_FAULTS[name] in {finding["kind"] for finding in levels["table"]["findings"]}
    if name == "scatter":
        assert places(levels["table"]) == {LINES["scatter table"]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "file"), [("byte table", "src/ct/table.cpp"), ("scatter", LINES["scatter"][0])]
)
def test_oram_fault_that_taint_sees_too(audit, name, file):
    status, levels = audit(name, "--engine", "pool", "--level", "taint")
    assert status == 1 and {place[0] for place in places(levels["taint"])} == {file}
    assert name != "scatter" or LINES["scatter"] in places(levels["taint"])


def test_with_no_plant_the_pool_passes(audit):
    assert audit("", "--engine", "pool", "--level", "table")[0] == 0
