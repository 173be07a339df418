"""Tiny random models of each architecture, and what `transformers` makes of them.

With torch and transformers installed, running this file rewrites data/model_references.npz.
"""

import json
import shutil
import struct
import tempfile
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

ROOT = Path(__file__).resolve().parent.parent
TOKENIZER = ROOT / "src/cli/builtin_tokenizer.json"
REFERENCES = ROOT / "tests/data/model_references.npz"
VOCABULARY = Tokenizer.from_file(str(TOKENIZER)).get_vocab_size()
STEPS = 12
KEPT_LOGITS = 64  # Of each step, in the references.
PROMPT = "".join(f"Room {n} has {n * n % 37} keys, and the café's light is on. " for n in range(6))
PROMPT_TOKENS = len(Tokenizer.from_file(str(TOKENIZER)).encode(PROMPT))

REAL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REAL_PROMPT = "<|im_start|>user\nName the capital of France.<|im_end|>\n<|im_start|>assistant\n"

SIZES = {
    "vocab_size": VOCABULARY,
    "hidden_size": 64,
    "intermediate_size": 88,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 512,
    "pad_token_id": None,
    "eos_token_id": [],
}
LLAMA3_ROPE = {
    "rope_type": "llama3",
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 128,
}
LINEAR_ROPE = {"rope_type": "linear", "factor": 8.0}
GEMMA = SIZES | {"model_type": "gemma3_text", "head_dim": 32, "query_pre_attn_scalar": 48}


def phi3_with_switch_after(tokens, pairs=8):
    factors = {
        "short_factor": [1 + i / 16 for i in range(pairs)],
        "long_factor": [1.5 + i for i in range(pairs)],
    }
    return SIZES | {
        "model_type": "phi3",
        "original_max_position_embeddings": tokens,
        "rope_scaling": {"type": "longrope"} | factors,
    }


CONFIGS = {
    "llama": SIZES | {"model_type": "llama", "rope_theta": 5e4, "rope_scaling": LLAMA3_ROPE},
    "llama-tied": SIZES
    | {"model_type": "llama", "tie_word_embeddings": True, "num_key_value_heads": None},
    "qwen3": SIZES | {"model_type": "qwen3", "head_dim": 32, "rope_theta": 1e6},
    "qwen3-yarn-sliding": SIZES
    | {
        "model_type": "qwen3",
        "use_sliding_window": True,
        "sliding_window": 24,
        "max_window_layers": 1,
        "rope_parameters": {
            "rope_type": "yarn",
            "rope_theta": 1e3,
            "factor": 4.0,
            "original_max_position_embeddings": 128,
        },
    },
    "gemma3": GEMMA
    | {
        "sliding_window": 16,
        "sliding_window_pattern": 2,
        "rope_local_base_freq": 500.0,
        "rope_scaling": LINEAR_ROPE,
    },
    "gemma3-with-vision": {
        "model_type": "gemma3",
        "text_config": GEMMA
        | {
            "sliding_window": PROMPT_TOKENS + 4,
            "layer_types": ["full_attention", "sliding_attention", "sliding_attention"],
            "rope_parameters": {
                "full_attention": LINEAR_ROPE | {"rope_theta": 2e4},
                "sliding_attention": {"rope_type": "default", "rope_theta": 300.0},
            },
        },
        "vision_config": {"hidden_size": 8, "num_attention_heads": 1, "num_hidden_layers": 1},
    },
    "phi3": SIZES | {"model_type": "phi3", "sliding_window": 33, "num_key_value_heads": 4},
    "phi3-long-prompt": phi3_with_switch_after(64),
    "phi3-long-answer": phi3_with_switch_after(PROMPT_TOKENS + 3)
    | {"hidden_size": 128, "partial_rotary_factor": 0.5},
}


