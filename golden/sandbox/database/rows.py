"""`db_expected.json`, and how the rows that a run left differ from the expected ones."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import zip_longest
from pathlib import Path
from typing import Any

from goldguard.core.terminal import clipped, counted
from goldguard.core.values import canonical, spelled
from goldguard.golden.comparison.matchers import matcher_in
from goldguard.golden.comparison.pairing import unpaired
from goldguard.golden.comparison.values import MAX_DIFFERENCES, NOTHING, Comparison, Tolerance, compare
from goldguard.golden.model.records import Difference, Row, Tables
from goldguard.golden.sandbox.jsonfile import FixtureJson, read_json

SECONDS = 20
MAX_BYTES = 64 * 2**20

_CELL_BYTES = 16
_ANY_ROWS = {"$any": "rows"}
_NO_TABLE = "no such table"
_SHAPE = 'Write {"orders": [{"id": 1, "state": "paid"}]}; [] expects an empty table.'


class Unreadable(Exception):
    """The database cannot be read. The message says why."""


def bounded(tables: Iterable[tuple[str, Iterable[dict[str, Any]]]]) -> Tables:
    """The tables as JSON. Raises Unreadable as soon as they are too large."""
    read: Tables = {}
    room = MAX_BYTES
    for name, rows in tables:
        read[name] = []
        for row in rows:
            sizes = (len(cell) if isinstance(cell, str | bytes) else 0 for cell in row.values())
            if (room := room - sum(sizes) - _CELL_BYTES * (len(row) + 8)) < 0:
                raise Unreadable(f"its rows are past the limit of {MAX_BYTES // 2**20} MB")
            read[name].append({column: _as_json(cell) for column, cell in row.items()})
    return read


def _as_json(cell: Any) -> Any:
    """SQLite stores TRUE as 1. So that one file fits both databases, each truth value is a number."""
    return {"hex": cell.hex()} if isinstance(cell, bytes) else int(cell) if isinstance(cell, bool) else cell


def read_expected_rows(path: Path) -> tuple[Tables, list[str]]:
    """The rows of each table, and the tables that may hold anything."""
    file = read_json(path)
    if not isinstance(file.value, dict):
        raise file.error("must be an object that maps each table to its rows.", _SHAPE)
    if len({name.lower() for name in file.value}) < len(file.value):
        raise file.error("names one table twice, in different letter case.", "Keep one of them.")
    free = [name for name, rows in file.value.items() if rows == _ANY_ROWS]
    for name in free:
        del file.value[name]
    file.check_matchers()
    return {name: _rows(file, name, rows) for name, rows in file.value.items()}, free


def table_summaries(tables: Tables) -> dict[str, str]:
    """A summary of each table. Two are the same if the tables hold the same rows."""
    return {name.lower(): _summary(rows) for name, rows in tables.items()}


def changed_tables(before: dict[str, str], after: dict[str, str], named: Collection[str]) -> list[Difference]:
    """How two sets of summaries differ, but for the `named` tables. A new, empty table is no change."""
    return [
        {"path": f"db.{name}", "expected": before.get(name, _NO_TABLE), "actual": after.get(name, _NO_TABLE)}
        for name in sorted({*before, *after} - {name.lower() for name in named})
        if before.get(name, _summary([])) != after.get(name)
    ]


def _rows(file: FixtureJson, name: str, rows: Any) -> list[Row]:
    if isinstance(rows, dict) and rows.keys() == {"$unordered"}:
        rows = rows["$unordered"]
    if not isinstance(rows, list):
        raise file.error(f"The table '{name}' must be a list of rows.", _SHAPE, name)
    for at, row in enumerate(rows):
        if not isinstance(row, dict) or matcher_in(row):
            raise file.error("A row must be an object that maps columns to values.", _SHAPE, name, at)
    return [{key: _as_json(cell) for key, cell in row.items()} for row in rows]


def compare_tables(expected: Tables, actual: Tables, tolerance: Tolerance, *, whole: bool) -> Comparison:
    """How the tables differ, in any letter case as in SQL. With `whole`, other tables and columns count."""
    left = {name.lower(): rows for name, rows in actual.items()}
    differences: list[Difference] = []
    wrong = total = 0
    for name, rows in expected.items():
        found = left.pop(name.lower(), None)
        total += max(len(rows), len(found or []), 1)
        if found is None:
            differences.append({"path": f"db.{name}", "expected": _table(rows), "actual": _NO_TABLE})
            wrong += max(len(rows), 1)
            continue
        table = _Table(rows, found, tolerance, whole)
        missing, extra = table.leftovers()
        differences += table.differences(f"db.{name}", missing, extra)
        wrong += max(len(missing), len(extra))
    for name, rows in left.items() if whole else ():
        differences.append({"path": f"db.{name}", "expected": _NO_TABLE, "actual": _table(rows)})
        wrong, total = wrong + 1, total + 1
    return Comparison(wrong / total, "rows_mismatch", differences) if wrong else Comparison(0.0, "exact")


class _Table:
    def __init__(self, expected: list[Row], actual: list[Row], tolerance: Tolerance, whole: bool):
        self.tolerance, self.whole = tolerance, whole
        self.expected, self.actual = (list(map(_lowered, rows)) for rows in (expected, actual))

    def leftovers(self) -> tuple[list[int], list[int]]:
        """The rows on each side that have no partner. Grouping by the exact columns keeps this linear."""
        exact = [column for column in (self.expected or [{}])[0] if self._is_exact(column)]
        groups: defaultdict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, rows in enumerate((self.expected, self.actual)):
            for at, row in enumerate(rows):
                groups[repr([row.get(column, ...) for column in exact])][side].append(at)
        columns = {column for row in self.expected for column in row}
        missing, extra = [], []
        for wanted, found in groups.values():
            lost, spare = unpaired(
                [self.expected[at] for at in wanted],
                [self._on(columns, self.actual[at]) for at in found],
                lambda one, other: not self._compare(one, other).drift,
            )
            missing += [wanted[at] for at in lost]
            extra += [found[at] for at in spare]
        return sorted(missing), sorted(extra)

    def differences(self, path: str, missing: list[int], extra: list[int]) -> list[Difference]:
        """Each missing row against the nearest extra one. Rows are numbered as in the expected file."""
        found: list[Difference] = []
        spare = [self.actual[at] for at in extra[:MAX_DIFFERENCES]]
        for at, _ in zip_longest(missing[:MAX_DIFFERENCES], extra[:MAX_DIFFERENCES]):
            if at is None:
                found.append({"path": path, "expected": NOTHING, "actual": _row(spare.pop(0))})
            elif not spare:
                wanted = _row(self.expected[at])
                found.append({"path": f"{path}[{at}]", "expected": wanted, "actual": NOTHING})
            else:
                tries = [self._compare(self.expected[at], row, f"{path}[{at}]") for row in spare]
                nearest = min(range(len(spare)), key=[attempt.drift for attempt in tries].__getitem__)
                found += tries[nearest].differences
                del spare[nearest]
        return found

    def _is_exact(self, column: str) -> bool:
        plain = all(type(row.get(column, ...)) in (str, int, type(None)) for row in self.expected)
        return plain and not any(type(row.get(column)) is float for row in self.actual)

    def _on(self, columns: Any, row: Row) -> Row:
        return row if self.whole else {column: row[column] for column in row if column in columns}

    def _compare(self, expected: Any, actual: Any, root: str = "") -> Comparison:
        return compare(expected, self._on(expected, actual), self.tolerance, root=root)


def _lowered(row: Row) -> Row:
    return {column.lower(): cell for column, cell in row.items()}


def _table(rows: list[Row]) -> str:
    return f"a table of {counted(len(rows), 'row')}"


def _summary(rows: list[Row]) -> str:
    digest = hashlib.sha256("".join(sorted(map(canonical, rows))).encode()).hexdigest()
    return _table(rows) + (f", SHA-256 {digest[:12]}" if rows else "")


def _row(row: Row) -> str:
    return "the row " + clipped(spelled(row), 200)
