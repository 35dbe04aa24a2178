"""Which tests and vectors are evidence for which criteria: by the table, or by an id in a test's name."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from goldguard.guard.acceptance.document import Acceptance, TableEntry
from goldguard.guard.suites import Case, Index

_CODE_SPAN = re.compile(r"(`+)(.+?)\1")
_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")
_LINE_BREAK = re.compile(r"(?i)<br\s*/?>")
_VECTOR = re.compile(r"(?i)vector\s*[: ]\s*`?(.+?)`?")


@dataclass
class Link:
    """What the table says about one test or vector."""

    criteria: list[str] = field(default_factory=list)
    already_green: str | None = None

    def add(self, row: TableEntry) -> None:
        self.criteria += [name for name in row.criteria if name not in self.criteria]
        self.already_green = row.already_green or self.already_green


@dataclass
class TableLinks:
    """The links by test id and by vector name, and the names in the table that fit neither."""

    tests: dict[str, Link] = field(default_factory=lambda: defaultdict(Link))
    vectors: dict[str, Link] = field(default_factory=lambda: defaultdict(Link))
    unmatched: list[tuple[TableEntry, str]] = field(default_factory=list)


def table_links(acceptance: Acceptance, cases: Sequence[Case], vectors: Collection[str]) -> TableLinks:
    index, links = Index(cases), TableLinks()
    for row in acceptance.rows:
        for cell_line in filter(str.strip, _LINE_BREAK.split(_LINK.sub(r"\1", row.tests))):
            readings = [[(n, *_named(n, index, vectors)) for n in names] for names in _readings(cell_line)]
            complete = (read for read in readings if all(tests or vector for _, tests, vector in read))
            for name, tests, vector in next(complete, readings[-1]):
                for link in [links.vectors[vector]] if vector else [links.tests[test] for test in tests]:
                    link.add(row)
                if not (tests or vector):
                    links.unmatched.append((row, name))
    return links


def _readings(text: str) -> list[list[str]]:
    """The ways to read a cell as a list of names, the most literal first."""
    spans = [span.strip() for _, span in _CODE_SPAN.findall(text)]
    if not spans or _VECTOR.match(text):
        text = re.sub(r"\\([_*\[\]<>])", r"\1", text).strip()
        return [[text], [part.strip() for part in re.split(r"[,;] ", text)]]
    # `cart_test.go` `TestTotal`, `TestEmpty`: a file, then tests in it.
    in_first = [[f"{spans[0]}::{name}" for name in spans[1:]]] if len(spans) > 1 else []
    return [*in_first, spans]


def _named(name: str, index: Index, vectors: Collection[str]) -> tuple[list[str], str | None]:
    marked = _VECTOR.fullmatch(name)
    if marked and marked[1] in vectors:
        return [], marked[1]
    tests = [case.id for case in index.matching(name)]
    return tests, name if not tests and name in vectors else None
