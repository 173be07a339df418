import json
import os
import re
import shlex
import struct
import subprocess

import pytest
from conftest import BUILD, ROOT, SHARED_DATA
from corpora import json_lines
from driver import frame_texts
from tokenizers import Tokenizer

BUILT_IN = ROOT / "src/cli/builtin_tokenizer.json"
ORACLE = Tokenizer.from_file(str(BUILT_IN))
TEXT = "Can you help?\r\n\0<|end|> \u4f60\u597d\n"
IDS = ORACLE.encode(TEXT).ids
BOM = b"\xef\xbb\xbf"


@pytest.fixture
def output(otro):
    def run(*arguments, input=b""):
        result = otro(*arguments, "-t", BUILT_IN, input=input)
        assert (result.returncode, result.stderr) == (0, b"")
        return result.stdout

    return run


@pytest.fixture
def error(otro):
    def run(*arguments, **options):
        result = otro(*arguments, "-t", BUILT_IN, **options)
        assert (result.returncode, result.stdout or b"") == (2, b"")
        assert result.stderr.startswith(b"otro: ") and result.stderr.count(b"\n") == 1
        return result.stderr.decode()

    return run


def test_built_in_tokenizer_is_announced(otro):
    result = otro("encode", input=TEXT.encode())
    assert json.loads(result.stdout) == IDS and b"built-in" in result.stderr
    chosen = otro("encode", input=TEXT.encode(), env={"OTRO_TOKENIZER": BUILT_IN})
    assert (chosen.stdout, chosen.stderr) == (result.stdout, b"")


@pytest.mark.parametrize("engine", ["scan", "plain"])
def test_formats(output, engine):
    def encode(*options):
        return output("encode", "--engine", engine, *options, input=TEXT.encode())

    assert json.loads(encode()) == IDS
    assert encode("--format", "u32") == struct.pack(f"<{len(IDS)}I", *IDS)
    assert encode("--format", "count") == b"%d\n" % len(IDS)
    assert json.loads(encode("--format", "tokens")) == ORACLE.encode(TEXT).tokens
    assert json.loads(encode("--no-special")) == IDS[1:]
    assert ORACLE.token_to_id("<|end|>") not in json.loads(encode("--split-special"))


def test_line_size_shows_only_the_count(output):
    low, high = (output("encode", input=text) for text in (b"!", b" the"))
    assert len(low) == len(high) and json.loads(low)[1] < 10 and json.loads(high)[1] > 99


def test_a_long_line_is_one_array(output):
    assert json.loads(output("encode", input=TEXT.encode() * 6000)) == IDS[:1] + IDS[1:] * 6000


@pytest.mark.parametrize("step", [1, 2, 7, len(IDS), 64])
def test_padding(output, step):
    def encode(*options):
        return output("encode", "--pad-to", step, *options, input=TEXT.encode())

    missing = -len(IDS) % step
    assert json.loads(encode()) == IDS + [-1] * missing
    assert json.loads(encode("--pad-id", 4000000000)) == IDS + [4000000000] * missing
    for form in ("json", "u32"):
        text = output("decode", "--format", form, input=encode("--format", form))
        assert text.decode() == "<|start|>" + TEXT


def test_one_line_for_each_file(output, tmp_path):
    (tmp_path / "a,b [1].txt").write_text("one")
    (tmp_path / "empty").touch()
    lines = output("encode", tmp_path / "a,b [1].txt", "-", tmp_path / "empty", input=b"two")
    expected = [ORACLE.encode(text).ids for text in ("one", "two", "")]
    assert list(map(json.loads, lines.splitlines())) == expected


def test_empty_input(output):
    assert output("encode", "--no-special") == b"[]\n"
    assert output("encode", "--no-special", "--format", "tokens") == b"[]\n"
    assert output("decode") == output("decode", input=b"[]") == b""


