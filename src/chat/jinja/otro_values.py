"""The stand-ins that a template sees, and what it may do with them."""

from collections.abc import Callable
from typing import Any

from jinja2 import Undefined
from markupsafe import Markup
from otro_steps import MARKER, NONCE, Step, marker, record, refuse

WHITESPACE = "".join(c for c in map(chr, range(0x3001)) if c.isspace())
MAX_PATTERN_BYTES = 128


class Value(Step):
    def __bool__(self) -> bool:
        """Python wants an answer now. It gets the usual one, and other contents are refused."""
        condition = truth(self)
        if isinstance(condition, bool):
            return condition
        record.forbid(
            negation(condition) if condition.usually else condition,
            "the chat template treats these contents in a way that otro cannot follow obliviously",
        )
        return condition.usually

    def __str__(self) -> str:
        refuse("prints something that depends on a secret and is not text")

    def __eq__(self, other: object) -> Any:
        refuse("compares something that depends on a secret and is not text")

    def __ne__(self, other: object) -> Any:
        return negation(self == other)

    def __getitem__(self, index: Any) -> Any:
        refuse("indexes something that depends on a secret and is not text")

    def __iter__(self) -> Any:
        refuse("loops over a secret")

    def __len__(self) -> int:
        refuse("uses the length of a secret")

    __hash__ = Step.__hash__


class Truth(Value):
    """Only whether it holds is known."""


class Number(Value):
    def __str__(self) -> str:
        return marker("value", self)


class Length(Value):
    """Of a text, in characters. It can be compared with a number."""

    def __gt__(self, other: Any) -> Any:
        if not isinstance(other, int):
            refuse("compares the length of a secret with other than a fixed number")
        return other < 0 or Truth("slice", self, number=other, usually=self.usually)

    def __ge__(self, other: Any) -> Any:
        return self > (other - 1 if isinstance(other, int) else other)

    def __lt__(self, other: Any) -> Any:
        return negation(self >= other)

    def __le__(self, other: Any) -> Any:
        return negation(self > other)

    def __eq__(self, other: Any) -> Any:
        return negation(any_of([self < other, self > other]))


class Fields(Value):
    """A text that is split at a separator."""

    def __init__(self, text: "Text", separator: str, limit: int):
        super().__init__("join", text)
        self.text, self.separator, self.limit = text, separator, limit

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, int):
            refuse("slices the parts of a secret")
        return Text("field", self, text=self.separator, number=index, limit=self.limit)

    def __iter__(self) -> Any:
        """Ordinary contents are one part. Others are refused, by Value.__bool__."""
        bool(self.text.search("contains", self.separator))
        return iter([self.text])


class Text(Value):
    METHODS = ("strip", "lstrip", "rstrip", "split", "replace", "startswith", "endswith")

    is_never_empty = False
    is_markup = False  # Jinja would escape what is added to it.
    may_be_undefined = False
    is_inert = False  # To the template, as to the tokenizer, it holds no control token.

    def __str__(self) -> str:
        return marker("value", self)

    def __add__(self, other: object) -> Any:
        return join([added(self), added(other)])

    def __radd__(self, other: object) -> Any:
        return join([added(other), added(self)])

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, str | Text):
            return False
        if isinstance(other, str) and not other:
            return negation(self)
        return other is self or Truth("same", self, other, usually=False)

    __hash__ = Step.__hash__

    def __getitem__(self, index: Any) -> "Text":
        if isinstance(index, int):
            index = slice(index, index + 1 or None)
        if not isinstance(index, slice) or index.step not in (None, 1):
            refuse("slices a secret in steps")
        if not all(isinstance(bound, int | None) for bound in (index.start, index.stop)):
            refuse("slices a secret at other than a fixed place")
        return Text("slice", self, number=index.start, limit=index.stop, usually=self.usually)

    def strip(self, characters: str | None = None, sides: int = 3) -> "Text":
        text = WHITESPACE if characters is None else pattern(characters)
        result = Text("strip", self, text=text, number=sides, usually=self.usually)
        result.is_inert = self.is_inert
        return result

    def lstrip(self, characters: str | None = None) -> "Text":
        return self.strip(characters, 1)

    def rstrip(self, characters: str | None = None) -> "Text":
        return self.strip(characters, 2)

    def split(self, sep: str | None = None, maxsplit: int = -1) -> Fields:
        return Fields(self, pattern(sep), maxsplit)

    def replace(self, old: str, new: str, count: int | None = None) -> "Text":
        if count is not None or (new and len(pattern(new).encode()) > len(pattern(old).encode())):
            refuse("replaces part of a secret by something longer, or a limited number of times")
        return Text("replace", self, new, text=pattern(old), usually=self.usually)

    def startswith(self, prefix: str) -> Any:
        return self.search("starts", prefix)

    def endswith(self, suffix: str) -> Any:
        return self.search("ends", suffix)

    def search(self, op: str, wanted: Any) -> Any:
        if isinstance(wanted, tuple):
            return any_of([self.search(op, one) for one in wanted])
        text = pattern(wanted)
        if self.is_inert and any(token in text for token in record.control_tokens):
            return False
        return Truth(op, self, text=text, usually=False)


