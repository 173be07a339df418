"""The model graph against `transformers`, on each device."""

import os
import re

import numpy as np
import pytest
import tiny_models
from conftest import BUILD
from generation import (
    assert_agree,
    generate,
    ids_and_logits,
    require_device,
    tiny_model,
)
from tiny_models import CONFIGS, PROMPT, REAL_MODEL, REAL_PROMPT, REFERENCES, STEPS, write_config


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    return require_device(request.param)


def stored(name):
    with np.load(REFERENCES) as arrays:
        return arrays[f"{name} ids"], arrays[f"{name} logits"]


@pytest.mark.parametrize("name", CONFIGS)
def test_logits_and_ids(otro, tmp_path, name, device):
    ours = ids_and_logits(otro, tmp_path, tiny_model(tmp_path, name), device=device)
    assert len(ours[0]) == STEPS
    assert_agree(ours, stored(name), device)


@pytest.mark.parametrize("name", CONFIGS)
def test_all_logits_against_installed_transformers(otro, tmp_path, name, device):
    pytest.importorskip("transformers", reason="no transformers: its stored answers stand in")
    ours = ids_and_logits(otro, tmp_path, tiny_model(tmp_path, name), device=device)
    assert_agree(ours, tiny_models.reference_for(name), device)


@pytest.mark.parametrize("name", ["llama", "gemma3", "phi3", "phi3-long-prompt"])
def test_any_chunk_size_agrees(otro, tmp_path, name, device, full):
    folder = tiny_model(tmp_path, name)
    last = tiny_models.PROMPT_TOKENS
    for size in range(1, last + 2) if full else [1, 2, 17, 64, last - 1]:
        pool = ["--engine=pool", "--first-chunk-tokens", size // 9 + 1]
        for engine in ([], [*pool, "--chunk-layers", size % 4 + 1]):
            options = ["--chunk-tokens", size, *engine]
            ours = ids_and_logits(otro, tmp_path, folder, *options, device=device)
            assert_agree(ours, stored(name), device)


def test_real_model(otro, tmp_path, device):
    env = {name: value for name, value in os.environ.items() if name.startswith("HF_")}
    env = {"HF_HOME": BUILD / "hub", "HF_HUB_OFFLINE": "0"} | env
    if re.search(b"HTTP|download from|offline", otro("info", "-t", REAL_MODEL, env=env).stderr):
        pytest.skip(f"the Hub does not serve {REAL_MODEL} here")
    settings = {"prompt": REAL_PROMPT, "device": device, "env": env}
    assert_agree(ids_and_logits(otro, tmp_path, REAL_MODEL, **settings), stored("real"), device)
    settings["prompt"] = "Name the capital of France."
    answer = generate(otro, REAL_MODEL, "--chat", "--engine=pool", **settings)
    assert answer.stdout == b"The capital of France is Paris.\n"


# The paper's four at full width, so that cuDNN and cuBLAS choose the kernels of real runs.
FULL_WIDTH = {
    "llama": (4096, 14336, 32, 8, 128, {}),
    "qwen3": (4096, 12288, 32, 8, 128, {}),
    "gemma3": (2560, 10240, 8, 4, 256, {"sliding_window": 1024, "query_pre_attn_scalar": 256}),
    "phi3": (3072, 8192, 32, 32, 96, {"sliding_window": 2047}),
}


@pytest.mark.parametrize("name", FULL_WIDTH)
def test_cuda_equals_cpu_at_full_width(otro, tmp_path, name):
    require_device("cuda")
    keys = ["hidden_size", "intermediate_size", "num_attention_heads", "num_key_value_heads"]
    *sizes, more = FULL_WIDTH[name]
    config = CONFIGS[name] | dict(zip([*keys, "head_dim"], sizes, strict=True)) | more
    config |= {"num_hidden_layers": 2, "vocab_size": 32011, "max_position_embeddings": 8192}
    folder = write_config(tmp_path / name, config)
    prompt = PROMPT * (2500 // tiny_models.PROMPT_TOKENS)
    reference = ids_and_logits(otro, tmp_path, folder, "--random-weights", prompt=prompt)
    for chunks in ([], ["--chunk-tokens=1000"], ["--engine=pool"]):
        options = ["--random-weights", *chunks]
        ours = ids_and_logits(otro, tmp_path, folder, *options, prompt=prompt, device="cuda")
        assert_agree(ours, reference, "cuda")