def test_only_a_leading_byte_order_mark_is_dropped(output):
    assert json.loads(output("encode", input=BOM + TEXT.encode())) == IDS
    assert json.loads(output("encode", input=BOM + BOM)) == ORACLE.encode("\ufeff").ids


@pytest.mark.parametrize(
    "typed",
    [b"[41,440]", b"[\r\n  41,\r\n\t440\r\n]\r\n", BOM + b"[41, 440]", b"41 440", b"41,440,\n"],
)
def test_ids_as_people_write_them(output, typed):
    assert output("decode", input=typed).decode() == ORACLE.decode([41, 440])


def test_decode_options(output):
    ids = json.dumps(IDS).encode()
    assert output("decode", "--skip-special", input=ids).decode() == ORACLE.decode(IDS)
    assert output("decode", "--stream", input=ids).decode() == ORACLE.decode(IDS, False)
    frames = output("decode", "--stream", "--frames", input=ids)
    magic, version, size = struct.unpack_from("<8sII", frames)
    assert (magic, version, len(frames)) == (b"OTROFRMS", 1, 16 + (len(IDS) + 1) * (4 + size))
    assert "".join(frame_texts(frames[16:], len(IDS) + 1)) == ORACLE.decode(IDS, False)


@pytest.mark.parametrize(
    ("form", "parts"), [("json", [b"[41, 4", b"40]"]), ("u32", [b")\0\0\0\xb8", b"\1\0\0"])]
)
def test_stream_answers_before_its_input_ends(form, parts):
    command = [BUILD / "otro", "decode", "-t", BUILT_IN, "--stream", "--format", form]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as run:
        run.stdin.write(parts[0])
        assert run.stdout.read(1).decode() == ORACLE.decode([41])
        assert run.communicate(parts[1])[0].decode() == ORACLE.decode([440])


def bad_utf8():
    cases = [b"private\x80", b"a\xc0\xaf", b"ab\xed\xa0\x80", b"\xf4\x90\x80\x80", b"caf\xe9 x"]
    cases += [
        b"\xe0\x9f\xbf",
        BOM + b"a\xe4\xbd",
        "private".encode("utf-16"),
        b"x" * 63 + b"\xf0\x9f",
    ]
    hard = SHARED_DATA / "hard_inputs.jsonl"
    return cases + [
        bytes.fromhex(r["hex"]) for r in (json_lines(hard) if hard.exists() else []) if "hex" in r
    ]


@pytest.mark.parametrize("text", bad_utf8())
def test_invalid_utf8(error, tmp_path, text):
    with pytest.raises(UnicodeDecodeError) as fault:
        text.decode()
    (tmp_path / "bad").write_bytes(text)
    message = error("encode", "-", tmp_path / "bad", input=b"fine")
    assert f"{tmp_path}/bad: invalid UTF-8 at byte {fault.value.start};" in message
    assert "saved as UTF-8" in message and "private" not in message.split(": ")[2]


@pytest.mark.parametrize(
    ("ids", "cause"),
    [
        (b"[5, 77777]", "id at index 1 is not in this tokenizer"),
        (b"[4294967301]", "id at index 0"),
        (b"[5, -2]", "not a list of ids at byte 6"),
        (b"[5, -]", "at byte 5"),
        (b"[5, 1.5]", "at byte 5"),
        (b"[5,,6]", "at byte 3"),
        (b"[5]\n[6]", "at byte 4; give one JSON array"),
        (b"5]", "at byte 1"),
        (b"[5, 6", "truncated"),
        ("[5]".encode("utf-16"), "UTF-8"),
    ],
)
@pytest.mark.parametrize("mode", [[], ["--stream"], ["--stream", "--frames"]])
def test_bad_ids(error, tmp_path, ids, cause, mode):
    (tmp_path / "ids").write_bytes(ids)
    message = error("decode", *mode, tmp_path / "ids")
    assert cause in message and f"{tmp_path}/ids" in message
    assert "77777" not in message.split(": ")[2]