def shapes_of(config):
    text = config.get("text_config", config)
    family, hidden, inner = text["model_type"], text["hidden_size"], text["intermediate_size"]
    heads = text["num_attention_heads"]
    head = text.get("head_dim", 128 if family == "qwen3" else hidden // heads)
    queries, keys = heads * head, (text["num_key_value_heads"] or heads) * head
    layer = {"self_attn.o_proj": (hidden, queries), "mlp.down_proj": (hidden, inner)}
    layer |= {"input_layernorm": (hidden,), "post_attention_layernorm": (hidden,)}
    if family == "phi3":
        layer["self_attn.qkv_proj"] = (queries + 2 * keys, hidden)
        layer["mlp.gate_up_proj"] = (2 * inner, hidden)
    else:
        layer |= {f"self_attn.{n}_proj": (queries if n == "q" else keys, hidden) for n in "qkv"}
        layer |= {f"mlp.{n}_proj": (inner, hidden) for n in ("gate", "up")}
    if family in ("qwen3", "gemma3_text"):
        layer |= {f"self_attn.{n}_norm": (head,) for n in "qk"}
    if family == "gemma3_text":
        layer |= {f"{n}_feedforward_layernorm": (hidden,) for n in ("pre", "post")}
    shapes = {"model.embed_tokens": (text["vocab_size"], hidden), "model.norm": (hidden,)}
    for i in range(text["num_hidden_layers"]):
        shapes |= {f"model.layers.{i}.{name}": shape for name, shape in layer.items()}
    if not text.get("tie_word_embeddings", family == "gemma3_text"):
        shapes["lm_head"] = shapes["model.embed_tokens"]
    prefix = "" if text is config else "language_model."
    return {f"{prefix}{name}.weight": shape for name, shape in shapes.items()}


def weights_of(config):
    """Multiples of 1/128 below 2, which every format holds exactly."""
    random = np.random.RandomState(5)
    norm_mean = 0 if "gemma" in config["model_type"] else 1
    weights = {}
    for name, shape in shapes_of(config).items():
        values = random.uniform(-1, 1, shape)
        values = norm_mean + values / 2 if len(shape) == 1 else values * 2 / shape[1] ** 0.5
        weights[name] = (np.round(values * 128) / 128).astype("<f4")
    return weights


def safetensors(weights, kind="BF16"):
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, values in weights.items():
        stored = {"BF16": (values.view("<u4") >> 16).astype("<u2"), "F16": values.astype("<f2")}
        first, data = len(data), data + stored.get(kind, values).tobytes()
        header[name] = {"dtype": kind, "shape": values.shape, "data_offsets": [first, len(data)]}
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def write_config(folder, config):
    folder.mkdir(exist_ok=True)
    shutil.copy(TOKENIZER, folder / "tokenizer.json")
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def write_model(folder, config):
    write_config(folder, config)
    (folder / "model.safetensors").write_bytes(safetensors(weights_of(config)))
    return folder


def ask_transformers(model_name, tokenizer, prompt):
    """The greedy ids and each step's logits. Every step runs the whole text, with no cache."""
    import torch
    import transformers

    model = transformers.AutoModelForCausalLM.from_pretrained(model_name, dtype=torch.float32)
    ids, logits = tokenizer.encode(prompt).ids, []
    for _ in range(STEPS):
        with torch.no_grad():
            logits.append(model(torch.tensor([ids])).logits[0, -1].numpy())
        ids.append(int(logits[-1].argmax()))
    return np.array(ids[-STEPS:]), np.array(logits)


def reference_for(name):
    if name == "real":
        return ask_transformers(REAL_MODEL, Tokenizer.from_pretrained(REAL_MODEL), REAL_PROMPT)
    with tempfile.TemporaryDirectory() as folder:
        write_model(Path(folder), CONFIGS[name])
        return ask_transformers(folder, Tokenizer.from_file(str(TOKENIZER)), PROMPT)


if __name__ == "__main__":
    arrays = {}
    for name in [*CONFIGS, "real"]:
        ids, logits = reference_for(name)
        arrays |= {f"{name} ids": ids, f"{name} logits": logits[:, :KEPT_LOGITS]}
    np.savez(REFERENCES, **arrays)
