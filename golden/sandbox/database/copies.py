"""A target's own database: the template that `setup_cmd` fills, and the copy that one run gets."""

import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol

from goldguard.golden.model.records import Tables

SQLITE_FILE = "database.sqlite"


class Copy(Protocol):
    """One run's database. Its `port` is 0 if it is a file."""

    url: str
    port: int

    def run_scripts(self, scripts: Sequence[Path]) -> None:
        """Run a fixture's SQL. Raises InputError."""

    def tables(self, wanted: Collection[str] | None) -> Tables:
        """The rows of every table, and of the `wanted` views. Raises Unreadable."""


class Template(Copy, Protocol):
    """The database that every run starts from."""

    def copied(self, folder: Path, is_kept: bool) -> AbstractContextManager[Copy]:
        """A copy for the sandbox in this folder. If that `is_kept`, the copy's rows stay in it."""


class SqliteCopy:
    """The SQLite file in a folder."""

    port = 0

    def __init__(self, folder: Path):
        self._path = folder / SQLITE_FILE
        self.url = f"sqlite:///{self._path}"

    def run_scripts(self, scripts: Sequence[Path]) -> None:
        from goldguard.golden.sandbox.database.sqlite import build_database

        if scripts:
            build_database(scripts, self._path)

    def tables(self, wanted: Collection[str] | None) -> Tables:
        from goldguard.golden.sandbox.database.sqlite import read_tables

        return read_tables(self._path, wanted)

    @contextmanager
    def copied(self, folder: Path, is_kept: bool) -> Iterator[Copy]:
        (folder / SQLITE_FILE).touch()
        # A log that is not yet written back is part of the database.
        for path in (self._path, self._path.with_name(f"{SQLITE_FILE}-wal")):
            if path.is_file() and not path.is_symlink():
                shutil.copyfile(path, folder / path.name)
        yield SqliteCopy(folder)