def test_unfinished_binary_id(error):
    assert "unfinished id at byte 4" in error("decode", "--format", "u32", input=b"\1\0\0\0\1")


def test_unreadable_files(error, tmp_path):
    assert "no?such: No such file" in error("encode", "no\nsuch")
    assert "Is a directory" in error("decode", tmp_path)


def test_failed_write(error):
    with open("/dev/full", "wb") as full:
        for command in ("encode", "decode", "info"):
            assert "standard output: No space left" in error(command, input=b"5", stdout=full)
    reader, writer = os.pipe()
    os.close(reader)
    assert "Broken pipe" in error("encode", stdout=writer)
    os.close(writer)
    assert "/dev/full: No space left" in error("compile", "-o", "/dev/full")


def test_limit(error, output, tmp_path):
    with open(tmp_path / "huge", "wb") as huge:
        huge.truncate(256 * 2**20 + 1)
    assert "limit of 268435456 bytes" in error("encode", tmp_path / "huge")
    assert "limit of 1024 bytes" in error("encode", "--max-bytes", "1KiB", "/dev/zero")
    assert output("encode", "--max-bytes", "1KiB", input=b"a" * 1024)
    assert "decoded text is over" in error("decode", "--max-bytes", 30, input=b"0 0 0 0")


@pytest.mark.parametrize(
    "command",
    [
        "encode --engine fast",
        "encode --format xml",
        "encode --pad-to 0",
        "encode --pad-to -8",
        "encode --pad-id 3",
        "encode --pad-to 8 --format tokens",
        "encode --max-bytes 1TB",
        "encode --expect-sha256 ''",
        "encode --pool-size 3",
        "encode --engine path --epoch 3",
        "encode --engine pool --epoch 0",
        "encode --engine pool --epoch 9999999",
        "encode --engine pool --pool-size 4000 --epoch 200000",
        "encode --stats=xml",
        "encode --role user",
        "encode --chat --no-special",
        "encode --chat --role system,user",
        "encode --jsonl text --threads 0",
        "decode --frames",
        "compile",
        "compile -o tokenizer.json",
        "explode",
    ],
)
def test_bad_usage(error, command, tmp_path):
    assert error(*shlex.split(command), cwd=tmp_path)


def test_unknown_vector_path(error):
    assert "OTRO_ISA" in error("encode", env={"OTRO_ISA": "sse2"})


def test_limit_on_combining_marks(otro):
    spec = ROOT / "tests/data/every_stage.json"
    marks = "\u0345\u0301\u0316\u0334" * 64
    refused = otro("encode", "-t", spec, input=("a" + marks + "\u0301").encode())
    assert (
        refused.returncode == 2
        and b"over 256 combining marks in a row at byte 513" in refused.stderr
    )
    assert otro("encode", "-t", spec, input=("a" + marks).encode()).returncode == 0


def test_info(output):
    text = output("info").decode()
    assert f"ids           {ORACLE.get_vocab_size()}\n" in text and "plain  everything" in text


def test_threads_give_a_file_the_same_ids(otro, tmp_path):
    path = tmp_path / "long"
    path.write_bytes((ROOT / "tools/builtin_corpus.txt").read_bytes() * 9)
    alone, shared = (otro("encode", "--threads", n, path, check=True).stdout for n in (1, 3))
    assert len(json.loads(alone)) > 2000 and shared == alone


def test_man_page_has_every_option(otro):
    page = "".join(path.read_text() for path in ROOT.glob("man/*.1")).replace("\\-", "-")
    commands = re.findall(r"^  ([a-z]+) ", otro("--help").stdout.decode(), re.MULTILINE)
    assert "encode" in commands
    for command in commands:
        options = set(re.findall(r"--[\w-]+", otro(command, "--help").stdout.decode()))
        assert len(options) > 3 and {option for option in options if option not in page} == set()
