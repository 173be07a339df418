"""`otro generate` as a command: its output, its refusals, and what it shows the host."""

import functools
import hashlib
import http.server
import json
import os
import shutil
import struct
import subprocess
import threading

import numpy as np
import pytest
from conftest import BUILD, PAPER_TOKENIZERS, ROOT
from generation import generate, ids_and_logits, refusal, require_device, tiny_model
from test_oblivious import LEAK_FOUND, MEMCHECK
from tiny_models import (
    CONFIGS,
    PROMPT,
    PROMPT_TOKENS,
    STEPS,
    TOKENIZER,
    VOCABULARY,
    safetensors,
    weights_of,
    write_config,
)
from tokenizers import Tokenizer

LLAMA = CONFIGS["llama"]


def ids_of(otro, folder, *options, **more):
    result = generate(otro, folder, "--format=json", "--max-tokens", STEPS, *options, **more)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture(scope="module")
def expected(otro, tmp_path_factory):
    return ids_of(otro, tiny_model(tmp_path_factory.mktemp("model")))


@pytest.mark.parametrize("engine", ["scan", "pool", "sqrt", "path", "plain"])
def test_text_whole_and_streamed(otro, tmp_path, engine):
    folder, options = tiny_model(tmp_path, "phi3"), ["--engine", engine, "--max-tokens=200"]
    ids = json.loads(generate(otro, folder, "--format=json", *options).stdout)
    text = (Tokenizer.from_file(str(TOKENIZER)).decode(ids) + "\n").encode()
    assert generate(otro, folder, *options).stdout == text
    assert generate(otro, folder, "--stream", *options).stdout == text
    frames = generate(otro, folder, "--stream", "--frames", *options).stdout
    decode = ["decode", "--skip-special", "--stream", "--frames"]
    assert frames == otro(*decode, input=json.dumps(ids).encode()).stdout


@pytest.mark.parametrize("engine", [[], ["--engine=pool", "--first-chunk-tokens=7"]])
def test_chat(otro, tmp_path, engine):
    folder = tiny_model(tmp_path)
    template = "user: {{ messages[0].content | trim }}{% if add_generation_prompt %} me:{% endif %}"
    (folder / "tokenizer_config.json").write_text(json.dumps({"chat_template": template}))
    by_hand = ids_of(otro, folder, "--no-special", prompt=f"user: {PROMPT.strip()} me:")
    assert ids_of(otro, folder, "--chat", *engine) == by_hand


def test_stops_at_any_end_token(otro, tmp_path, expected):
    folder = tiny_model(tmp_path, eos_token_id=expected[5])
    assert ids_of(otro, folder) == expected[:5]
    for stops, count in ([[expected[7], expected[2]], 2], [expected[0], 0]):
        (folder / "generation_config.json").write_text(json.dumps({"eos_token_id": stops}))
        assert ids_of(otro, folder) == expected[:count]
    assert generate(otro, folder).stdout == b"\n"


def test_context_limit(otro, tmp_path, expected):
    for context, count in ((PROMPT_TOKENS, 1), (PROMPT_TOKENS + 3, 4)):
        folder = tiny_model(tmp_path, max_position_embeddings=context)
        result = generate(otro, folder, "--format=json")
        assert json.loads(result.stdout) == expected[:count] and b"context" in result.stderr
    folder = write_config(tmp_path / "none", LLAMA | {"max_position_embeddings": PROMPT_TOKENS - 1})
    assert f"too long: it has {PROMPT_TOKENS} tokens" in refusal(generate(otro, folder))


def write_shards(folder, kinds):
    weights, index = weights_of(LLAMA), {}
    for i, kind in enumerate(kinds):
        names = list(weights)[i :: len(kinds)]
        (folder / f"part-{i}.safetensors").write_bytes(
            safetensors({name: weights[name] for name in names}, kind)
        )
        index |= dict.fromkeys(names, f"part-{i}.safetensors")
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": index}))
    return folder


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_shards_in_every_format(otro, tmp_path, device):
    folder = write_shards(write_config(tmp_path / "shards", LLAMA), ["BF16", "F16", "F32"])
    _, logits = ids_and_logits(otro, tmp_path, folder, device=device)
    _, whole = ids_and_logits(otro, tmp_path, tiny_model(tmp_path), device=device)
    np.testing.assert_allclose(logits, whole, atol=1e-4)


