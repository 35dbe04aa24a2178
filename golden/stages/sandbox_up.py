"""`sandbox-up`: every fixture that a vector names, checked and made into a template."""

import os
from pathlib import Path
from typing import cast

from goldguard.core.artifacts import Hashes, Record, Workspace
from goldguard.core.errors import InputError, suggestion
from goldguard.core.project import Feature
from goldguard.core.removal import remove_tree
from goldguard.golden.model.outputs import SANDBOXES, VECTORS
from goldguard.golden.model.records import Vector, is_pure
from goldguard.golden.sandbox import kinds
from goldguard.golden.sandbox.fixture import Fixture, build_fixture, contents
from goldguard.golden.sandbox.seed import STAYS_INSIDE

# By name. A vector with side effects and no fixture gets the empty one, named "".
Fixtures = dict[str, Fixture]


def sandbox_up(workspace: Workspace) -> Fixtures:
    feature, templates = workspace.feature, workspace.path(SANDBOXES).parent
    vectors = _sandboxed_vectors(workspace)
    remove_tree(templates)
    fixtures: Fixtures = {}
    listings: Record = {}
    inputs = workspace.hashes(VECTORS)
    for vector in vectors:
        if (name := vector.get("fixture", "")) and name not in fixtures:
            folder = _folder(feature, vector)
            fixtures[name] = build_fixture(folder, templates / str(len(fixtures)))
            listings[name] = contents(folder)
            inputs |= _hashes(workspace, folder, listings[name])
        _refuse_contradiction(feature, vector, fixtures.get(name, Fixture()))
    body = {"fixtures": {name: vars(fixture) for name, fixture in fixtures.items()}, "contents": listings}
    workspace.write(SANDBOXES, body, inputs)
    return fixtures


def read_fixtures(workspace: Workspace) -> tuple[Fixtures, Hashes]:
    """The fixtures, and the inputs of whatever is made from them. Pure vectors need no `sandbox-up`."""
    if not workspace.read_header(VECTORS)["sandboxed"]:
        return {}, {}
    built = workspace.read(SANDBOXES)
    for name, listing in built["contents"].items():
        if contents(folder := workspace.feature.fixtures / name) != listing:
            place = workspace.feature.project.relative(folder)
            raise workspace.unusable(SANDBOXES, f"is stale: {place} has changed since.")
    fixtures = {name: Fixture(**fields) for name, fields in built["fixtures"].items()}
    return {"": Fixture(), **fixtures}, built["inputs"] | workspace.hashes(SANDBOXES)


def _sandboxed_vectors(workspace: Workspace) -> list[Vector]:
    if not workspace.read_header(VECTORS)["sandboxed"]:
        return []
    vectors = (cast(Vector, record) for record in workspace.read_records(VECTORS))
    return [vector for vector in vectors if not is_pure(vector)]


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
    not_there_yet = {name for names in kinds.PARTS.values() for name in names} - listing.keys()
    return workspace.hashes(*(folder / path for path in sorted(files | not_there_yet)))


def _refuse_contradiction(feature: Feature, vector: Vector, fixture: Fixture) -> None:
    for path in vector.get("absent", []):
        if path in (fixture.expected_files or {}):
            problem = f"'{path}' must be absent, but it is in the fixture's {kinds.EXPECTED_FILES}/."
            raise _error(feature, vector, problem, "Delete one of them.")


def _error(feature: Feature, vector: Vector, problem: str, remedy: str) -> InputError:
    return InputError(problem, remedy, feature.vectors_file, int(vector["source"].rpartition(":")[2]))
