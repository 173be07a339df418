"""What is installed works outside the checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from chats import small_model
from conftest import BUILD, ROOT
from otro import Tokenizer

CHAT = [{"role": "user", "content": "Hi"}]


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def spelt(ids):
    return "".join(f"{id} " for id in ids)


def test_installed_library(tmp_path):
    prefix, tokenizer = tmp_path / "prefix", Tokenizer.from_file(small_model(tmp_path))
    run("cmake", "--install", BUILD, "--prefix", prefix)
    assert run(prefix / "bin/otro", "encode", input="") == "[  0]\n"
    project = shutil.copytree(ROOT / "tests/installed", tmp_path / "project")
    run("cmake", "-S", project, "-B", project / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", project / "build")
    expected = spelt(tokenizer.encode_chat(CHAT).ids) + "\nrefused at 0\n"
    assert run(project / "build/server", tmp_path) == expected

    (pc_file,) = prefix.glob("**/otro.pc")
    libraries = pc_file.parents[1]
    flags = run("pkg-config", "--cflags", "--libs", pc_file).split()
    strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-Wl,-rpath,{libraries}"]
    run("cc", project / "client.c", *strict, *flags, "-o", tmp_path / "client")
    corrupt, invalid, *lines = run(tmp_path / "client", tmp_path).splitlines()
    ids = tokenizer.encode("the end").ids
    assert "corrupt" in corrupt and "invalid UTF-8" in invalid
    assert lines == [
        "the end",
        "the end 0",
        spelt((ids + [-1] * 8)[:8]),
        spelt(ids[1:]),
        "1 ",
        spelt(tokenizer.encode_chat([{"role": "user", "content": "<|end|>"}]).ids),
        "the 3",
        spelt(ids[:2]),
        "this session is closed",
    ]
    for artefact in (libraries / "libotro.so", *BUILD.glob("python/otro/*.so")):
        sections = run("readelf", "--sections", "--wide", artefact)
        assert all(name in sections for name in ("otro_kernels", ".symtab", ".debug_line"))
    for artefact in (prefix / "bin/otro", *libraries.glob("**/*.so"), *BUILD.glob("python/*/*.so")):
        assert "GLIBCXX" not in run("readelf", "--version-info", artefact)


def test_deb(tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("otro_*.deb")
    assert "libsimdjson" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, tmp_path)
    assert run(tmp_path / "usr/bin/otro", "encode", input="") == "[  0]\n"
    for page in ROOT.glob("man/*.1"):
        assert list(tmp_path.glob(f"usr/share/man/man1/{page.name}*"))

    def completions(*words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))\n'
        script += '_otro "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
        file = tmp_path / "usr/share/bash-completion/completions/otro"
        return run("bash", "-c", script, file, tmp_path / "usr/bin/otro", *words).split()

    assert completions("enc") == ["encode"]
    assert completions("encode", "--to") == ["--tokenizer"]
    assert completions("decode", "--engine", "s") == ["scan", "sqrt"]


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_install(tmp_path, source):
    clean = {"PATH": os.environ["PATH"]}
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    pip, wanted = tmp_path / "venv/bin/pip", f"git+file://{ROOT}"
    if source == "wheel":
        run(pip, "wheel", "--no-deps", ROOT, cwd=tmp_path)
        (wanted,) = tmp_path.glob("otro-*.whl")
    run(pip, "install", wanted, cwd=tmp_path)
    expected = Tokenizer.from_file(small_model(tmp_path)).encode_chat(CHAT).ids
    script = f"import otro; print(otro.Tokenizer.from_file('.').encode_chat({CHAT}).ids)"
    command = [tmp_path / "venv/bin/otro", "encode", "-t", ".", "--chat", "--role", "user"]
    for line in ([tmp_path / "venv/bin/python", "-c", script], command):
        assert json.loads(run(*line, input="Hi", cwd=tmp_path, env=clean)) == expected
    assert list(tmp_path.glob("venv/lib/*/site-packages/otro/_core.pyi"))
