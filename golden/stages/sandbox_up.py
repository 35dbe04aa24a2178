"""`sandbox-up`: every fixture that a vector names, checked and made into a template."""

import os
from pathlib import Path

from goldguard.core.artifacts import Hashes, Workspace
from goldguard.core.errors import InputError, suggestion
from goldguard.core.project import Feature
from goldguard.core.removal import remove_tree
from goldguard.golden.model.outputs import SANDBOXES, VECTORS, PreparedFixtures
from goldguard.golden.model.records import Vector
from goldguard.golden.sandbox.fixture import Fixture, build_fixture, contents, fixture_key
from goldguard.golden.sandbox.protocol import STAYS_INSIDE
from goldguard.golden.sandbox.registry import ENTRIES
from goldguard.golden.sandbox.sandboxes import Sandboxes

# By name. A vector with side effects and no fixture gets the empty one, named "".
Fixtures = dict[str, Fixture]


def sandbox_up(workspace: Workspace) -> Fixtures:
    feature, templates = workspace.feature, workspace.path(SANDBOXES).parent
    has_sandboxed = workspace.read_header(VECTORS)["sandboxed"]
    remove_tree(templates)
    fixtures: Fixtures = {}
    listings = {}
    inputs = workspace.hashes(VECTORS)
    for vector in workspace.read_records(VECTORS) if has_sandboxed else ():
        if (name := fixture_key(vector)) and name not in fixtures:
            folder = _folder(feature, vector)
            fixtures[name] = build_fixture(folder, templates / str(len(fixtures)), "database" in vector)
            listings[name] = contents(folder)
            inputs |= _hashes(workspace, folder, listings[name])
        for part in fixtures[name].parts.values() if name else ():
            if problem := part.contradiction(vector):
                raise _error(feature, vector, problem, "Delete one of them.")
    stored = {name: fixture.stored() for name, fixture in fixtures.items()}
    workspace.write(SANDBOXES, PreparedFixtures(fixtures=stored, contents=listings), inputs)
    return fixtures


def read_fixtures(workspace: Workspace) -> Fixtures:
    """The prepared fixtures. Pure vectors need no `sandbox-up`."""
    if not workspace.read_header(VECTORS)["sandboxed"]:
        return {}
    built = workspace.read(SANDBOXES)
    for name, listing in built["contents"].items():
        if contents(folder := workspace.feature.fixtures / name) != listing:
            place = workspace.feature.project.relative(folder)
            raise workspace.unusable(SANDBOXES, f"is stale: {place} has changed since.")
    fixtures = {name: Fixture.restored(fields) for name, fields in built["fixtures"].items()}
    return {"": Fixture(), **fixtures}


def open_sandboxes(
    workspace: Workspace, side: str, keep_in: Path | None = None, confined: bool = False
) -> Sandboxes:
    templates = workspace.path(SANDBOXES).parent
    return Sandboxes(workspace.feature.project, read_fixtures(workspace), templates, side, keep_in, confined)


def _folder(feature: Feature, vector: Vector) -> Path:
    name = vector["fixture"]
    folder = feature.fixtures / name
    if not folder.is_dir():
        others = sorted(path.name for path in feature.fixtures.glob("*") if path.is_dir())
        remedy = f"{suggestion(name, others)} `goldguard scaffold` writes a skeleton for it."
        problem = f"There is no fixture '{name}' in {feature.project.relative(feature.fixtures)}."
        raise _error(feature, vector, problem, remedy)
    if not Path(os.path.realpath(folder)).is_relative_to(feature.folder.resolve() / feature.fixtures.name):
        raise InputError("is reached by a link that leads outside fixtures/.", STAYS_INSIDE, folder)
    return folder


def _hashes(workspace: Workspace, folder: Path, listing: dict[str, str]) -> Hashes:
    files = {path for path, kind in listing.items() if kind == "file"}
    not_there_yet = set(ENTRIES) - listing.keys()
    return workspace.hashes(*(folder / path for path in sorted(files | not_there_yet)))


def _error(feature: Feature, vector: Vector, problem: str, remedy: str) -> InputError:
    return InputError(problem, remedy, feature.vectors_file, int(vector["source"].rpartition(":")[2]))
