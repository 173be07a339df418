"""The renderer of `--tokenizer-mode otro`, and the two hooks that vLLM has no registry for."""

import functools
from typing import Any

from vllm.exceptions import VLLMValidationError
from vllm.renderers.base import BaseRenderer
from vllm.renderers.chat_utils import parse_chat_messages
from vllm.renderers.hf import ChatTemplateResolutionError
from vllm.sampling_params import SamplingParams
from vllm.utils.async_utils import make_async
from vllm.v1.engine.detokenizer import BaseIncrementalDetokenizer, IncrementalDetokenizer

from otro._core import DecodeStream, Error
from otro.vllm_tokenizer import OtroTokenizer

# A client's chat_template_kwargs must not reach these arguments.
RESERVED = {"trust_contents", "tokenize", "return_dict", "messages"}


class OtroDetokenizer(BaseIncrementalDetokenizer):
    def __init__(self, tokenizer: OtroTokenizer, request: Any):
        super().__init__(request)
        self.backend = tokenizer.backend
        skip_special = request.sampling_params.skip_special_tokens
        self.stream = DecodeStream(request.prompt_token_ids, skip_special)

    def decode_next(self, next_token_id: int) -> str:
        return self.stream.step(self.backend, next_token_id) or ""


@functools.cache
def install_hooks() -> None:
    usual_detokenizer = IncrementalDetokenizer.from_new_request
    usual_validation = SamplingParams._validate_structured_outputs

    def detokenizer(tokenizer: Any, request: Any) -> Any:
        is_ours = isinstance(tokenizer, OtroTokenizer)
        return (OtroDetokenizer if is_ours else usual_detokenizer)(tokenizer, request)

    def validate(params: Any, model_config: Any, outputs_config: Any, tokenizer: Any) -> None:
        if isinstance(tokenizer, OtroTokenizer) and params.structured_outputs is not None:
            raise VLLMValidationError(
                "structured outputs are off with --tokenizer-mode otro, because a grammar looks "
                "each token up in tables of its own"
            )
        usual_validation(params, model_config, outputs_config, tokenizer)

    IncrementalDetokenizer.from_new_request = staticmethod(detokenizer)
    SamplingParams._validate_structured_outputs = validate


def way_round(model_config: Any, tokenizer: Any) -> str | None:
    """How text would reach another tokenizer, or code that reads it in the open."""
    if tokenizer is not None and not isinstance(tokenizer, OtroTokenizer):
        return f"vLLM replaces this model's tokenizer by {type(tokenizer).__name__}"
    if model_config.hf_config.model_type == "gpt_oss":
        return "vLLM encodes this model's chats with Harmony"
    if model_config.supports_multimodal_inputs:
        return "a multimodal processor would read the prompt; add --language-model-only"
    if model_config.io_processor_plugin:
        return "an IO processor plug-in would read the prompt"
    if (model_config.encoder_config or {}).get("do_lower_case"):
        return "vLLM would lower the prompt's case by table look-ups"
    return None


class OtroRenderer(BaseRenderer):
    def __init__(self, config: Any, tokenizer: Any):
        if reason := way_round(config.model_config, tokenizer):
            raise Error(f"with --tokenizer-mode otro no text may go round otro, but {reason}")
        install_hooks()
        super().__init__(config, tokenizer)
        self._render_async = make_async(self.render_messages, executor=self._executor)

    def render_messages(self, messages: list[Any], params: Any) -> tuple[Any, Any]:
        tokenizer = self.get_tokenizer()
        if not (params.chat_template or tokenizer.chat_template):
            raise ChatTemplateResolutionError("this model has no chat template")
        wants_parts = params.chat_template_content_format == "openai"
        conversation, other_data, _ = parse_chat_messages(
            messages, self.model_config, content_format="openai" if wants_parts else "string"
        )
        if other_data:
            raise VLLMValidationError("with --tokenizer-mode otro, a chat holds only text")
        given = params.get_apply_chat_template_kwargs()
        variables = {name: value for name, value in given.items() if name not in RESERVED}
        try:
            ids = tokenizer.backend.encode_chat(conversation, **variables).ids
        except (Error, TypeError) as error:
            raise VLLMValidationError(str(error)) from None
        return conversation, {"prompt_token_ids": ids}

    async def render_messages_async(self, messages: list[Any], params: Any) -> Any:
        return await self._render_async(messages, params)
