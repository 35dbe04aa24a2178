"""The setting `test_database`: a throw-away database for one run of the tests, or for one mutation worker."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from goldguard.core.child import Launch
from goldguard.core.environment import without_databases
from goldguard.core.project import Project

if TYPE_CHECKING:
    from goldguard.core.postgres.server import Database

# Lower numbers are those of the system's own objects.
_ANY_RELATION = "select 1 from pg_class where oid >= 16384"


class SuiteDatabase:
    """The tests' database. Without the setting there is none, and the methods do nothing."""

    def __init__(self, database: "Database | None" = None):
        self._database, self.exists = database, database is not None

    def given_to(self, launch: Launch) -> Launch:
        """The launch with an empty database, and with no variable that leads to another."""
        if not (database := self._database):
            return launch
        self.empty()
        env = without_databases(launch.env) | dict.fromkeys(
            ("DATABASE_URL", "TEST_DATABASE_URL"), database.url
        )
        return replace(launch, env=env, own_ports=[*launch.own_ports, database.port])

    def is_empty(self) -> bool:
        if not self._database:
            return True
        with self._database.connect() as connection:
            return connection.execute(_ANY_RELATION).fetchone() is None

    def empty(self) -> None:
        if self._database:
            self._database.server.empty(self._database)


@contextmanager
def suite_database(project: Project) -> Iterator[SuiteDatabase]:
    if "test_database" not in project.settings.stated:
        yield SuiteDatabase()
        return
    from goldguard.core.postgres.server import shared_server

    database = shared_server().create()
    try:
        yield SuiteDatabase(database)
    finally:
        database.drop()
