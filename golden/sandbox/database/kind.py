"""A seeded database: the target's own, or else one of SQLite. A driver is loaded only when it is needed."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from goldguard.core.errors import InputError
from goldguard.golden.comparison.values import Finding, Tolerance
from goldguard.golden.model.records import Difference, State, Tables, Vector
from goldguard.golden.sandbox.database.copies import SQLITE_FILE, SqliteCopy
from goldguard.golden.sandbox.database.rows import (
    Unreadable,
    changed_tables,
    compare_tables,
    read_expected_rows,
    table_summaries,
)
from goldguard.golden.sandbox.protocol import Kind, Sandbox, unstated

SCHEMA, SEED, EXPECTED_ROWS = "schema.sql", "seed.sql", "db_expected.json"
_TABLES_CHANGED = (
    "Nothing says that these tables should end as they did. If they should, give their rows in the fixture's "
    'db_expected.json, or {"$any": "rows"} for any rows.'
)


@dataclass
class Database(Kind):
    """The tables that a run must leave, a summary of the seeded ones, and those that may hold anything."""

    name = "db"
    aliases = ("sqlite", "database")
    entries = (SCHEMA, SEED, EXPECTED_ROWS)
    skeleton: ClassVar = {
        SCHEMA: "-- The tables, in SQLite's dialect.\n",
        SEED: "-- The rows that are there before the run.\n",
    }

    expected_rows: Tables | None = None
    seeded_tables: dict[str, str] = field(default_factory=dict)
    free_tables: list[str] = field(default_factory=list)
    is_the_targets: bool = False
    scripts: list[str] = field(default_factory=list)  # Those that run on the target's database.

    def prepare(self, entries: Mapping[str, Path], template: Path) -> None:
        if EXPECTED_ROWS in entries:
            rows, self.free_tables = read_expected_rows(entries[EXPECTED_ROWS])
            self.expected_rows = rows or None
        scripts = [entries[name] for name in (SCHEMA, SEED) if name in entries]
        if self.is_the_targets:
            self.scripts = list(map(str, scripts))
        elif scripts:
            from goldguard.golden.sandbox.database.sqlite import build_database, read_tables

            build_database(scripts, template / SQLITE_FILE)
            try:
                self.seeded_tables = table_summaries(read_tables(template / SQLITE_FILE, None))
            except Unreadable as error:
                problem = f"builds a database that cannot be read: {error}."
                raise InputError(problem, "Seed it with fewer or plainer rows.", scripts[-1]) from None

    def start(self, sandbox: Sandbox) -> None:
        if sandbox.database:
            sandbox.database.run_scripts(list(map(Path, self.scripts)))
            with suppress(Unreadable):
                sandbox.state["seeded_tables"] = table_summaries(sandbox.database.tables(None))
        else:
            (sandbox.folder / SQLITE_FILE).touch()
            sandbox.env["DATABASE_URL"] = SqliteCopy(sandbox.folder).url

    def capture(self, sandbox: Sandbox, vector: Vector) -> None:
        try:
            sandbox.state["tables"] = (sandbox.database or SqliteCopy(sandbox.folder)).tables(
                self.expected_rows
            )
        except Unreadable as error:
            sandbox.state["unreadable_database"] = str(error)

    def compare(self, vector: Vector, state: State, golden: State, tolerance: Tolerance) -> Iterator[Finding]:
        if why := state.get("unreadable_database"):
            broken = Difference(path="db", expected="a database that can be read", actual=why)
            yield Finding("FAIL", 1.0, "rows_mismatch", "", [broken])
        if "tables" not in state:
            return
        if "tables" in golden and not self.expected_rows:
            wanted, left = self._checked(golden["tables"]), self._checked(state["tables"])
            yield Finding.of(compare_tables(wanted, left, tolerance, whole=True))
            return
        if self.expected_rows:
            yield Finding.of(compare_tables(self.expected_rows, state["tables"], tolerance, whole=False))
        seeded = state.get("seeded_tables", self.seeded_tables)
        before = table_summaries(golden["tables"]) if "tables" in golden else seeded
        named = [*(self.expected_rows or ()), *self.free_tables]
        yield from unstated(_TABLES_CHANGED, changed_tables(before, table_summaries(state["tables"]), named))

    def _checked(self, tables: Tables) -> Tables:
        free = {name.lower() for name in self.free_tables}
        return {name: rows for name, rows in tables.items() if name.lower() not in free}
