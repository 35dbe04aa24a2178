"""One folder under `fixtures/`: checked, and made into a template that each run copies."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from goldguard.core.errors import InputError, closest
from goldguard.core.ignored import leftovers
from goldguard.golden.model.records import Vector
from goldguard.golden.sandbox import kinds
from goldguard.golden.sandbox.calls import ExpectedCalls, read_expected_calls
from goldguard.golden.sandbox.files import FileRules
from goldguard.golden.sandbox.routes import Route, read_routes
from goldguard.golden.sandbox.rows import Tables, read_expected_rows, table_summaries
from goldguard.golden.sandbox.seed import (
    STAYS_INSIDE,
    copy_seed,
    is_os_metadata,
    read_expected_files,
    read_seed,
)
from goldguard.golden.sandbox.tree import Tree

DATABASE_FILE = "database.sqlite"

_PART_NAMES = [name for names in kinds.PARTS.values() for name in names]


@dataclass
class Fixture:
    """An expectation is None where the fixture states none."""

    template: str = ""
    kinds: list[str] = field(default_factory=list)
    strangers: list[str] = field(default_factory=list)
    seed: Tree = field(default_factory=dict)
    routes: list[Route] = field(default_factory=list)
    expected_files: Tree | None = None
    expected_rows: Tables | None = None
    expected_calls: ExpectedCalls | None = None
    seeded_tables: dict[str, str] = field(default_factory=dict)
    free_tables: list[str] = field(default_factory=list)

    def kinds_for(self, vector: Vector) -> list[str]:
        named = [*self.kinds, *vector.get("side_effects", [])]
        uses_files = not named or vector.get("cwd") == "sandbox" or "absent" in vector or "ignore" in vector
        return list(dict.fromkeys([*named, *[kinds.FILES] * uses_files]))

    def file_rules(self, vector: Vector) -> FileRules:
        return FileRules(vector, self.seed, self.expected_files)

    def why_unsupported(self, vector: Vector) -> str:
        known = f"A sandbox holds {', '.join(kinds.PARTS)}."
        if unknown := [kind for kind in self.kinds_for(vector) if kind not in kinds.PARTS]:
            return f"There is no sandbox for the side effect '{unknown[0]}'. {known}"
        if self.strangers:
            return f"The fixture holds '{self.strangers[0]}', which belongs to no kind of sandbox. {known}"
        return ""


def build_fixture(folder: Path, template: Path) -> Fixture:
    """Check everything in the folder, and write the seeded files and database into `template`."""
    names = sorted(os.listdir(folder))
    parts = {name: _inside(folder, name) for name in names if name in _PART_NAMES}
    fixture = Fixture(
        template.name,
        [kind for kind, own in kinds.PARTS.items() if not parts.keys().isdisjoint(own)],
        [name for name in names if name not in parts and _is_stranger(folder, name)],
    )
    if kinds.SEED in parts:
        fixture.seed = read_seed(parts[kinds.SEED])
        copy_seed(parts[kinds.SEED], fixture.seed, template / kinds.SEED)
    if kinds.EXPECTED_FILES in parts:
        fixture.expected_files = read_expected_files(parts[kinds.EXPECTED_FILES])
    if kinds.ROUTES in parts:
        fixture.routes = read_routes(parts[kinds.ROUTES])
    if kinds.EXPECTED_CALLS in parts:
        fixture.expected_calls = read_expected_calls(parts[kinds.EXPECTED_CALLS])
    if kinds.EXPECTED_ROWS in parts:
        rows, fixture.free_tables = read_expected_rows(parts[kinds.EXPECTED_ROWS])
        fixture.expected_rows = rows or None
    if scripts := [parts[name] for name in (kinds.SCHEMA, kinds.SEED_ROWS) if name in parts]:
        from goldguard.golden.sandbox.database import Unreadable, build_database, read_tables

        build_database(scripts, template / DATABASE_FILE)
        try:
            fixture.seeded_tables = table_summaries(read_tables(template / DATABASE_FILE, None))
        except Unreadable as error:
            problem = f"builds a database that cannot be read: {error}."
            raise InputError(problem, "Seed it with fewer or plainer rows.", scripts[-1]) from None
    return fixture


def contents(folder: Path) -> dict[str, str]:
    """What is in a fixture, by path: "file", "folder" or a link's target. Hashes alone miss a new file."""
    found = {}
    for parent, folders, files in os.walk(folder):
        for path in (os.path.join(parent, name) for name in folders + files if not is_os_metadata(name)):
            kind = "folder" if os.path.isdir(path) else "file"
            found[os.path.relpath(path, folder)] = f"-> {os.readlink(path)}" if os.path.islink(path) else kind
    return dict(sorted(found.items()))


def _inside(folder: Path, name: str) -> Path:
    path = folder / name
    if not Path(os.path.realpath(path)).is_relative_to(folder.resolve()):
        raise InputError("is a link that leads outside its fixture.", STAYS_INSIDE, path)
    if path.suffix and not path.is_file():
        raise InputError("must be a file.", "Replace it with one, or delete it.", path)
    return path


def _is_stranger(folder: Path, name: str) -> bool:
    """Something that may be meant as a seed or an expectation, and so must not be passed over."""
    is_note = name.lower().endswith(".md") or name.lower().startswith(("readme", "notes"))
    if is_note or name.startswith((".", "#")) or name.endswith("~") or is_os_metadata(name):
        return False
    if leftovers(folder, [name]):
        return False
    if meant := closest(name, _PART_NAMES):
        remedy = (
            f"Delete it: {meant} is there too." if (folder / meant).exists() else f"Rename it to {meant}."
        )
        raise InputError("would not be read under this name.", remedy, folder / name)
    return True
