"""Answers each line of JSON that describes a chat, without its contents, with a plan."""

import functools
import json
import os
import resource
import signal
import sys
from typing import Any

from jinja2 import Template
from otro_environment import Environment
from otro_steps import NONCE, Refusal, record
from otro_values import Number, Text, branch, lift

MAX_SECONDS = 10
MAX_MEMORY = 2 << 30
END_TAG = f"END{NONCE[::-1]}"


@functools.lru_cache(maxsize=16)
def compile_template(source: str) -> Template:
    return Environment().from_string(source)


def template_source(config: dict[str, Any], request: dict[str, Any]) -> str:
    own = config.get("chat_template") or {}
    named = {"default": own} if isinstance(own, str) else {t["name"]: t["template"] for t in own}
    if chosen := request["template"]:
        return str(named.get(chosen, chosen))
    wants_tools = request["variables"].get("tools") is not None and "tool_use" in named
    if not wants_tools and "default" not in named:
        raise Refusal(
            "this tokenizer has no chat template; load it from a folder or Hub name that has one "
            "in tokenizer_config.json or chat_template.jinja"
        )
    return str(named["tool_use" if wants_tools else "default"])


def with_stand_ins(item: Any, is_inert: bool) -> Any:
    if isinstance(item, list):
        return [with_stand_ins(member, is_inert) for member in item]
    if not isinstance(item, dict):
        return item
    if item.keys() == {"$number"}:
        return Number("secret", number=item["$number"])
    if item.keys() == {"$secret"}:
        text = Text("secret", number=item["$secret"])
        text.is_never_empty, text.is_inert = True, is_inert
        return text
    # A template may look for the model's own marks, such as </think>, in what the model wrote.
    is_inert = is_inert and item.get("role") != "assistant"
    return {key: with_stand_ins(member, is_inert) for key, member in item.items()}


def tag_final_message(messages: list[dict[str, Any]]) -> None:
    holder, key = messages[-1], "content"
    if isinstance(holder.get(key), list):
        holder, key = [part for part in holder[key] if "text" in part][-1], "text"
    holder[key] += END_TAG + " "


def up_to_tag(output: Any) -> Any:
    """If the space after the tag was trimmed, so is the message."""
    text = Text("join", output)
    missing = branch(text.search("contains", END_TAG), lambda _: False, lambda _: True)
    record.forbid(missing, "the chat template drops the final message, which is to be continued")
    start = text.split(END_TAG)[0]
    return branch(text.search("contains", END_TAG + " "), lambda _: start, lambda _: start.rstrip())


def plan(config: dict[str, Any], control_tokens: list[str], request: dict[str, Any]) -> Any:
    record.start(control_tokens)
    is_untrusted = not request["trust_contents"]
    if is_untrusted:
        outline = json.dumps(request["messages"], ensure_ascii=False)
        if any(token in outline for token in control_tokens):
            raise Refusal("a role, type or key in the messages holds a control token")
    if not request["messages"]:
        raise Refusal("a chat needs at least one message")
    variables: dict[str, Any] = {"tools": None, "documents": None}
    variables |= {k: v for k, v in config.items() if k.endswith("_token") and isinstance(v, str)}
    variables |= with_stand_ins(request["variables"], is_untrusted)
    variables["messages"] = messages = with_stand_ins(request["messages"], is_untrusted)
    variables["add_generation_prompt"] = request["add_generation_prompt"]
    if request["continue_final_message"]:
        tag_final_message(messages)
    output = lift(compile_template(template_source(config, request)).render(variables))
    return record.plan(up_to_tag(output) if request["continue_final_message"] else output)


def time_out(*_: Any) -> None:
    raise Refusal(f"the chat template ran for over {MAX_SECONDS} seconds")


def serve(config: dict[str, Any], control_tokens: list[str]) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    signal.signal(signal.SIGALRM, time_out)
    for line in sys.stdin.buffer:
        signal.alarm(MAX_SECONDS)
        try:
            answer = {"steps": plan(config, control_tokens, json.loads(line))}
        except Refusal as refusal:
            answer = {"error": str(refusal)}
        except Exception as error:
            answer = {"error": f"the chat template failed: {type(error).__name__}: {error}"}
        signal.alarm(0)
        print(json.dumps(answer), flush=True)
    os._exit(0)