class FolderHub(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self.path)
        path = self.server.folder / self.path.split("/")[-1]
        body = path.read_bytes() if path.exists() else b""
        self.send_response(200 if body else 404)
        self.send_header("X-Repo-Commit", "c0" * 20)
        if body:
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
        else:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def test_hub_name_is_fetched_once(otro, tmp_path, expected):
    require_device("cpu")
    with http.server.HTTPServer(("127.0.0.1", 0), FolderHub) as server:
        server.seen = []
        server.folder = write_shards(write_config(tmp_path / "served", LLAMA), ["BF16"] * 2)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        env = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "no_proxy": "127.0.0.1"}
        env |= {"HF_HOME": tmp_path, "HF_HUB_OFFLINE": "0"}
        for options in ([], [], ["--offline"]):
            assert ids_of(otro, "team/tiny", *options, env=env) == expected
        server.shutdown()
    assert len(server.seen) == len(set(server.seen))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"model_type": "gpt2"}, 'architecture "gpt2" is not supported'),
        ({"architectures": ["LlamaForSequenceClassification"]}, "SequenceClassification"),
        ({"quantization_config": {"quant_method": "awq"}}, 'quantised weights ("awq")'),
        ({"attention_bias": True}, '"attention_bias" is not supported'),
        ({"rope_scaling": {"type": "dynamic", "factor": 2}}, 'RoPE scaling "dynamic"'),
        ({"hidden_act": "relu"}, 'activation "relu"'),
        ({"hidden_size": None}, 'has no "hidden_size"'),
        ({"num_attention_heads": 0}, '"num_attention_heads" must be from 1'),
        ({"num_key_value_heads": 3}, "do not divide"),
        ({"head_dim": 8}, "rotates 8 numbers"),
        ({"vocab_size": 1 << 24, "hidden_size": 1 << 18, "head_dim": 16}, "device memory"),
        ({}, "neither model.safetensors nor"),
    ],
)
def test_refused_from_the_config_alone(otro, tmp_path, changes, cause):
    assert cause in refusal(generate(otro, write_config(tmp_path, LLAMA | changes)))


def test_refused_weights(otro, tmp_path):
    weights = weights_of(LLAMA)
    whole, norm = safetensors(weights), "model.norm.weight"
    cases = {
        "cut short": whole[:-1],
        "not a safetensors file": whole[:5],
        "git lfs pull": b"version https://git-lfs.github.com/spec/v1\n",
        "not valid JSON": struct.pack("<Q", 1) + b"{",
        "no quantised weights": safetensors(weights, "I32"),
        "have no norm.weight": safetensors({k: v for k, v in weights.items() if k != norm}),
        "config.json needs 64": safetensors(weights | {norm: weights[norm][:8]}),
        "logits are not numbers": safetensors(weights | {norm: weights[norm] * np.nan}),
    }
    folder = write_config(tmp_path, LLAMA)
    for cause, content in cases.items():
        (folder / "model.safetensors").write_bytes(content)
        assert cause in refusal(generate(otro, folder))
    (folder / "model.safetensors").unlink()
    index = {"weight_map": {norm: "../outside"}}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    assert "not the name of a model's file" in refusal(generate(otro, folder))


@pytest.mark.parametrize("name", ["config.json", "model.safetensors"])
def test_damaged_files_never_crash(otro, tmp_path, name, full):
    folder = tiny_model(tmp_path, "phi3-long-prompt")
    clean, random = (folder / name).read_bytes(), np.random.RandomState(1)
    text_size = len(clean) if name == "config.json" else struct.unpack_from("<Q", clean)[0]
    digits = [i for i in range(text_size) if clean[i] in b"0123456789"]
    for _ in range(1000 if full else 25):
        at = random.choice(digits) if random.rand() < 0.7 else random.randint(text_size)
        damage = random.choice([b"0", b"1", b"9", b"-", b"e", b".", b'"', b"["])
        (folder / name).write_bytes(clean[:at] + damage + clean[at + 1 :])
        assert generate(otro, folder, "--max-tokens=2").returncode in (0, 2)


