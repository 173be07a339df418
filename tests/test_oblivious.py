"""Memcheck on the options and tokenizers that `otro audit` does not try by itself."""

import json
import re
import struct

import pytest
from conftest import BUILD, PAPER_TOKENIZERS, ROOT
from driver import DECODE_INTO, ENCODE_INTO, STREAM, Driver, Refusal, request

LEAK_FOUND = 99
MEMCHECK = [
    "valgrind",
    "--quiet",
    f"--error-exitcode={LEAK_FOUND}",
    # Without this, Valgrind drops a load whose result is unused.
    "--vex-iropt-register-updates=allregs-at-each-insn",
]
PROMPT = (ROOT / "traces/mixed.txt").read_bytes()


def clean_output(otro, *arguments, input):
    result = otro(*arguments, input=input, under=MEMCHECK)
    assert (result.returncode, result.stderr.decode()) == (0, "")
    assert result.stdout == otro(*arguments, input=input).stdout
    return result.stdout


@pytest.mark.parametrize("name", ["built-in", *PAPER_TOKENIZERS, "smollm2"])
def test_scan_is_clean_from_read_to_write(otro, compiled, name):
    tokenizer = ["-t", compiled(name)]
    ids = clean_output(otro, "encode", *tokenizer, "--pad-to", 48, input=PROMPT)
    assert clean_output(otro, "decode", *tokenizer, input=ids)
    some_ids = json.dumps(json.loads(ids)[:6]).encode()
    assert clean_output(otro, "decode", *tokenizer, "--stream", "--frames", input=some_ids)


def test_gathers_by_sorting_are_clean(otro, compiled):
    tokenizer = ["-t", compiled("llama-3.1")]
    ids = clean_output(otro, "encode", *tokenizer, input=b"1 a " * 400)
    assert len(json.loads(ids)) > 1000 and clean_output(otro, "decode", *tokenizer, input=ids)


@pytest.mark.parametrize("name", ["built-in", "phi-3"])
@pytest.mark.parametrize("engine", ["pool --epoch 300", "sqrt --epoch 300", "path"])
def test_orams_are_clean_with_keys_and_prompt_marked(otro, compiled, name, engine):
    options = ["-t", compiled(name), "--engine", *engine.split()]
    ids = clean_output(otro, "encode", *options, input=PROMPT)
    assert clean_output(otro, "decode", *options, input=ids)


def test_each_layer_declassifies_only_what_it_may():
    def reasons(*folders):
        sources = [path for folder in folders for path in ROOT.glob(f"src/{folder}/**/*.*")]
        return {
            word for path in sources for word in re.findall(r"Reason::k(\w+)", path.read_text())
        }

    assert reasons("scan", "lookup", "decode") == set()
    assert reasons("text") == {"FirstFault", "NfcGrowth", "PublicText"}
    assert reasons("merge") == {"MergeShape"}
    assert reasons("oram") == {"OramAddress", "StashOverflow", "Unprotected"}


@pytest.mark.parametrize(
    "command",
    [
        "encode --format u32 --no-special",
        "encode --format count --split-special",
        "encode --format tokens",
        "encode --pad-to 7 --pad-id 1",
        "decode --format u32 --skip-special",
        "decode --format u32 --stream",
    ],
)
def test_every_option_is_clean(otro, compiled, command):
    ids = struct.pack("<5I", 0, 300, 160, 1, 2**32 - 1)
    given = b"\xef\xbb\xbf" + PROMPT * 8 if command.startswith("encode") else ids
    assert clean_output(otro, *command.split(), "-t", compiled("built-in"), input=given)


@pytest.mark.parametrize("command", ["encode", "decode"])
def test_refusal_is_clean(otro, compiled, command):
    given = b"ab\xffcd" if command == "encode" else b"[5, 70000]"
    result = otro(command, "-t", compiled("built-in"), input=given, under=MEMCHECK)
    assert result.returncode == 2 and result.stderr.count(b"\n") == 1


@pytest.mark.parametrize("name", ["built-in", "qwen3", "phi-3"])
def test_fixed_capacity_keeps_lengths_secret(compiled, name):
    requests = [
        request(ENCODE_INTO, PROMPT[:40].ljust(100), length=11, capacity=32),
        request(DECODE_INTO, [300, 160, 2**32 - 1], capacity=64),
        request(STREAM, [300, 160]),
    ]
    answers = Driver([*MEMCHECK, BUILD / "tests/driver"]).ask(compiled(name), requests)
    assert not any(isinstance(answer, Refusal) for answer in answers)


def test_other_components_are_clean(otro):
    tokenizer = ["-t", ROOT / "tests/data/every_stage.json"]
    ids = clean_output(otro, "encode", *tokenizer, input=PROMPT)
    assert clean_output(otro, "decode", *tokenizer, input=ids)


@pytest.mark.parametrize(
    ("command", "given", "site"),
    [("encode", PROMPT, b"PlainTable::"), ("decode", b"[300, 5]", b"gather_unprotected")],
    ids=["encode", "decode"],
)
def test_plain_leaks(otro, compiled, command, given, site):
    arguments = [command, "-t", compiled("built-in"), "--engine", "plain"]
    result = otro(*arguments, input=given, under=MEMCHECK)
    assert result.returncode == LEAK_FOUND and site in result.stderr
