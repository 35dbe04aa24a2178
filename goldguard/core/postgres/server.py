"""The server of one command, and the databases that goldguard makes on it. It touches no others."""

import atexit
import os
import secrets
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import count
from typing import Any
from urllib.parse import quote

import psycopg
from psycopg.sql import SQL, Identifier

from goldguard.core.environment import POSTGRES_VARIABLE
from goldguard.core.errors import InputError
from goldguard.core.interrupts import uninterrupted
from goldguard.core.postgres.cluster import start_cluster

_REMEDY = (
    f"{POSTGRES_VARIABLE} must name a server that takes connections without TLS, and a user who may create "
    "databases. Without the variable, goldguard starts a server of its own."
)
_servers: dict[str, "Server"] = {}
_starting = threading.Lock()


@dataclass(frozen=True)
class Database:
    """A throw-away database. `url` and `port` are what a program gets."""

    server: "Server"
    name: str
    url: str
    port: int

    def connect(self) -> psycopg.Connection[Any]:
        return self.server.connect(self.name)

    def drop(self) -> None:
        self.server.drop(self.name)


class Server:
    """A server that can be reached. A team's own `is_shared`, so programs reach it only through a gate."""

    def __init__(self, url: str, cleanup: ExitStack, is_shared: bool):
        self._url, self._is_shared, self._lock = url, is_shared, threading.RLock()
        self._names = (
            f"goldguard_test_{run}_{number}" for run in [secrets.token_hex(5)] for number in count()
        )
        self._made: set[str] = set()
        self._admin = cleanup.enter_context(self.connect())
        about = self._admin.info
        self._account = ":".join(quote(word, safe="") for word in (about.user, about.password) if word)
        self._port = about.port
        if is_shared:
            from goldguard.core.postgres.gate import Gate

            gate = Gate(about.hostaddr or about.host, about.port, self._made)
            self._port = gate.port
            cleanup.callback(gate.close)
            cleanup.callback(self._drop_all)

    def connect(self, name: str | None = None) -> psycopg.Connection[Any]:
        try:
            return psycopg.connect(
                self._url, dbname=name, autocommit=True, sslmode="disable", connect_timeout=20
            )
        except psycopg.ProgrammingError:
            # Its message would quote the password.
            raise InputError(f"{POSTGRES_VARIABLE} is not a URL of PostgreSQL.", _REMEDY) from None
        except psycopg.Error as error:
            raise self._error("cannot be reached", error) from None

    def create(self, template: Database | None = None, name: str = "") -> Database:
        """A new database: an empty one, or a copy of the template."""
        with self._lock:
            self._made.add(name := name or next(self._names))
            if template:
                self._disconnect(template.name)
            source = Identifier(template.name if template else "template0")
            self._execute(SQL("create database {} template {}").format(Identifier(name), source))
        return Database(self, name, f"postgresql://{self._account}@127.0.0.1:{self._port}/{name}", self._port)

    def drop(self, name: str) -> None:
        with self._lock:
            if name in self._made:
                self._disconnect(name)
                self._execute(SQL("drop database if exists {}").format(Identifier(name)))
                self._made.discard(name)

    def empty(self, database: Database) -> None:
        self.drop(database.name)
        self.create(name=database.name)

    def _drop_all(self) -> None:
        with uninterrupted(), suppress(InputError):
            for name in list(self._made):
                self.drop(name)

    def _disconnect(self, name: str) -> None:
        query = "select pg_terminate_backend(pid) from pg_stat_activity where datname = %s and usename = user"
        self._execute(SQL(query), name)

    def _execute(self, statement: Any, *values: str) -> None:
        try:
            self._admin.execute(statement, values or None)
        except psycopg.Error as error:
            raise self._error("refused a throw-away database", error) from None

    def _error(self, what: str, error: psycopg.Error) -> InputError:
        return InputError(
            f"PostgreSQL {what}: {' '.join(str(error).split())}", _REMEDY if self._is_shared else ""
        )


def shared_server() -> Server:
    """The server that the variable names, or else a cluster of our own. It lasts until the process ends."""
    named = os.environ.get(POSTGRES_VARIABLE, "").strip()
    with _starting, ExitStack() as cleanup:
        if named not in _servers:
            _servers[named] = Server(named or start_cluster(cleanup), cleanup, is_shared=bool(named))
            atexit.register(cleanup.pop_all().close)
        return _servers[named]