def test_prompts_as_they_are_saved(otro, tmp_path, expected):
    folder = tiny_model(tmp_path)
    assert ids_of(otro, folder, prompt="\ufeff" + PROMPT) == expected
    assert ids_of(otro, folder, env={"OTRO_TOKENIZER": "/another/model"}) == expected
    assert "no tokens" in refusal(generate(otro, folder, "--no-special", prompt=""))
    (tmp_path / "bad").write_bytes(b"\xef\xbb\xbfsecret\xff")
    message = refusal(generate(otro, folder, tmp_path / "bad"))
    assert "at byte 9" in message and "secret" not in message.replace(str(tmp_path), "")


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_token_that_the_model_lacks(otro, tmp_path, device):
    folder = write_config(tmp_path, LLAMA | {"vocab_size": VOCABULARY // 8})
    assert "model lacks" in refusal(generate(otro, folder, "--random-weights", device=device))


def test_the_cpu_is_never_a_fallback(otro, tmp_path):
    result = otro("generate", "-m", tiny_model(tmp_path), env={"CUDA_VISIBLE_DEVICES": ""})
    assert "--device cpu" in refusal(result)


def test_cuda_is_compiled_where_it_can_be(otro, tmp_path):
    if "CI" not in os.environ or not shutil.which("nvcc"):
        pytest.skip("only CI, where it has nvcc, must build the CUDA device")
    result = otro("generate", "-m", tiny_model(tmp_path), env={"CUDA_VISIBLE_DEVICES": ""})
    assert "no usable GPU" in refusal(result)


def test_other_commands_load_no_device_library(tmp_path):
    run = functools.partial(subprocess.run, input=b"Hi", capture_output=True, check=True)
    loaded = run([shutil.copy(BUILD / "otro", tmp_path), "encode"], env={"LD_DEBUG": "libs"}).stderr
    assert b"libc.so" in loaded
    assert not any(name in loaded for name in (b"blas", b"libcud", b"libotro"))


def under_memcheck(otro, tokenizer, *options):
    arguments = ["generate", "-t", tokenizer, "--simulate-prefill=1e9", "--max-tokens=3", *options]
    return otro(*arguments, "--chunk-tokens=32", ROOT / "traces/mixed.txt", under=MEMCHECK)


@pytest.mark.parametrize(
    "options", [[], ["--stream", "--frames"], ["--format=json"], ["--engine=pool"]]
)
def test_the_hosts_side_is_clean(otro, compiled, options):
    """All but the device's own calls: it is simulated, and the ids it gives count as secret."""
    result = under_memcheck(otro, compiled("built-in"), *options)
    assert result.returncode == 0 and result.stdout, result.stderr


def test_memcheck_follows_generated_ids(otro, compiled):
    result = under_memcheck(otro, compiled("built-in"), "--engine=plain")
    assert result.returncode == LEAK_FOUND and b"Answer::push" in result.stderr


@pytest.mark.parametrize("name", PAPER_TOKENIZERS)
def test_chunked_pool_gives_the_model_the_same_prompt(otro, tmp_path, compiled, name):
    folder = write_config(
        tmp_path, LLAMA | {"vocab_size": 262208, "hidden_size": 16, "head_dim": 16}
    )
    prompt = (ROOT / "traces/mixed.txt").read_text()[:200] + "a> </b one two end.\nNext"
    options = ["-t", compiled(name), "--random-weights", "--max-tokens=1", "--logits"]
    for file, engine in (("a", []), ("b", ["--engine=pool", "--first-chunk-tokens=3"])):
        generate(otro, folder, *options, tmp_path / file, *engine, prompt=prompt, check=True)
    np.testing.assert_allclose(*(np.fromfile(tmp_path / file, "<f4") for file in "ab"), atol=1e-4)
