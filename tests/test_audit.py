"""`otro audit` on the release binary: a leak here fails the build."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from html.parser import HTMLParser

import pytest
from chats import small_model
from conftest import BUILD, IS_X86, PAPER_TOKENIZERS, ROOT

x86_only = pytest.mark.skipif(not IS_X86, reason="reads x86-64 machine code")
LEVELS = ["table", "process", "taint", "native", "static"]
SAMPLES = [ROOT / "traces/medical.txt", ROOT / "traces/code.txt"]


@pytest.fixture
def audit(otro, compiled, tmp_path):
    def run(*options, tokenizer="built-in", **settings):
        path = tmp_path / "report.json"
        result = otro("audit", "-t", compiled(tokenizer), "--json", path, *options, **settings)
        report = json.loads(path.read_text())
        assert result.returncode == {"pass": 0, "leak": 1, "inconclusive": 3}[report["verdict"]]
        assert result.stdout.decode().endswith(f"verdict: {report['verdict']}\n")
        return report

    return run


@pytest.fixture
def pair(tmp_path):
    (tmp_path / "a").write_text("hello there")
    (tmp_path / "b").write_text("a, b; c 123")
    return ["--compare", tmp_path / "a", tmp_path / "b"]


def verdicts(report):
    levels = report["levels"].items()
    return {name: level["verdict"] for name, level in levels if level["verdict"] != "skipped"}


def files_blamed(report, level):
    return {finding["file"] for finding in report["levels"][level]["findings"]}


@x86_only
def test_scan_passes_all_five_levels(audit, otro):
    report = audit("--compare")
    assert verdicts(report) == dict.fromkeys(LEVELS, "pass")
    assert report["audited"]["binary_sha256"] in subprocess.getoutput(f"sha256sum {BUILD}/otro")
    reasons = {entry["reason"]: entry for entry in report["declassifications"]}
    assert reasons["kMergeShape"]["places"][0].startswith("src/merge/")
    assert all(entry["meaning"] and entry["places"] for entry in reasons.values())


@pytest.mark.parametrize("name", PAPER_TOKENIZERS)
def test_scan_passes_on_real_tokenizers(audit, pair, full, name):
    options = ["--level", "all"] if full else ["--level", "table", *pair]
    assert audit(*options, tokenizer=name)["verdict"] == "pass"


@pytest.mark.parametrize(
    "engine", ["pool", *(pytest.param(name, marks=pytest.mark.slow) for name in ("sqrt", "path"))]
)
def test_orams_pass_what_they_claim(audit, engine):
    assert verdicts(audit("--engine", engine)) == {"table": "pass", "taint": "pass"}


@pytest.mark.slow
def test_process_reports_the_merge_loop(audit, pair):
    report = audit("--engine=pool", "--pool-size=1", "--epoch=400", "--level=process", *pair)
    assert any(file.startswith("src/merge/") for file in files_blamed(report, "process"))


def test_plain_fails(audit, pair, full):
    levels = ["table", "process", "taint"] if full else ["table"]
    report = audit("--engine", "plain", "--level", ",".join(levels), *pair)
    for level in levels:
        assert {"src/oram/plain_table.cpp", "src/ct/table.cpp"} <= files_blamed(report, level)


def test_no_pad_shows_the_count(audit):
    findings = audit("--engine", "pool", "--no-pad", "--level", "table")["levels"]["table"]
    assert {finding["kind"] for finding in findings["findings"]} == {"access count"}


@pytest.mark.parametrize("name", ["built-in", *PAPER_TOKENIZERS])
def test_replay_recovers_plain(audit, name):
    options = ["--engine", "plain", "--level", "table", "--replay", "--compare", *SAMPLES]
    replays = audit(*options, ROOT / "traces/mixed.txt", tokenizer=name)["levels"]["table"][
        "replays"
    ]
    assert len(replays) == 6 and all(replay["recovered"] >= 0.99 for replay in replays)


@pytest.mark.parametrize("engine", ["scan", "pool", "sqrt", "path"])
def test_replay_recovers_nothing_from_the_others(audit, engine):
    report = audit("--engine", engine, "--level", "table", "--replay")
    replays = report["levels"]["table"]["replays"]
    # A random token can be a word of the prompt.
    assert len(replays) == 12 and sum(replay["recovered"] for replay in replays) / 12 < 0.2
    assert report["verdict"] == "pass"


def test_without_valgrind(audit, pair):
    no_tools = {"PATH": "/nonexistent"}
    assert verdicts(audit("--level", "process", env=no_tools)) == {"process": "inconclusive"}
    report = audit(*pair, env=no_tools)
    assert "valgrind" in report["levels"]["taint"]["summary"]
    assert report["verdict"] == ("pass" if IS_X86 else "inconclusive")


def test_time_limit(audit):
    report = audit("--level", "process", "--time-limit", 0.05)
    assert "time limit" in report["levels"]["process"]["doubts"][0]


def test_an_interrupted_audit_leaves_no_prompt_behind(tmp_path):
    command = [BUILD / "otro", "audit"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}) as running:
        while running.poll() is None and not any(files for _, _, files in os.walk(tmp_path)):
            time.sleep(0.01)
        running.terminate()
    assert running.returncode == -signal.SIGTERM and not list(tmp_path.glob("otro-audit-*"))


def test_no_output_overwrites_the_tokenizer(otro, tmp_path):
    file = small_model(tmp_path) / "tokenizer.json"
    before = file.read_bytes()
    for source in (tmp_path, file):
        for words in (["audit", "--json"], ["trace", "-o"]):
            assert b"overwritten" in otro(*words, file, "-t", source).stderr
    assert file.read_bytes() == before


@pytest.mark.slow
def test_taint_covers_a_chat(otro, pair, tmp_path):
    options = ["audit", "-t", small_model(tmp_path), "--level", "taint", *pair]
    assert b"the turns of a chat" in otro(*options, check=True).stdout


def test_long_prompts_are_traced_from_where_they_differ(audit, tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("the same " * 100 + name * 3)
    options = ["--engine", "plain", "--level", "native" if IS_X86 else "process"]
    assert audit(*options, "--compare", tmp_path / "a", tmp_path / "b")["verdict"] == "leak"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        assert not {"src", "href"} & dict(attrs).keys()

    def handle_data(self, data):
        self.text += data


def test_reports_are_private_and_keep_text_as_text(otro, tmp_path):
    hostile = "<script>&amp;\x1b[31m"
    (tmp_path / hostile).write_text("<img src=x>")
    html, sarif = tmp_path / "page", tmp_path / "sarif"
    html.touch(mode=0o644)
    options = [
        "--engine",
        "plain",
        "--level",
        "table",
        "--replay",
        "--html",
        html,
        "--sarif",
        sarif,
    ]
    result = otro("audit", *options, "--compare", tmp_path / hostile, SAMPLES[0])
    assert result.returncode == 1 and b"\x1b" not in result.stdout
    assert {path.stat().st_mode & 0o777 for path in (html, sarif)} == {0o600}
    page = Page(html.read_text())
    assert page.tags.count("svg") == 4 and not {"script", "img"} & set(page.tags)
    assert "<script>&amp;" in page.text and "<img src=x>" in page.text
    (run,) = json.loads(sarif.read_text())["runs"]
    place = run["results"][0]["locations"][0]["physicalLocation"]
    line = (ROOT / place["artifactLocation"]["uri"]).read_text().splitlines()
    assert "region" in line[place["region"]["startLine"] - 1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--compare {a}", "two files"),
        ("--compare {a} {a}", "all the same"),
        ("--compare {a} missing", "missing: No such file"),
        ("--compare {a} {bad}", "UTF-8"),
        ("--compare {a} {bad} --json {a}", "overwritten"),
        ("--library {a} --sarif {a}", "overwritten"),
        ("--level sideways", "sideways"),
        ("--exec cat", "needs {}"),
        ("--exec 'cat {{}} | wc'", "one program"),
        ("--library {a}", "not an executable"),
        (f"--library {sys.executable}", "no otro_kernels" if IS_X86 else ""),
        ("--html /nonexistent/page", "No such file"),
    ],
)
def test_bad_usage(otro, compiled, tmp_path, options, cause):
    (tmp_path / "a").write_text("secret")
    (tmp_path / "bad").write_bytes(b"secret\xff")
    words = shlex.split(options.format(a=tmp_path / "a", bad=tmp_path / "bad"))
    result = otro("audit", "-t", compiled("built-in"), *words)
    assert (result.returncode, result.stdout) == (2, b"")
    assert cause in result.stderr.decode() and b"secret" not in result.stderr


PROGRAM = """
#include <stdio.h>
#include <sys/random.h>
volatile char table[65536];
int main(int count, char** words) {
  unsigned short noise = 0;
  if (words[1][0] == 'n') getrandom(&noise, 2, 0);
  const int byte = fgetc(fopen(words[3], "r"));
  table[noise] = 1;
  table[words[2][0] == 'l' ? byte : 0] = 1;
  return words[2][0] == 'f';
}
"""


def built(source, folder):
    (folder / "p.c").write_text(source)
    subprocess.run(["cc", "-g", "p.c", "-o", "a program"], cwd=folder, check=True)
    return folder / "a program"


@pytest.mark.parametrize(
    ("mode", "verdict"),
    [
        pytest.param("quiet sound", "pass", marks=pytest.mark.slow),
        ("quiet leaky", "leak"),
        ("noisy sound", "inconclusive"),
        pytest.param("noisy leaky", "leak", marks=pytest.mark.slow),
        ("quiet failing", "inconclusive"),
    ],
)
def test_exec(audit, pair, tmp_path, mode, verdict):
    report = audit("--exec", f"'{built(PROGRAM, tmp_path)}' {mode} {{}}", *pair)
    assert verdicts(report) == {"process": verdict}
    found = [(f["function"], f["line"]) for f in report["levels"]["process"]["findings"]]
    assert found == ([("main", 10)] if verdict == "leak" else [])


@x86_only
@pytest.mark.parametrize(
    ("mode", "verdict"),
    [("noisy sound", "pass"), ("noisy leaky", "leak"), ("quiet failing", "inconclusive")],
)
def test_exec_natively_with_fixed_random_bytes(audit, pair, tmp_path, mode, verdict):
    report = audit("--exec", f"'{built(PROGRAM, tmp_path)}' {mode} {{}}", "--level=native", *pair)
    assert verdicts(report) == {"native": verdict}
    found = [(f["function"], f["line"]) for f in report["levels"]["native"]["findings"]]
    assert found == ([("main", 10)] if verdict == "leak" else [])


@x86_only
@pytest.mark.parametrize(
    ("script", "doubt"),
    [
        ("cat {} && true", "never opened"),
        ("sleep 9 & read x < {}", "second thread or process"),
        ("read x < {}; (cat {}); true", "second thread or process"),
        ("sleep 9; read x < {}", "time limit"),
    ],
)
def test_exec_natively_doubts_what_it_cannot_follow(audit, pair, script, doubt):
    limit = 0.2 if doubt == "time limit" else 900
    report = audit("--exec", f"sh -c '{script}'", "--level=native", "--time-limit", limit, *pair)
    assert doubt in report["levels"]["native"]["doubts"][0]


@x86_only
def test_a_stripped_file_is_inconclusive(audit, tmp_path):
    subprocess.run(["strip", shutil.copy(BUILD / "otro", tmp_path)], check=True)
    assert audit("--level", "static", "--library", tmp_path / "otro")["verdict"] == "inconclusive"
