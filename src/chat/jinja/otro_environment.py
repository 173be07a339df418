"""Jinja as `transformers` sets it up, with each way to a secret either provided for or refused."""

import functools
import json
from collections.abc import Callable
from datetime import datetime
from typing import Any

from jinja2 import nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment
from otro_compiler import Compiler, Runtime
from otro_steps import MARKER, Refusal, record, refuse
from otro_values import Length, Number, Text, Value, branch, lift

TYPE_TESTS = {"defined", "undefined", "none", "string", "mapping", "iterable", "sequence"}
TYPE_TESTS |= {"number", "boolean", "true", "false", "callable"}


def to_json(value: Any, ensure_ascii: bool = False, indent: Any = None, **options: Any) -> str:
    numbers = []

    def escaped(secret: Any) -> str:
        if isinstance(secret, Number):
            numbers.append(str(secret))
            return numbers[-1]
        if not isinstance(secret, Text):
            raise TypeError(f"cannot write a {type(secret).__name__} as JSON")
        if ensure_ascii:
            refuse("uses tojson with ensure_ascii on a secret")
        return str(Text("escape", secret))

    def lifted(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: lifted(member) for key, member in item.items()}
        return list(map(lifted, item)) if isinstance(item, list | tuple) else lift(item)

    options |= {"ensure_ascii": ensure_ascii, "indent": indent, "default": escaped}
    text = json.dumps(lifted(value), **options)
    for number in numbers:
        text = text.replace(f'"{number}"', number)
    return text


def default(text: Text, default_value: Any = "", boolean: bool = False) -> Any:
    if text.may_be_undefined:
        refuse("asks whether a secret left a variable undefined")
    return branch(text, lambda _: text, lambda _: default_value) if boolean else text


def safe(text: Text) -> Text:
    marked = Text("join", text, usually=text.usually)
    marked.is_markup = True
    return marked


TEXT_FILTERS: dict[str, Callable[..., Any]] = {
    "trim": lambda text, chars=None: text.strip(chars),
    "string": lambda text: text,
    "safe": safe,
    "replace": Text.replace,
    "length": lambda text: Length("join", text, usually=text.usually),
    "default": default,
    "tojson": to_json,
}
TEXT_FILTERS |= {"d": default, "count": TEXT_FILTERS["length"]}


def guard_filter(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    context_count = int(hasattr(function, "jinja_pass_arg"))

    @functools.wraps(function)
    def guarded(*given: Any, **options: Any) -> Any:
        value, *rest = map(lift, given[context_count:])
        if isinstance(value, Text) and name in TEXT_FILTERS:
            return lift(TEXT_FILTERS[name](value, *rest, **options))
        if isinstance(value, Number) and name in ("string", "tojson"):
            return lift(str(value))
        has_secret = any(isinstance(part, Value) for part in [*rest, *options.values()])
        if isinstance(value, Value) or (has_secret and name not in ("default", "d")):
            refuse(f"applies the filter '{name}' to a secret")
        return lift(function(*given, **options))

    return guarded


def guard_test(name: str, function: Any) -> Callable[..., Any]:
    @functools.wraps(function)
    def guarded(*given: Any, **options: Any) -> Any:
        value, *rest = map(lift, given)
        if name in TYPE_TESTS and isinstance(value, Number):
            return function(2)
        if name in TYPE_TESTS and isinstance(value, Text) and not value.may_be_undefined:
            return function("text")
        if any(isinstance(part, Value) for part in [value, *rest]):
            refuse(f"applies the test '{name}' to a secret")
        return function(*given, **options)

    return guarded


def raise_exception(message: Any) -> str:
    text = "the chat template says: " + MARKER.sub("...", str(message))
    if not record.guards:
        raise Refusal(text)
    record.forbid("1", text)
    return ""


class Generation(Extension):
    """Marks the assistant's turns for training. It changes nothing in the text."""

    tags = {"generation"}

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        return nodes.Scope(body, lineno=line)


class Environment(ImmutableSandboxedEnvironment):
    code_generator_class = Compiler
    intercepted_binops = frozenset("%")
    runtime = Runtime

    def __init__(self) -> None:
        super().__init__(
            trim_blocks=True, lstrip_blocks=True, extensions=[Generation, loopcontrols]
        )
        self.filters["tojson"] = to_json
        self.filters = {name: guard_filter(name, f) for name, f in self.filters.items()}
        self.tests = {name: guard_test(name, f) for name, f in self.tests.items()}
        self.globals["raise_exception"] = raise_exception
        self.globals["strftime_now"] = lambda form: datetime.now().strftime(form)

    def getattr(self, obj: Any, attribute: str) -> Any:
        obj = lift(obj)
        if not isinstance(obj, Value):
            return super().getattr(obj, attribute)
        if isinstance(obj, Text) and attribute in Text.METHODS:
            return getattr(obj, attribute)
        if isinstance(obj, Text) and not hasattr(str, attribute):
            return self.undefined(obj="", name=attribute)
        refuse(f"uses .{attribute} of a secret")

    def getitem(self, obj: Any, argument: Any) -> Any:
        obj = lift(obj)
        if isinstance(obj, Value) and isinstance(argument, str):
            return self.getattr(obj, argument)
        return super().getitem(obj, argument)

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        result = super().call_binop(context, operator, left, right)
        parts = right.values() if isinstance(right, dict) else right
        parts = parts if isinstance(right, dict | tuple) else [right]
        if any(isinstance(part, Value) for part in parts) and "%" in left.replace("%s", ""):
            refuse("formats a secret with other than %s")
        return lift(result)
