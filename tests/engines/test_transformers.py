"""AutoTokenizer beside the real `transformers`. tools/test_engines runs these."""

import pytest
from chats import CONTENTS, TOOL_CHAT, TOOLS, ordinary_chats
from conftest import REAL_TOKENIZERS
from otro import AutoTokenizer

transformers = pytest.importorskip("transformers", reason="run tools/test_engines")
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def both(source):
    return AutoTokenizer.from_pretrained(source), transformers.AutoTokenizer.from_pretrained(source)


@pytest.mark.parametrize("name", [*REAL_TOKENIZERS, MODEL, "openai-community/gpt2"])
def test_same_answers(request, name):
    is_local = name in REAL_TOKENIZERS
    ours, theirs = both(request.getfixturevalue("data") / "tokenizers" / name if is_local else name)
    for key in ("bos_token", "eos_token_id", "pad_token_id", "vocab_size", "padding_side"):
        assert getattr(ours, key) == getattr(theirs, key), key
    assert len(ours) == len(theirs) and ours.get_vocab() == theirs.get_vocab()
    assert theirs.eos_token_id in ours.all_special_ids
    assert set(ours.all_special_ids) <= set(theirs.all_special_ids)
    ours.pad_token = theirs.pad_token = theirs.eos_token
    for options in (
        {},
        {"add_special_tokens": False, "padding": True, "pad_to_multiple_of": 8},
        {"truncation": True, "max_length": 6, "padding": "max_length"},
    ):
        assert dict(ours(CONTENTS, **options)) == dict(theirs(CONTENTS, **options))
    batch = theirs(CONTENTS, padding=True, return_tensors="pt").input_ids
    for skip in (False, True):
        assert ours.batch_decode(batch, skip) == theirs.batch_decode(batch, skip)
        assert ours.decode(batch[0], skip) == theirs.decode(batch[0], skip)
    assert ours.tokenize(CONTENTS[5]) == theirs.tokenize(CONTENTS[5])
    if not theirs.chat_template:
        return

    chats = list(ordinary_chats(200))
    for chat in chats:
        expected = theirs.apply_chat_template(chat, add_generation_prompt=True)["input_ids"]
        assert ours.backend.encode_chat(chat).ids == expected
    for options in ({"tokenize": False}, {"padding": True}, {"continue_final_message": True}):
        answers = [one.apply_chat_template(chats[:40], **options) for one in (ours, theirs)]
        assert answers[0] == answers[1]
    if name == "qwen3":
        answers = [one.apply_chat_template(TOOL_CHAT, TOOLS) for one in (ours, theirs)]
        assert answers[0] == answers[1]


def test_a_model_generates_the_same_text(capsys):
    model = transformers.AutoModelForCausalLM.from_pretrained(MODEL, dtype="float32")
    chat = [{"role": "user", "content": "Name the capital of France, and count to  3."}]
    texts = []
    for tokenizer in both(MODEL):
        inputs = tokenizer.apply_chat_template(
            chat, add_generation_prompt=True, return_tensors="pt"
        )
        streamer = transformers.TextStreamer(tokenizer, skip_prompt=True)
        options = {"max_new_tokens": 20, "do_sample": False}
        ids = model.generate(**inputs.to(model.device), **options, streamer=streamer)
        pipeline = transformers.pipeline("text-generation", model=model, tokenizer=tokenizer)
        answers = [pipeline(given, **options) for given in ("Once upon a time", chat)]
        texts.append((tokenizer.batch_decode(ids), capsys.readouterr().out, answers))
    assert texts[0] == texts[1] and "Paris" in texts[0][1]


def test_the_calls_of_nano_vllm(data):
    results = []
    for kind in (AutoTokenizer, transformers.AutoTokenizer):
        tokenizer = kind.from_pretrained(str(data / "tokenizers/qwen3"), use_fast=True)
        chat = [{"role": "user", "content": "list all prime numbers within 100"}]
        prompt = tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
        ids = tokenizer.encode(prompt)
        results.append((tokenizer.eos_token_id, ids, tokenizer.decode(ids)))
    assert results[0] == results[1]
