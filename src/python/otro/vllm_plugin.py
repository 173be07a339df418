"""vLLM calls this in each of its processes, whatever the tokenizer mode."""


def register() -> None:
    from vllm.renderers.registry import RENDERER_REGISTRY
    from vllm.tokenizers.registry import TokenizerRegistry

    TokenizerRegistry.register("otro", "otro.vllm_tokenizer", "OtroTokenizer")
    RENDERER_REGISTRY.register("otro", "otro.vllm_renderer", "OtroRenderer")
