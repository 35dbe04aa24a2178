"""Putting a probe before each statement of a Python file's functions.

A probe sets one byte of a shared file. So it also works in a subprocess, whatever its environment.
"""

import libcst as cst
from libcst import matchers
from libcst.metadata import CodeRange, PositionProvider

from goldguard.guard.languages.python.mutation.messages import Function, Place

_HITS = "_goldguard_hits"
_STRING = matchers.Expr(matchers.SimpleString() | matchers.ConcatenatedString())
_FUTURE = matchers.ImportFrom(module=matchers.Name("__future__"))

Position = tuple[int, int]


class Prober(cst.CSTTransformer):
    """Adds the probes to one module, and notes which function and statement each belongs to."""

    METADATA_DEPENDENCIES = (PositionProvider,)

    def __init__(self, hits_file: str, first_probe: int):
        self.functions: list[Function] = []
        self._hits_file, self._first_probe = hits_file, first_probe
        self._ranges: dict[int, tuple[Position, Position]] = {}
        self._depth = 0

    def place_of(self, position: Position) -> Place | None:
        for index, function in enumerate(self.functions):
            if function["line"] <= position[0] <= function["body"][1]:
                spans = {probe: self._ranges[probe] for probe in function["probes"]}
                around = [probe for probe, (start, end) in spans.items() if start <= position < end]
                return {"function": index, "probe": max(around, key=spans.__getitem__, default=None)}
        return None

    def visit_FunctionDef(self, node: cst.FunctionDef) -> None:
        self._depth += 1
        if self._depth == 1:
            (line, _), _ = self._range(node.decorators[0] if node.decorators else node)
            (first, _), (last, _) = self._range(node.body)
            self.functions.append(
                Function(name=node.name.value, line=line, body=(first, last), probes=[], probed_lines=[])
            )

    def leave_FunctionDef(self, old: cst.FunctionDef, new: cst.FunctionDef) -> cst.FunctionDef:
        self._depth -= 1
        return new

    def leave_IndentedBlock(self, old: cst.IndentedBlock, new: cst.IndentedBlock) -> cst.IndentedBlock:
        if not self._depth:
            return new
        body: list[cst.BaseStatement] = []
        for before, statement in zip(old.body, new.body, strict=True):
            if not matchers.matches(before, matchers.SimpleStatementLine([_STRING])):
                body.append(cst.SimpleStatementLine([self._probe(before)]))
            body.append(statement)
        return new.with_changes(body=body)

    def leave_SimpleStatementSuite(
        self, old: cst.SimpleStatementSuite, new: cst.SimpleStatementSuite
    ) -> cst.SimpleStatementSuite:
        if not self._depth:
            return new
        return new.with_changes(body=[self._probe(old), *new.body])

    def leave_Module(self, old: cst.Module, new: cst.Module) -> cst.Module:
        body = list(new.body)
        leading = matchers.SimpleStatementLine([_STRING | _FUTURE, matchers.ZeroOrMore()])
        at = next((at for at, item in enumerate(body) if not matchers.matches(item, leading)), len(body))
        opened = f"__import__('os').open({self._hits_file!a}, __import__('os').O_RDWR)"
        body.insert(at, cst.parse_statement(f"{_HITS} = __import__('mmap').mmap({opened}, 0)"))
        return new.with_changes(body=body)

    def _probe(self, node: cst.CSTNode) -> cst.Assign:
        probe = self._first_probe + len(self._ranges)
        self._ranges[probe] = self._range(node)
        self.functions[-1]["probes"].append(probe)
        self.functions[-1]["probed_lines"].append(self._ranges[probe][0][0])
        byte = cst.Subscript(cst.Name(_HITS), [cst.SubscriptElement(cst.Index(cst.Integer(str(probe))))])
        return cst.Assign([cst.AssignTarget(byte)], cst.Integer("1"))

    def _range(self, node: cst.CSTNode) -> tuple[Position, Position]:
        span = self.get_metadata(PositionProvider, node)
        assert isinstance(span, CodeRange)
        return (span.start.line, span.start.column), (span.end.line, span.end.column)
