"""A target's database in PostgreSQL."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg
from psycopg.sql import SQL, Identifier

from goldguard.core.errors import InputError
from goldguard.core.files import read_text
from goldguard.core.postgres.server import Database
from goldguard.golden.model.records import Row, Tables
from goldguard.golden.sandbox.database.copies import Copy
from goldguard.golden.sandbox.database.rows import SECONDS, Unreadable, bounded

KEPT_ROWS = "database.json"
_RELATIONS = """
select nspname, relname, relkind in ('r', 'p')
from pg_class join pg_namespace on pg_namespace.oid = relnamespace
where relkind in ('r', 'p', 'v', 'm') and not relispartition and nspname !~ '^(pg_|information_schema$)'
order by 1, 2
"""


class PostgresCopy:
    """A throw-away database. Its rows are read as PostgreSQL spells them in JSON."""

    def __init__(self, database: Database):
        self._database, self.url, self.port = database, database.url, database.port

    def run_scripts(self, scripts: Sequence[Path]) -> None:
        for script in scripts:
            text = read_text(script)
            try:
                with self._connection() as connection:
                    connection.execute(text.encode())
            except psycopg.Error as error:
                at = error.diag.statement_position
                line = text.count("\n", 0, int(at) - 1) + 1 if at else None
                problem = f"This statement failed: {error.diag.message_primary or error}."
                remedy = "Write it in PostgreSQL's dialect. It runs after the target's setup_cmd."
                raise InputError(problem, remedy, script, line) from None

    def tables(self, wanted: Collection[str] | None) -> Tables:
        views = {name.lower() for name in wanted or ()}
        try:
            with self._connection() as connection:
                relations = connection.execute(_RELATIONS).fetchall()
                named = [(row[1] if row[0] == "public" else f"{row[0]}.{row[1]}", row) for row in relations]
                read = [(name, row) for name, row in named if row[2] or name.lower() in views]
                return bounded((name, _rows(connection, *row[:2])) for name, row in read)
        except psycopg.Error as error:
            raise Unreadable(str(error)) from None

    @contextmanager
    def copied(self, folder: Path, is_kept: bool) -> Iterator[Copy]:
        database = self._database.server.create(self._database)
        try:
            yield (copy := PostgresCopy(database))
            if is_kept:
                with suppress(Unreadable, OSError), (folder / KEPT_ROWS).open("x") as file:
                    json.dump(copy.tables(None), file, indent=1)
        finally:
            database.drop()

    def _connection(self) -> psycopg.Connection[Any]:
        connection = self._database.connect()
        connection.execute(f"set statement_timeout = '{SECONDS}s'; set timezone = 'UTC'".encode())
        return connection


def _rows(connection: psycopg.Connection[Any], schema: str, name: str) -> Iterator[Row]:
    query = SQL("select to_json(each_row.*) from {} as each_row").format(Identifier(schema, name))
    return (row for (row,) in connection.cursor().stream(query))
