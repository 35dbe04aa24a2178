"""The links that a feature's lock and table state."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from goldguard.guard.audit.documents import Documents
from goldguard.guard.lock.links import TableLinks, table_links
from goldguard.guard.suites import Case, Index

_BETWEEN_NAMES = (re.compile(r"(?i)`+|<br\s*/?>"), re.compile(r"(?i)<br\s*/?>|[,;] "))


class Tables:
    """Reads the tables and locks of many features against one list of cases."""

    def __init__(self, cases: Sequence[Case]):
        self._cases = {case.id: case for case in cases}

    @cached_property
    def _index(self) -> Index:
        return Index(self._cases.values())

    def table(self, documents: Documents, vectors: Collection[str] = ()) -> TableLinks:
        """What the table links. It is read against the few cases that it could mean."""
        names = {name for row in documents.acceptance.rows for name in _possible_names(row.tests)}
        cases = {case.id: case for name in sorted(names) for case in self._index.matching(name)}
        return table_links(documents.acceptance, list(cases.values()), vectors)

    def listed(self, documents: Documents) -> dict[str, list[str]]:
        """The criteria of each test that the lock holds or the table names."""
        locked = documents.lock.tests if documents.lock else {}
        found = {name: check["criteria"] for name, check in locked.items() if name in self._cases}
        for name, link in self.table(documents).tests.items():
            found[name] = list(dict.fromkeys([*found.get(name, []), *link.criteria]))
        return found


def named_tests(documents: Documents) -> list[str]:
    """The ids of the locked tests, and each single name in the table."""
    names = (name for row in documents.acceptance.rows for name in _possible_names(row.tests))
    single = [name for name in names if not any(between.search(name) for between in _BETWEEN_NAMES)]
    return [*(documents.lock.tests if documents.lock else ()), *single]


def _possible_names(cell: str) -> Iterator[str]:
    for text in {cell, re.sub(r"\\([_*\[\]<>])", r"\1", re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", cell))}:
        parts = [text, *(part for between in _BETWEEN_NAMES for part in between.split(text))]
        yield from filter(None, map(str.strip, parts))
