"""What a template computes on secrets, recorded as steps for src/chat/splice.cpp to run.

This process never holds a secret. A Step stands in for one, and is no `str`, so that whatever is
not provided for here fails instead of acting on a placeholder.
"""

import re
import secrets
from dataclasses import dataclass, field
from typing import Any, NoReturn

NONCE = secrets.token_hex(12)
# A step's value, or the `if`, `else` or end of output that a secret chooses between.
MARKER = re.compile(f"@{NONCE}(value|if|else|end)([0-9]*)@")


class Refusal(Exception):
    pass


def refuse(what: str) -> NoReturn:
    raise Refusal(f"the chat template {what}, which otro cannot do obliviously")


def marker(kind: str, step: "Step | None" = None) -> str:
    return f"@{NONCE}{kind}{'' if step is None else step.index}@"


class Step:
    """Its value is a text. As a condition, it holds if that text is not empty."""

    def __init__(self, op: str, *inputs: "Step | str", usually: bool = True, **arguments: Any):
        self.inputs: list[Step] = [
            Step("literal", text=given, usually=bool(given)) if isinstance(given, str) else given
            for given in inputs
        ]
        self.description = {"op": op, **arguments}
        self.usually = usually  # Whether it holds on ordinary contents.
        self.index = len(record.steps)
        record.steps.append(self)

    def __repr__(self) -> str:
        refuse("prints a list or mapping that holds a secret")

    def __hash__(self) -> int:
        refuse("uses a secret as a key")


@dataclass
class Record:
    steps: list[Step] = field(default_factory=list)
    guards: list[Step] = field(default_factory=list)  # The secret conditions now in force.
    checks: list[Step] = field(default_factory=list)
    control_tokens: list[str] = field(default_factory=list)

    def start(self, control_tokens: list[str]) -> None:
        self.steps, self.guards, self.checks = [], [], []
        self.control_tokens = control_tokens

    def guarded(self, condition: Step | str = "1") -> Step:
        """Holds if `condition` and all the guards do."""
        result = Step("join", condition, usually=isinstance(condition, str) or condition.usually)
        for guard in self.guards:
            result = Step("choose", guard, result, "", usually=guard.usually and result.usually)
        return result

    def forbid(self, condition: Step | str, message: str) -> None:
        self.checks.append(Step("forbid", self.guarded(condition), text=message))

    def plan(self, output: Step | str) -> list[dict[str, Any]]:
        """The steps that the checks and the output need, with the output last."""
        last = Step("join", output)
        needed = {step.index for step in [*self.checks, last]}
        for step in reversed(self.steps):
            if step.index in needed:
                needed.update(given.index for given in step.inputs)
        places = {index: place for place, index in enumerate(sorted(needed))}
        return [
            step.description | {"inputs": [places[given.index] for given in step.inputs]}
            for step in self.steps
            if step.index in needed
        ]


record = Record()
