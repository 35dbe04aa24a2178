"""One folder under `fixtures/`: checked, and made into a template that each run copies."""

import os
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from goldguard.core.errors import InputError, closest
from goldguard.core.ignored import leftovers
from goldguard.golden.model.outputs import Fields
from goldguard.golden.model.records import Vector
from goldguard.golden.sandbox.database.kind import Database
from goldguard.golden.sandbox.files.kind import Files
from goldguard.golden.sandbox.files.seed import is_os_metadata
from goldguard.golden.sandbox.protocol import STAYS_INSIDE, Kind
from goldguard.golden.sandbox.registry import ENTRIES, KINDS


@dataclass
class Fixture:
    """A prepared fixture. It has a part for every kind, and `kinds` names those that its folder holds."""

    template: str = ""
    kinds: list[str] = field(default_factory=list)
    unknown_entries: list[str] = field(default_factory=list)
    parts: dict[str, Kind] = field(default_factory=lambda: {name: kind() for name, kind in KINDS.items()})

    def stored(self) -> Fields:
        own = {"template": self.template, "kinds": self.kinds, "strangers": self.unknown_entries}
        return own | {key: value for part in self.parts.values() for key, value in vars(part).items()}

    @staticmethod
    def restored(stored: Fields) -> "Fixture":
        fixture = Fixture(stored["template"], stored["kinds"], stored["strangers"])
        for part in fixture.parts.values():
            vars(part).update({key: stored[key] for key in vars(part)})
        return fixture

    def kinds_for(self, vector: Vector) -> list[str]:
        named = [*self.kinds, *vector.get("side_effects", [])]
        if not named or vector.get("cwd") == "sandbox" or "absent" in vector or "ignore" in vector:
            named.append(Files.name)
        return list(dict.fromkeys(named))

    def why_unsupported(self, vector: Vector) -> str:
        known = f"A sandbox holds {', '.join(KINDS)}."
        if unknown := [kind for kind in self.kinds_for(vector) if kind not in KINDS]:
            return f"There is no sandbox for the side effect '{unknown[0]}'. {known}"
        if unknown := self.unknown_entries:
            return f"The fixture holds '{unknown[0]}', which belongs to no kind of sandbox. {known}"
        return ""


def fixture_key(vector: Vector) -> str:
    """Which prepared fixture a vector gets. SQL is prepared in another way for a target's own database."""
    name = vector.get("fixture", "")
    return f"{name}/." if name and "database" in vector else name


def build_fixture(folder: Path, template: Path, has_database: bool = False) -> Fixture:
    """Check everything in the folder, and write what each run starts from into `template`."""
    names = sorted(os.listdir(folder))
    entries = {name: _inside(folder, name) for name in names if name in ENTRIES}
    kinds = [name for name, kind in KINDS.items() if not entries.keys().isdisjoint(kind.entries)]
    unknown = [name for name in names if name not in entries and _may_be_meant(folder, name)]
    fixture = Fixture(template.name, kinds, unknown)
    fixture.parts[Database.name] = Database(is_the_targets=has_database)
    for name in kinds:
        fixture.parts[name].prepare(entries, template)
    return fixture


def stays_inside(path: str) -> bool:
    """Whether a path that a vector gives names something below the folder that it starts from."""
    names = PurePosixPath(path).parts
    return bool(names) and not path.startswith("/") and ".." not in names and "\0" not in path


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


def _may_be_meant(folder: Path, name: str) -> bool:
    """True for an unknown entry that may be a seed or an expectation, and so must not be passed over."""
    is_note = name.lower().endswith(".md") or name.lower().startswith(("readme", "notes"))
    if is_note or name.startswith((".", "#")) or name.endswith("~") or is_os_metadata(name):
        return False
    if leftovers(folder, [name]):
        return False
    if meant := closest(name, ENTRIES):
        remedy = (
            f"Delete it: {meant} is there too." if (folder / meant).exists() else f"Rename it to {meant}."
        )
        raise InputError("would not be read under this name.", remedy, folder / name)
    return True
