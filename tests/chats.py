"""Chats to test with, and plain Jinja on the real contents as their oracle."""

import json
import random
import shutil

from conftest import ROOT
from jinja2.sandbox import ImmutableSandboxedEnvironment

CONTENTS = [
    "Hello",
    "  spaces around \n",
    "\u3000\x1c\xa0odd spaces\u2028\x85",
    "",
    " \n ",
    "def f():\n\n\n    return  12\n",
    "你好，世界！",
    "e\u0301 and \U0001f600 \u2581",
    '<table><td>"quoted"\\\t\x01\x1f\x7f</td>',
    (ROOT / "traces/medical.txt").read_text(),
]
TOOLS = [{"type": "function", "function": {"name": "weather", "description": "Für <a> place"}}]
CALL = {"name": "weather", "arguments": {"place": 'São "P"\n', "days": 3, "at": [1.5, 1e20, None]}}
TOOL_CHAT = [
    {"role": "user", "content": "Is it warm?"},
    {"role": "assistant", "content": "", "tool_calls": [{"type": "function", "function": CALL}]},
    {"role": "tool", "content": '{"celsius": 30}'},
]
TEMPLATE = (
    "{{ bos_token }}{% for m in messages %}{{ m.role }}: {{ m.content | trim }}{{ eos_token }}"
    "{% endfor %}{% if add_generation_prompt %}assistant:{% endif %}"
)


def ordinary_chats(count, contents=CONTENTS):
    chance = random.Random(7)
    for _ in range(count):
        roles = ["system"] * chance.randrange(2) + (["user", "assistant"] * 3)[
            : chance.randint(1, 6)
        ]
        yield [{"role": role, "content": chance.choice(contents)} for role in roles]


def render(template, messages, **variables):
    jinja = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    jinja.filters["tojson"] = lambda x, **options: json.dumps(x, ensure_ascii=False, **options)
    variables.setdefault("add_generation_prompt", True)
    return jinja.from_string(template).render(messages=messages, **variables)


def small_model(folder):
    """The built-in tokenizer, with a chat template."""
    shutil.copy(ROOT / "src/cli/builtin_tokenizer.json", folder / "tokenizer.json")
    config = {"bos_token": {"content": "<|start|>"}, "eos_token": "<|end|>", "pad_token": "<|end|>"}
    config |= {"chat_template": TEMPLATE, "model_max_length": 10**30}
    (folder / "tokenizer_config.json").write_text(json.dumps(config))
    return folder