def pattern(text: object) -> str:
    if not isinstance(text, str) or not 0 < len(text.encode()) <= MAX_PATTERN_BYTES:
        refuse(f"searches a secret for other than 1 to {MAX_PATTERN_BYTES} bytes of fixed text")
    return text


def added(other: object) -> str | Text:
    if isinstance(other, Markup) or (isinstance(other, Text) and other.is_markup):
        refuse("adds text that is marked safe to a secret")
    if not isinstance(other, str | Text):
        raise TypeError(f"cannot add a {type(other).__name__} to a message's text")
    return other


def join(parts: list[Any]) -> Any:
    parts = [part for part in parts if not isinstance(part, str) or part]
    if all(isinstance(part, str) for part in parts):
        return "".join(parts)
    if len(parts) == 1 and isinstance(parts[0], Text):
        return parts[0]
    text = Text("join", *parts, usually=any(isinstance(p, str) or p.usually for p in parts))
    text.is_never_empty = any(isinstance(p, str | Number) or p.is_never_empty for p in parts)
    return text


def truth(value: Any) -> bool | Value:
    if not isinstance(value, Value):
        return bool(value)
    if isinstance(value, Number):
        refuse("tests a secret number")
    is_sure = isinstance(value, Fields) or (isinstance(value, Text) and value.is_never_empty)
    return is_sure or value


def choose(condition: Step, yes: Any, no: Any) -> Any:
    """Unless both are texts, only the truth of the result is kept."""
    if yes is no or (isinstance(yes, Fields) and isinstance(no, Undefined)):
        return yes
    are_texts = all(isinstance(option, str | Text | Undefined) for option in (yes, no))
    options: list[Any] = [
        option if are_texts and not isinstance(option, Undefined) else truth(option)
        for option in (yes, no)
    ]
    options = ["1" * option if isinstance(option, bool) else option for option in options]
    usual = options[0 if condition.usually else 1]
    usually = bool(usual) if isinstance(usual, str) else usual.usually
    if not are_texts:
        return Truth("choose", condition, *options, usually=usually)
    text = Text("choose", condition, *options, usually=usually)
    text.may_be_undefined = any(
        isinstance(option, Undefined) or (isinstance(option, Text) and option.may_be_undefined)
        for option in (yes, no)
    )
    return text


def branch(test: Any, then: Callable[[Any], Any], otherwise: Callable[[Any], Any]) -> Any:
    """`and`, `or`, `not` and the inline `if`. On a secret test it takes both ways."""
    condition = truth(test)
    if isinstance(condition, bool):
        return then(test) if condition else otherwise(test)
    record.guards.append(condition)
    yes = then(test)
    record.guards[-1] = negation(condition)
    no = otherwise(test)
    record.guards.pop()
    return choose(condition, yes, no)


def negation(value: Any) -> Any:
    condition = truth(value)
    return not condition if isinstance(condition, bool) else choose(condition, False, True)


def any_of(conditions: list[Any]) -> Any:
    result: Any = False
    for condition in map(truth, conditions):
        if condition is True:
            return True
        if condition is not False:
            result = choose(condition, True, result)
    return result


def lift(value: Any) -> Any:
    """Turns a string that Jinja pieced together from markers back into a stand-in."""
    if not isinstance(value, str) or NONCE not in value:
        return value
    literal, *rest = MARKER.split(value)
    levels: list[list[Any]] = [[literal]]
    conditions: list[Step] = []
    for kind, index, literal in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if kind == "value":
            levels[-1].append(record.steps[int(index)])
        elif kind == "end":
            no, yes = join(levels.pop()), join(levels.pop())
            levels[-1].append(choose(conditions.pop(), yes, no))
        else:
            conditions += [record.steps[int(index)]] if kind == "if" else []
            levels.append([])
        levels[-1].append(literal)
    return join(levels[0])
