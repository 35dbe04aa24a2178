"""A fixture's SQLite database: built from its SQL, and read back after a run."""

import re
import sqlite3
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from goldguard.core.errors import InputError
from goldguard.core.files import read_text
from goldguard.golden.model.records import Row, Tables
from goldguard.golden.sandbox.database.rows import MAX_BYTES, SECONDS, Unreadable, bounded

_PAGE_BYTES = 4096

_TOKEN = re.compile(r"""--[^\n]*|/\*.*?(?:\*/|\Z)|'[^']*'|"[^"]*"|`[^`]*`|\[[^\][]*]|;""", re.DOTALL)
_BLANK = re.compile(r"(?:\s|--[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_REFUSED_PRAGMAS = """temp_store_directory data_store_directory max_page_count page_size
    hard_heap_limit soft_heap_limit""".split()
_REFUSALS = {
    "SQLITE_AUTH": "A fixture's SQL stays in its own database: no ATTACH, VACUUM or storage pragma.",
    "SQLITE_INTERRUPT": f"A fixture's SQL gets {SECONDS} s.",
    "SQLITE_FULL": f"A fixture's database holds up to {MAX_BYTES // 2**20} MB.",
}
# The tables in which full-text and R-tree indexes keep their insides.
_SHADOWS = "data idx content docsize config segments segdir stat node parent rowid".split()


def build_database(scripts: Sequence[Path], path: Path) -> None:
    """Run the SQL in memory, where it cannot touch a file, and save the result. It adds to what is there."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as memory:
        memory.execute(f"pragma page_size = {_PAGE_BYTES}")
        if path.exists():
            with closing(sqlite3.connect(path)) as file:
                file.backup(memory)
        memory.execute(f"pragma max_page_count = {MAX_BYTES // _PAGE_BYTES}")
        _bound(memory)
        memory.set_authorizer(_authorize)
        for script in scripts:
            _run_script(memory, script)
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path)) as file:
            file.execute("pragma synchronous = off")
            memory.backup(file)


def read_tables(path: Path, wanted: Collection[str] | None) -> Tables:
    """The rows of every table, and of the `wanted` views. Raises Unreadable."""
    for file in (path.with_name(path.name + ending) for ending in ("", "-journal", "-wal", "-shm")):
        if file.is_symlink() or (file.exists() and not file.is_file()):
            raise Unreadable(f"{file.name} is not a regular file")
    try:
        # Not read-only: SQLite must be able to roll back what a killed program left half done.
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=1)) as database:
            database.text_factory = lambda text: text.decode("utf-8", "surrogateescape")
            _bound(database)
            return bounded((name, _rows(database, name)) for name in _names(database, wanted))
    except (sqlite3.Error, UnicodeError, MemoryError) as error:
        raise Unreadable(str(error)) from None


def _bound(database: sqlite3.Connection) -> None:
    deadline = time.monotonic() + SECONDS
    database.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_BYTES)


def _authorize(action: int, subject: str | None, *_: str | None) -> int:
    refused = action == sqlite3.SQLITE_ATTACH or (
        action == sqlite3.SQLITE_PRAGMA and (subject or "").lower() in _REFUSED_PRAGMAS
    )
    return sqlite3.SQLITE_DENY if refused else sqlite3.SQLITE_OK


def _run_script(database: sqlite3.Connection, script: Path) -> None:
    text, start = read_text(script), 0
    try:
        for end in _statement_ends(text):
            database.execute(text[start:end]).close()
            start = end
        database.commit()
    except sqlite3.Error as error:
        blank = _BLANK.match(text, start)
        line = text.count("\n", 0, blank.end() if blank else start) + 1
        remedy = _REFUSALS.get(getattr(error, "sqlite_errorname", ""), "Write it in SQLite's dialect.")
        raise InputError(f"This statement failed: {error}.", remedy, script, line) from None


def _statement_ends(text: str) -> Iterator[int]:
    start = 0
    for token in _TOKEN.finditer(text):
        if token[0] == ";" and sqlite3.complete_statement(text[start : token.end()]):
            yield (start := token.end())
    yield len(text)


def _names(database: sqlite3.Connection, wanted: Collection[str] | None) -> list[str]:
    listed = database.execute(
        "select name, type, rootpage from sqlite_master where type in ('table', 'view') order by name"
    ).fetchall()
    folded = {name.lower() for name in wanted or ()}
    tables = {name: page for name, kind, page in listed if kind == "table" and not name.startswith("sqlite_")}
    shadows = {f"{name}_{ending}" for name, page in tables.items() if not page for ending in _SHADOWS}
    return [name for name, _, _ in listed if name.lower() in folded or name in tables.keys() - shadows]


def _rows(database: sqlite3.Connection, name: str) -> Iterator[Row]:
    cursor = database.execute('select * from "{}"'.format(name.replace('"', '""')))
    columns = [column[0] for column in cursor.description]
    return (dict(zip(columns, row, strict=True)) for row in cursor)
