import json

import pytest
from conftest import ROOT


def rows_of(result):
    assert result.returncode == 0
    lines = [line.split("  ") for line in result.stdout.decode().splitlines()]
    return {cells[0]: [cell.strip() for cell in cells[1:] if cell.strip()] for cells in lines}


def test_leakage_on_a_corpus_worked_by_hand(otro):
    # All have four bytes. Two are the same, and only "a  b" has other word lengths.
    prompts = [" the", " the", " qzx", "a  b"]
    corpus = "\ufeff" + "\r\n\r\n".join(json.dumps({"q": text}) for text in prompts)
    rows = rows_of(otro("leakage", "--field", "q", "-", input=corpus.encode()))
    assert rows["length only"][0] == rows["scan --pad-to 64: token count"][0] == "2.00 (0.00)"
    assert rows["no ORAM: every key"][0] == "0.50 (1.50)"
    assert rows["pool's merge loop: word lengths"][0] == "1.19 (0.81)"


def test_leakage_on_real_prompts(otro, compiled, data):
    rows = rows_of(otro("leakage", "-t", compiled("llama-3.1"), data / "prompts.jsonl"))
    assert rows["length only"][0] == "5.25 (0.00)"
    assert rows["scan: token count"][0].startswith("2.51 ")


@pytest.mark.parametrize(
    ("corpus", "cause"),
    [
        (b"", b"no prompts"),
        (b'{"text": "a"}\n{"text": "private', b"line 2: not one JSON object"),
        (b'{"prompt": "private"}', b'line 1: the record has no "text"'),
        (b'{"text": ["private"]}', b"wrong type"),
        ('{"text": "private"}'.encode("utf-16"), b"UTF-8"),
    ],
)
def test_bad_corpus(otro, corpus, cause):
    result = otro("leakage", "-", input=corpus)
    assert (result.returncode, result.stdout) == (2, b"")
    assert cause in result.stderr and b"private" not in result.stderr


def test_bench_reports_every_engine(otro):
    rows = rows_of(otro("bench", ROOT / "traces/code.txt"))
    assert {"scan", "pool", "pool, paper", "sqrt", "path", "plain"} <= set(rows)
    assert {"UTF-8", "split", "tokens", "ids"} <= set(rows["engine, ready"])
