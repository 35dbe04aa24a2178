"""A source file as the knock-out reads and edits it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import cached_property

from goldguard.guard.languages.base import DeclaredTest, Edit, Function, Statement
from goldguard.guard.languages.registry import language_of
from goldguard.guard.source.disk import Disk, remembered


class SourceFile:
    """A file's text with its own line ends, its functions and its statements."""

    def __init__(self, disk: Disk, path: str):
        self._disk, self.path, self.language = disk, path, language_of(path)
        self.text = disk.content(path).decode("utf-8", "surrogateescape")

    @cached_property
    def functions(self) -> list[Function]:
        return list(self.language.functions(self.text, self.path))

    @cached_property
    def statements(self) -> list[Statement]:
        return list(self.language.statements(self.text, self.path))

    @cached_property
    def tests(self) -> list[DeclaredTest]:
        return sorted(self.language.declared_tests(self._disk, self.path), key=lambda test: test.line)

    @cached_property
    def test_functions(self) -> dict[DeclaredTest, Function]:
        """Each test's function: the first whose body starts between the test's line and the next test's."""
        lines = [test.line for test in self.tests]
        found: dict[DeclaredTest, Function] = {}
        for function in self.functions:
            if at := bisect_right(lines, self.line_at(function.start)):
                test = self.tests[at - 1]
                # One that starts earlier holds the test, unless it is the test with its decorators.
                if function.first_line >= test.line or test.name.endswith(function.name.rpartition(".")[2]):
                    found.setdefault(test, function)
        return found

    def declaring(self, reported: str) -> DeclaredTest | None:
        """The test that a reported name is a case or a subtest of."""
        name, separator = self.language.declared_name(reported), self.language.subtest_separator
        name = name.partition(separator)[0] if separator else name
        fitting = [
            test
            for test in self.tests
            if test.name == name or (test.pattern and re.fullmatch(test.pattern, name, re.DOTALL))
        ]
        return fitting[0] if len(fitting) == 1 else None

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def start_of(self, line: int) -> int:
        return self._line_starts[line - 1]

    def lines_of(self, statement: Statement) -> set[int]:
        """The statement's lines that are not blank."""
        lines = self.text[statement.start : statement.end].split("\n")
        return {number for number, line in enumerate(lines, self.line_at(statement.start)) if line.strip()}

    def text_without(self, statement: Statement, spans: Iterable[tuple[int, int]]) -> str:
        """The statement's text, without those of the spans that start in it."""
        pieces, done = [], statement.start
        for start, end in sorted(span for span in spans if statement.start <= span[0] < statement.end):
            pieces.append(self.text[done:start])
            done = max(done, end)
        return " ".join([*pieces, self.text[done : statement.end]])

    def text_outside_tests(self) -> str:
        whole = Statement((), 0, len(self.text))
        return self.text_without(whole, ((one.start, one.end) for one in self.test_functions.values()))

    def with_first_statements(self, statements: Mapping[Function, str]) -> bytes:
        """The file with a statement put at the start of each of these functions, which may be nested."""
        edits = []
        for function, statement in statements.items():
            before, between, after = function.around
            edits.append(Edit(function.start, function.start, before + statement + between))
            edits.append(Edit(function.end, function.end, after))
        return self.edited(edits)

    def edited(self, edits: Iterable[Edit]) -> bytes:
        pieces, done = [], 0
        for edit in sorted(edits):
            pieces += [self.text[done : edit.start], edit.text]
            done = edit.end
        return "".join([*pieces, self.text[done:]]).encode("utf-8", "surrogateescape")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer("\n", self.text))]


@remembered
def source_file(disk: Disk, path: str) -> SourceFile:
    return SourceFile(disk, path)
