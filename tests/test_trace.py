import random

import pytest
from conftest import ROOT

MEDICAL, CODE = ROOT / "traces/medical.txt", ROOT / "traces/code.txt"


@pytest.fixture
def record(otro, tmp_path):
    def run(prompt, *options):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.trace"
        otro("trace", *options, "-o", path, prompt, check=True)
        assert path.stat().st_mode & 0o777 == 0o600
        return path

    return run


@pytest.mark.parametrize("direction", [[], ["--decode"]], ids=["encode", "decode"])
@pytest.mark.parametrize(
    ("engine", "status"), [("scan", 0), ("pool", 0), ("path", 0), ("plain", 1)]
)
def test_saved_traces_compare(otro, record, engine, status, direction):
    traces = [record(prompt, "--engine", engine, *direction) for prompt in (MEDICAL, CODE)]
    assert otro("audit", "--compare", *traces).returncode == status


@pytest.mark.parametrize(("engine", "status"), [("scan", 0), ("plain", 1)])
def test_the_released_examples_still_open(otro, engine, status):
    traces = [ROOT / f"traces/{engine}-{answer}.trace" for answer in ("yes", "no")]
    result = otro("audit", "--replay", "--compare", *traces)
    assert result.returncode == status
    assert (b'"Yes, I have it."' in result.stdout) == (engine == "plain")


def test_too_short_a_trace_is_inconclusive(otro, record):
    options = ["--engine", "pool", "--epoch", 5000, "--repeat", 1]
    traces = [record(prompt, *options) for prompt in (MEDICAL, CODE)]
    assert otro("audit", "--compare", *traces).returncode == 3


def test_traces_have_only_the_table_level(otro, record):
    traces = [record(MEDICAL), record(CODE)]
    assert otro("audit", "--level", "all", "--compare", *traces).returncode == 3


def test_refusals(otro, record, tmp_path):
    def error(*arguments):
        result = otro(*arguments)
        assert (result.returncode, result.stdout) == (2, b"")
        return result.stderr.decode()

    good, bad = record(MEDICAL), tmp_path / "bad"
    assert "public fact" in error("audit", "--compare", good, record(CODE, "--capacity", 512))
    assert "not both" in error("audit", "--compare", good, CODE)
    assert "--capacity" in error("trace", "--capacity", 5, "-o", bad, MEDICAL)
    assert "overwritten" in error("trace", "-o", good, good)
    assert "No space" in error("trace", "-o", "/dev/full", MEDICAL)
    bad.write_text(good.read_text()[:-2])
    assert "cut short" in error("audit", "--compare", good, bad)
    bad.write_text(good.read_text().replace("otro-trace 1", "otro-trace 2"))
    assert "version 1" in error("audit", "--compare", good, bad)


def test_a_trace_saved_on_windows(otro, record, tmp_path):
    saved = tmp_path / "saved"
    saved.write_bytes(b"\xef\xbb\xbf" + record(CODE).read_bytes().replace(b"\n", b"\r\n"))
    assert otro("audit", "--compare", record(MEDICAL), saved).returncode == 0


@pytest.mark.parametrize("engine", ["plain", "pool", "path"])
def test_fuzzed_traces_never_crash(otro, record, tmp_path, full, engine):
    rng = random.Random(engine)
    original = record(MEDICAL, "--engine", engine, "--repeat", 2).read_bytes().splitlines()
    statuses = set()
    for _ in range(1500 if full else 40):
        lines = [bytearray(line) for line in original]
        tables = [line for line in lines if b"{" in line]
        for _ in range(rng.randint(1, 2)):
            line = rng.choice(rng.choice([lines, tables]))
            at = rng.randrange(len(line) + 1)
            line[at : at + rng.randint(0, 3)] = rng.choice(
                [b"", b"0", b"9999999", b"E", b"O", b"-"]
            )
        (tmp_path / "fuzzed").write_bytes(b"\n".join(lines))
        statuses.add(otro("audit", "--replay", "--compare", *[tmp_path / "fuzzed"] * 2).returncode)
    assert 2 in statuses and len(statuses) > 1 and statuses <= {0, 1, 2, 3}
