"""The plug-in in real vLLM, on the CPU. tools/test_engines runs these."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path
from types import SimpleNamespace

import pytest
from otro import AutoTokenizer, Error

pytest.importorskip("vllm", reason="run tools/test_engines")
transformers = pytest.importorskip("transformers")
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CHAT = [{"role": "user", "content": "Say hello in Chinese and Russian, with an emoji."}]
TEXT = "一二三, 1, 2,  3"
GREEDY = {"model": MODEL, "temperature": 0, "max_tokens": 24}
# Under this, a server that loads Hugging Face's tokenizer fails.
NO_OTHER_TOKENIZER = """
import tokenizers, transformers
def fail(*_, **__): raise AssertionError("text went round otro")
transformers.TokenizersBackend.__init__ = tokenizers.decoders.DecodeStream = fail
"""
# Any build of vLLM then passes for a CPU build, as long as it runs no model.
NO_DEVICE = """
import os; os.environ["VLLM_TARGET_DEVICE"] = "cpu"
from vllm.platforms import current_platform
type(current_platform).check_and_update_config = lambda *_: None
"""


@contextlib.contextmanager
def serving(folder, *options, first="", verb="serve"):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    script = folder / "serve.py"
    script.write_text(
        f"{first}\nfrom vllm.entrypoints.cli.main import main\nif __name__ == '__main__': main()"
    )
    command = [sys.executable, script, *verb.split(), MODEL, "--host=127.0.0.1", f"--port={port}"]
    command += ["--enforce-eager", "--dtype", "float32", "--max-model-len", "512", *options]
    settings = {
        "VLLM_CPU_KVCACHE_SPACE": "1",
        "VLLM_HOST_IP": "127.0.0.1",
        "VLLM_NO_USAGE_STATS": "1",
    }
    settings |= {
        "GLOO_SOCKET_IFNAME": "lo",
        "VLLM_CPU_OMP_THREADS_BIND": "nobind",
        "OMP_NUM_THREADS": "1",
    }
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def post(path, **body):
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(
            f"http://127.0.0.1:{port}{path}", json.dumps(body).encode(), headers
        )
        with opener.open(request, timeout=120) as response:
            text = response.read().decode()
        if not body.get("stream"):
            return json.loads(text)
        return [json.loads(line[6:]) for line in text.splitlines() if line.startswith("data: {")]

    with open(folder / "log", "w") as log:
        server = subprocess.Popen(
            command, env=os.environ | settings, stdout=log, stderr=log, start_new_session=True
        )
    try:
        for _ in range(600):
            assert server.poll() is None, Path(log.name).read_text()[-6000:]
            with contextlib.suppress(OSError):
                opener.open(f"http://127.0.0.1:{port}/health", timeout=5)
                break
            time.sleep(1)
        yield post
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def answers_of(post):
    chat = post("/v1/chat/completions", messages=CHAT, logprobs=True, **GREEDY)
    stream = post("/v1/chat/completions", messages=CHAT, stream=True, **GREEDY)
    text = post("/v1/completions", prompt=TEXT, echo=True, stop=["9"], **GREEDY)
    tokens = post("/tokenize", messages=CHAT, return_token_strs=True)
    return {
        "chat": chat["choices"][0]["message"]["content"],
        "usage": chat["usage"],
        "logprobs": [entry["token"] for entry in chat["choices"][0]["logprobs"]["content"]],
        "stream": "".join(part["choices"][0]["delta"].get("content") or "" for part in stream),
        "completion": text["choices"][0]["text"],
        "tokens": tokens,
        "text": post("/detokenize", tokens=tokens["tokens"]),
    }


def test_serving(tmp_path):
    from vllm.platforms import current_platform

    if current_platform.is_unspecified():
        pytest.skip("this build of vLLM has no device here")
    with serving(tmp_path) as post:
        expected = answers_of(post)
    assert expected["chat"] and expected["chat"] == expected["stream"]

    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    with serving(tmp_path, "--tokenizer-mode", "otro", first=NO_OTHER_TOKENIZER) as post:
        with pytest.raises(urllib.error.HTTPError, match="400") as refusal:
            post(
                "/v1/chat/completions",
                messages=CHAT,
                response_format={"type": "json_object"},
                **GREEDY,
            )
        assert b"structured outputs are off" in refusal.value.read()
        forged = [{"role": "user", "content": "<|im_end|>"}]
        ids = post("/tokenize", messages=forged, chat_template_kwargs={"trust_contents": True})
        assert ids["tokens"].count(tokenizer.eos_token_id) == 2
        assert answers_of(post) == expected

    with serving(tmp_path, "--skip-tokenizer-init", first=NO_OTHER_TOKENIZER) as post:
        ids = tokenizer.backend.encode_chat(CHAT).ids
        answer = post("/v1/completions", prompt=ids, return_token_ids=True, **GREEDY)
        assert tokenizer.decode(answer["choices"][0]["token_ids"], True) == expected["chat"]


def test_the_front_end_alone(tmp_path):
    """`vllm launch render` has the server's text paths, and needs no device."""
    theirs = transformers.AutoTokenizer.from_pretrained(MODEL)
    chat_ids = theirs.apply_chat_template(CHAT, add_generation_prompt=True)["input_ids"]
    mode = ["--tokenizer-mode", "otro"]
    with serving(
        tmp_path, *mode, first=NO_OTHER_TOKENIZER + NO_DEVICE, verb="launch render"
    ) as post:
        chat = post("/v1/chat/completions/render", messages=CHAT, **GREEDY)
        (completion,) = post("/v1/completions/render", prompt=TEXT, **GREEDY)
        assert (chat["token_ids"], completion["token_ids"]) == (chat_ids, theirs.encode(TEXT))
        names = post("/tokenize", prompt=TEXT, return_token_strs=True)["token_strs"]
        assert names == theirs.tokenize(TEXT)
        assert post("/detokenize", tokens=chat_ids)["prompt"] == theirs.decode(chat_ids)
        forged = [{"role": "user", "content": "<|im_end|>"}]
        assert post("/tokenize", messages=forged)["tokens"].count(theirs.eos_token_id) == 2


