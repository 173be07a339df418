"""The tokenizer of `--tokenizer-mode otro`.

It is no subclass of Hugging Face's, whose own tables vLLM would use for streaming.
"""

import functools
from collections.abc import Sequence
from typing import Any

import vllm
from vllm import envs

from otro._core import Error
from otro.adapter import AutoTokenizer, Token

# Another release may send text down a path that this plug-in does not cover.
CHECKED_RELEASES = ("0.32", "0.36")


class OtroTokenizer(AutoTokenizer):
    @classmethod
    def from_pretrained(cls, name_or_path: Any, **options: Any) -> "OtroTokenizer":
        if ".".join(vllm.__version__.split(".")[:2]) not in CHECKED_RELEASES:
            wanted = " or ".join(CHECKED_RELEASES)
            raise Error(f"otro's plug-in needs vLLM {wanted}, not {vllm.__version__}")
        if envs.VLLM_USE_RUST_FRONTEND:
            raise Error("VLLM_USE_RUST_FRONTEND has a tokenizer of its own, which is not otro")
        # otro uses the standard cache, and finds its token as huggingface_hub does.
        kept = {name: options[name] for name in ("revision", "truncation_side") if name in options}
        return super().from_pretrained(name_or_path, **kept)

    @functools.cached_property
    def max_token_id(self) -> int:
        return max(self.vocab.values())

    @functools.cached_property
    def max_chars_per_token(self) -> int:
        return max(map(len, self.vocab))

    def __call__(self, text: Any, *arguments: Any, **options: Any) -> Any:
        options.setdefault("return_attention_mask", False)
        return super().__call__(text, *arguments, **options)

    def convert_tokens_to_string(self, tokens: Sequence[str]) -> str:
        if not all(isinstance(token, Token) or not token for token in tokens):
            raise Error("otro does not look tokens up by name, which would show them to the host")
        return super().convert_tokens_to_string(tokens)
