"""What the tests of `otro generate` share."""

import json
import os
import shutil

import numpy as np
import pytest
from conftest import BUILD
from tiny_models import CONFIGS, PROMPT, STEPS, write_model

# Of the logits' standard deviation. The GPU computes in bf16.
TOLERANCE = {"cpu": 2e-4, "cuda": 0.25}


def require_device(kind):
    """tools/check_gpu sets OTRO_REQUIRE_GPU, so that it cannot pass by skipping."""
    if kind == "cuda" and "OTRO_REQUIRE_GPU" in os.environ:
        return kind
    if not (BUILD / f"libotro_{kind}.so").exists():
        pytest.skip(f"built without the {kind} device")
    if kind == "cuda" and not (os.path.exists("/dev/nvidiactl") and shutil.which("nvidia-smi")):
        pytest.skip("there is no GPU: the CUDA device was compiled, but is not run")
    return kind


def generate(otro, folder, *options, prompt=PROMPT, device="cpu", **more):
    arguments = ["-m", folder, "--device", require_device(device), *options]
    return otro("generate", *arguments, input=prompt.encode(), **more)


def ids_and_logits(otro, tmp_path, folder, *options, **more):
    path = tmp_path / "logits"
    options = ["--format=json", "--logits", path, "--max-tokens", STEPS, "--timings", *options]
    result = generate(otro, folder, *options, **more)
    assert result.returncode == 0, result.stderr
    steps = json.loads(result.stderr)["output_tokens"]
    return json.loads(result.stdout), np.fromfile(path, "<f4").reshape(steps, -1)


def assert_agree(ours, reference, device):
    """In bf16 a near tie may go the other way, after which the texts have nothing in common."""
    (ids, logits), (wanted_ids, wanted) = ours, reference
    assert list(logits.argmax(axis=1)[: len(ids)]) == ids
    for step, row in enumerate(logits):
        allowed = TOLERANCE[device] * row.std()
        np.testing.assert_allclose(row[: wanted.shape[1]], wanted[step], rtol=0, atol=allowed)
        if row.argmax() != wanted_ids[step]:
            assert device == "cuda" and row.max() - row[wanted_ids[step]] < 2 * allowed
            return


def tiny_model(tmp_path, name="llama", **changes):
    return write_model(tmp_path / name, CONFIGS[name] | changes)


def refusal(result):
    assert (result.returncode, result.stdout, result.stderr.count(b"\n")) == (2, b"", 1)
    return result.stderr.decode()
