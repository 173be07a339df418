import functools
import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest
from driver import Driver

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("OTRO_BUILD", ROOT / "build"))
SHARED_DATA = ROOT.parent / "shared/data"
PAPER_TOKENIZERS = ["llama-3.1", "qwen3", "gemma-3", "phi-3"]
REAL_TOKENIZERS = [*PAPER_TOKENIZERS, "smollm2"]
IS_X86 = platform.machine() == "x86_64"

sys.path.append(str(BUILD / "python"))
os.environ["OTRO_PYTHON"] = sys.executable


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="use all the data, not a sample")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not item.config.getoption("--full"):
        pytest.skip("slow: pass --full")


@pytest.fixture(scope="session")
def full(request):
    return request.config.getoption("--full")


@pytest.fixture(scope="session")
def data():
    """The folder of unpacked fixtures."""
    if not (BUILD / "fixtures/prompts.jsonl").exists() or not SHARED_DATA.exists():
        pytest.skip("../shared/data is absent")
    return BUILD / "fixtures"


@pytest.fixture(scope="session")
def otro():
    """Runs the command line with no tokenizer or Hub settings from outside."""
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "OTRO_TOKENIZER"))}

    def run(*arguments, input=b"", env=None, under=(), **options):
        command = [*under, BUILD / "otro", *map(str, arguments)]
        options.setdefault("stdout", subprocess.PIPE)
        env = clean | {"HF_HUB_OFFLINE": "1"} | {k: str(v) for k, v in (env or {}).items()}
        return subprocess.run(command, input=input, stderr=subprocess.PIPE, env=env, **options)

    return run


@pytest.fixture(scope="session")
def compiled(request, otro, tmp_path_factory):
    """The path of a real tokenizer, or of the built-in one, compiled."""

    @functools.cache
    def path_of(name):
        source = ROOT / "src/cli/builtin_tokenizer.json"
        if name != "built-in":
            source = request.getfixturevalue("data") / "tokenizers" / name
        path = tmp_path_factory.mktemp("compiled") / f"{name}.otro"
        otro("compile", "-t", source, "-o", path, check=True)
        return path

    return path_of


def driver_for(isa):
    if isa == "neon" and IS_X86:
        if not (BUILD / "arm64/tests/driver").exists():
            pytest.skip("no AArch64 build: run tools/build_arm64")
        libraries = BUILD / "arm64/root/usr/lib/aarch64-linux-gnu"
        emulator = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
        runtime = next(BUILD.glob("arm64/compiler/lib/gcc/aarch64-*/*"))
        emulator += ["-E", f"LD_LIBRARY_PATH={libraries}:{runtime}"]
        return Driver([*emulator, BUILD / "arm64/tests/driver"], {"OTRO_ISA": isa})
    flag = {"avx512": "avx512_vbmi2", "avx2": "avx2", "neon": "asimd"}[isa]
    if flag not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"this processor has no {isa}")
    return Driver([BUILD / "tests/driver"], {"OTRO_ISA": isa})


@pytest.fixture(params=["avx512", "avx2"] if IS_X86 else ["neon"])
def driver(request):
    """Once for each of this machine's vector paths."""
    return driver_for(request.param)


@pytest.fixture
def any_driver():
    return Driver([BUILD / "tests/driver"])