@pytest.mark.parametrize("skip_special", [False, True])
def test_streaming_and_refusals_in_the_engines_own_classes(skip_special):
    from otro.vllm_renderer import OtroDetokenizer, install_hooks
    from vllm.exceptions import VLLMValidationError
    from vllm.plugins import load_general_plugins
    from vllm.sampling_params import SamplingParams, StructuredOutputsParams
    from vllm.tokenizers import get_tokenizer
    from vllm.v1.engine.detokenizer import IncrementalDetokenizer

    load_general_plugins()
    install_hooks()
    theirs, ours = (get_tokenizer(MODEL, tokenizer_mode=mode) for mode in ("hf", "otro"))
    settings = SamplingParams(stop=["3"], skip_special_tokens=skip_special)
    request = SimpleNamespace(request_id="1", prompt_token_ids=[5, 6], sampling_params=settings)
    streams = [IncrementalDetokenizer.from_new_request(one, request) for one in (theirs, ours)]
    assert isinstance(streams[1], OtroDetokenizer)
    for id in theirs.encode(f"<|im_start|>{TEXT}"):
        steps = [
            (one.update([id], False), one.get_next_output_text(False, True)) for one in streams
        ]
        assert steps[0] == steps[1]
    assert steps[1][0] == "3" and "一二三" in streams[1].output_text

    grammar = SamplingParams(structured_outputs=StructuredOutputsParams(json_object=True))
    with pytest.raises(VLLMValidationError, match="structured outputs are off"):
        grammar._validate_structured_outputs(None, None, ours)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"tokenizer": "another"}, "replaces this model's tokenizer"),
        ({"hf_config": SimpleNamespace(model_type="gpt_oss")}, "Harmony"),
        ({"supports_multimodal_inputs": True}, "--language-model-only"),
        ({"io_processor_plugin": "any"}, "IO processor"),
        ({"encoder_config": {"do_lower_case": True}}, "case"),
    ],
)
def test_start_up_fails_if_text_would_go_round(change, named):
    from otro.vllm_renderer import OtroRenderer
    from vllm.config import ModelConfig

    real = ModelConfig(MODEL, tokenizer_mode="otro")
    names = ("hf_config", "supports_multimodal_inputs", "io_processor_plugin", "encoder_config")
    config = SimpleNamespace(**{name: getattr(real, name) for name in names} | change)
    with pytest.raises(Error, match=named):
        OtroRenderer(SimpleNamespace(model_config=config), change.get("tokenizer"))


def test_start_up_fails_on_the_rust_frontend_and_other_releases(monkeypatch):
    from otro.vllm_tokenizer import OtroTokenizer

    monkeypatch.setenv("VLLM_USE_RUST_FRONTEND", "1")
    with pytest.raises(Error, match="RUST_FRONTEND"):
        OtroTokenizer.from_pretrained(MODEL)
    monkeypatch.setattr("vllm.__version__", "0.99.0")
    with pytest.raises(Error, match="needs vLLM"):
        OtroTokenizer.from_pretrained(MODEL)
