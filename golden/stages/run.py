"""`run-golden` and `run-real`: every vector's outcome on one side."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import cast

from goldguard.core.artifacts import Hashes, JsonLines, Record, Workspace
from goldguard.core.confinement.confined import ConfinedSupervisor, Unconfinable, confinement_of
from goldguard.core.supervisor import Supervisor
from goldguard.core.terminal import Progress
from goldguard.golden.model.goldens import golden_files
from goldguard.golden.model.outputs import GOLDEN_RUNS, REAL_RUNS, SANDBOXES, SNAPSHOTS, VECTORS
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.runners.batches import Subject, run_vectors
from goldguard.golden.runners.choice import golden_runner, real_runner, usual_place
from goldguard.golden.runners.patience import Patience, limits_allowed
from goldguard.golden.sandbox.sandboxes import Sandboxes
from goldguard.golden.stages.extract import targets_in
from goldguard.golden.stages.sandbox_up import read_fixtures
from goldguard.golden.stages.snapshots import suggest_snapshots

# Outcomes that shards have recorded, by vector id. Those vectors are not run again.
Known = Mapping[str, Outcome]
_NONE_KNOWN: Known = MappingProxyType({})


def run_golden(
    workspace: Workspace, jobs: int = 0, keep_in: Path | None = None, known: Known = _NONE_KNOWN
) -> int:
    """Returns how many vectors had a golden to run. With `keep_in`, the sandboxes are left there."""
    feature = workspace.feature
    targets = targets_in(workspace.read_header(VECTORS))
    subjects: dict[str, Subject | None] = dict.fromkeys(targets)
    for name, target in targets.items():
        if runner := golden_runner(feature, target):
            shares = _is_generated if target.golden_cmd else _always
            subjects[name] = Subject(
                runner, usual_place(feature.root, target), shares, confines_all=not target.golden_cmd
            )
    inputs = workspace.hashes(VECTORS, *golden_files(feature, targets))
    uses_project = any(target.golden_cmd for target in targets.values())
    inputs |= workspace.code_hashes() if uses_project else {}
    return _run(workspace, GOLDEN_RUNS, subjects, jobs, inputs, keep_in, known)


def run_real(
    workspace: Workspace, jobs: int = 0, keep_in: Path | None = None, known: Known = _NONE_KNOWN
) -> int:
    feature = workspace.feature
    subjects = {
        name: Subject(
            real_runner(feature, target),
            usual_place(feature.root, target),
            _is_generated,
            patience=Patience(limits_allowed(target.timeout)),
        )
        for name, target in targets_in(workspace.read_header(VECTORS)).items()
    }
    inputs = workspace.hashes(VECTORS) | workspace.code_hashes()
    workspace.discard(SNAPSHOTS)
    ran = _run(workspace, REAL_RUNS, subjects, jobs, inputs, keep_in, known)
    suggest_snapshots(workspace, targets_in(workspace.read_header(VECTORS)), jobs)
    return ran


def read_vectors(workspace: Workspace) -> Iterator[Vector]:
    return cast(Iterator[Vector], workspace.read_records(VECTORS))


def _is_generated(vector: Vector) -> bool:
    # Any other vector gets a process of its own, so that no earlier call can help or harm it.
    return vector["origin"] == "generated"


def _always(_: Vector) -> bool:
    return True


def _run(
    workspace: Workspace,
    artifact: JsonLines[Record, Record],
    subjects: Mapping[str, Subject | None],
    jobs: int,
    inputs: Hashes,
    keep_in: Path | None,
    known: Known,
) -> int:
    ran = 0
    fixtures, fixture_inputs = read_fixtures(workspace)
    side = artifact.stage.removeprefix("run-")
    sandboxes = Sandboxes(
        workspace.feature.project, fixtures, workspace.path(SANDBOXES).parent, side, keep_in
    )
    subjects = {
        name: subject and dataclasses.replace(subject, sandboxes=sandboxes)
        for name, subject in subjects.items()
    }

    def outcomes(supervisor: Supervisor, advance: Callable[[], None]) -> Iterator[Record]:
        nonlocal ran
        unknown = (vector for vector in read_vectors(workspace) if vector["id"] not in known)
        answers = run_vectors(unknown, subjects, supervisor)
        merged = (known.get(vector["id"]) or next(answers) for vector in read_vectors(workspace))
        for outcome in merged if known else answers:
            ran += len(outcome) > 1
            advance()
            yield cast(Record, outcome)

    total = workspace.read_header(VECTORS)["count"]
    supervisor = _supervisor(workspace, subjects, jobs)
    held = supervisor.confinement.mechanism.name if isinstance(supervisor, ConfinedSupervisor) else None
    with sandboxes, supervisor, Progress(artifact.stage, total) as progress:
        records = outcomes(supervisor, progress.advance)
        workspace.write_records(artifact, {"confinement": held}, records, inputs | fixture_inputs)
    return ran


def _supervisor(workspace: Workspace, subjects: Mapping[str, Subject | None], jobs: int) -> Supervisor:
    has_made_up = workspace.read_header(VECTORS)["made_up"] > 0
    if has_made_up or any(subject and subject.confines_all for subject in subjects.values()):
        try:
            return ConfinedSupervisor(confinement_of(workspace.feature.project), jobs)
        except Unconfinable:
            # A golden on the user's own vectors is not made up, so it can do without.
            if has_made_up:
                raise
    return Supervisor(jobs)
