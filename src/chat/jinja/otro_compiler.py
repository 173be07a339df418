"""Makes Jinja's generated code take both ways wherever a secret would choose one."""

import operator
from typing import Any

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from otro_steps import marker, record, refuse
from otro_values import Text, Value, any_of, branch, choose, lift, negation, truth

# These can give a string with markers in it.
LIFTED = (nodes.Name, nodes.Getattr, nodes.Getitem, nodes.Call, nodes.Filter, nodes.Concat)
# An `if` that holds one of these cannot run both ways, and falls back on Value.__bool__.
ONE_WAY: Any = (nodes.Break, nodes.Continue, nodes.NSRef, nodes.AssignBlock, nodes.Macro)


class Fork:
    """One run of an `if` statement. Its methods give the markers to write around each part."""

    def __init__(self, test: Any):
        self.condition = truth(test)

    def enter(self) -> str:
        if isinstance(self.condition, bool):
            return ""
        record.guards.append(self.condition)
        return marker("if", self.condition)

    def switch(self) -> str:
        if isinstance(self.condition, bool):
            return ""
        record.guards[-1] = negation(self.condition)
        return marker("else")

    def leave(self) -> str:
        if isinstance(self.condition, bool):
            return ""
        record.guards.pop()
        return marker("end")


class Runtime:
    """What the generated code calls."""

    fork = Fork
    branch = staticmethod(branch)
    lift = staticmethod(lift)

    @staticmethod
    def assign(new: Any, old: Any) -> Any:
        return choose(record.guarded(), new, old) if record.guards else new

    @staticmethod
    def require_no_guard() -> None:
        if record.guards:
            refuse("changes a namespace or several variables, depending on a secret")

    @staticmethod
    def compare(op: str, left: Any, right: Any) -> Any:
        if op == "notin":
            return negation(Runtime.compare("in", left, right))
        if op != "in":
            return getattr(operator, op.replace("teq", "e"))(left, right)
        if isinstance(right, Text):
            return right.search("contains", left)
        if isinstance(left, Value) and isinstance(right, list | tuple):
            return any_of([left == item for item in right])
        return left in right


class Compiler(CodeGenerator):
    def call(self, name: str, frame: Frame, *arguments: str | nodes.Node) -> None:
        self.write(f"environment.runtime.{name}(")
        for argument in arguments:
            if isinstance(argument, str):
                self.write(argument)
            else:
                self.visit(argument, frame)
        self.write(")")

    def visit(self, node: nodes.Node, *arguments: Any, **options: Any) -> None:
        is_lifted = isinstance(node, LIFTED) and getattr(node, "ctx", "load") == "load"
        if is_lifted:
            self.write("environment.runtime.lift(")
        super().visit(node, *arguments, **options)
        if is_lifted:
            self.write(")")

    def start_write(self, frame: Frame, node: nodes.Node | None = None) -> None:
        """Jinja writes a filter block's result as it is, but a stand-in must become its marker."""
        super().start_write(frame, node)
        self.write("str(")

    def end_write(self, frame: Frame) -> None:
        self.write(")")
        super().end_write(frame)

    def visit_And(self, node: nodes.BinExpr, frame: Frame) -> None:
        self.call("branch", frame, node.left, ", lambda _: ", node.right, ", lambda test: test")

    def visit_Or(self, node: nodes.BinExpr, frame: Frame) -> None:
        self.call("branch", frame, node.left, ", lambda test: test, lambda _: ", node.right)

    def visit_Not(self, node: nodes.UnaryExpr, frame: Frame) -> None:
        self.call("branch", frame, node.node, ", lambda _: False, lambda _: True")

    def visit_CondExpr(self, node: nodes.CondExpr, frame: Frame) -> None:
        ways = (", lambda _: ", node.expr1, ", lambda _: ", node.expr2 or "undefined()")
        self.call("branch", frame.soft(), node.test, *ways)

    def visit_Compare(self, node: nodes.Compare, frame: Frame) -> None:
        first, *chained = node.ops
        if chained:
            return super().visit_Compare(node, frame)
        self.call("compare", frame, f"{first.op!r}, ", node.expr, ", ", first.expr)

    def visit_Assign(self, node: nodes.Assign, frame: Frame) -> None:
        if not isinstance(node.target, nodes.Name):
            self.writeline("environment.runtime.require_no_guard()")
            return super().visit_Assign(node, frame)
        old = nodes.Name(node.target.name, "load")
        self.push_assign_tracking()
        self.newline(node)
        self.visit(node.target, frame)
        self.write(" = ")
        self.call("assign", frame, node.node, ", ", old)
        self.pop_assign_tracking(frame)

    def visit_If(self, node: nodes.If, frame: Frame) -> None:
        otherwise = node.else_
        if node.elif_:
            first, *rest = node.elif_
            otherwise = [nodes.If(first.test, first.body, rest, otherwise, lineno=first.lineno)]
        if any(part.find(ONE_WAY) or isinstance(part, ONE_WAY) for part in node.body + otherwise):
            return super().visit_If(nodes.If(node.test, node.body, [], otherwise), frame)
        fork, inner = self.temporary_identifier(), frame.soft()
        self.writeline(f"{fork} = ", node)
        self.call("fork", inner, node.test)
        for start, skipped, body in (("enter", False, node.body), ("switch", True, otherwise)):
            self.simple_write(f"{fork}.{start}()", frame)
            self.writeline(f"if {fork}.condition is not {skipped}:")
            self.indent()
            self.blockvisit(body, inner)
            self.outdent()
        self.simple_write(f"{fork}.leave()", frame)
