"""`run-golden` and `run-real`: every vector's outcome on one side."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from types import MappingProxyType

from goldguard.core.artifacts import Hashes, Workspace
from goldguard.core.confinement.confined import ConfinedSupervisor, Unconfinable, confinement_of
from goldguard.core.project import Feature
from goldguard.core.supervisor import Supervisor
from goldguard.core.terminal import Progress
from goldguard.golden.model.goldens import golden_files, has_golden, has_model, is_only_a_model
from goldguard.golden.model.outputs import (
    GOLDEN_RUNS,
    REAL_RUNS,
    SANDBOXES,
    SNAPSHOTS,
    VECTORS,
    Runs,
    RunsHeader,
)
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.model.targets import Target
from goldguard.golden.runners.batches import Subject, limits_allowed, run_vectors
from goldguard.golden.runners.choice import golden_runner, real_runner
from goldguard.golden.stages.extract import targets_in
from goldguard.golden.stages.sandbox_up import open_sandboxes
from goldguard.golden.stages.snapshots import suggest_snapshots

# Outcomes that shards have recorded, by vector id. Those vectors are not run again.
Known = Mapping[str, Outcome]
_NONE_KNOWN: Known = MappingProxyType({})


def run_golden(
    workspace: Workspace, jobs: int = 0, keep_in: Path | None = None, known: Known = _NONE_KNOWN
) -> int:
    """Run the goldens, and return how many vectors had one. With `keep_in`, the sandboxes are left there."""
    feature, targets = workspace.feature, targets_in(workspace.read_header(VECTORS))
    sandboxes, subjects = open_sandboxes(workspace, "golden", keep_in), {}
    with closing(sandboxes), ExitStack() as runners:
        for name, target in targets.items():
            if has_golden(feature, target):
                runner = runners.enter_context(golden_runner(feature, target))
                takes = _vectors_of_golden(feature, target)
                subjects[name] = Subject(runner, sandboxes.answer, not target.golden_cmd, takes=takes)
        inputs = workspace.hashes(VECTORS, *golden_files(feature, targets))
        if any(target.golden_cmd for target in targets.values()):
            inputs |= workspace.code_hashes()
        return _run(workspace, GOLDEN_RUNS, subjects, jobs, inputs, known)


def _vectors_of_golden(feature: Feature, target: Target) -> Callable[[Vector], bool]:
    takes_scenarios = bool(target.golden_cmd) or has_model(feature, target)
    takes_others = not is_only_a_model(feature, target)
    return lambda vector: takes_scenarios if "steps" in vector else takes_others


def run_real(
    workspace: Workspace, jobs: int = 0, keep_in: Path | None = None, known: Known = _NONE_KNOWN
) -> int:
    feature, targets = workspace.feature, targets_in(workspace.read_header(VECTORS))
    sandboxes, subjects = open_sandboxes(workspace, "real", keep_in), {}
    with closing(sandboxes), ExitStack() as runners:
        for name, target in targets.items():
            runner = runners.enter_context(real_runner(feature, target))
            subjects[name] = Subject(runner, sandboxes.answer, most_limits=limits_allowed(target.timeout))
        inputs = workspace.hashes(VECTORS) | workspace.code_hashes()
        workspace.discard(SNAPSHOTS)
        ran = _run(workspace, REAL_RUNS, subjects, jobs, inputs, known)
    suggest_snapshots(workspace, targets, jobs)
    return ran


def _run(
    workspace: Workspace,
    artifact: Runs,
    subjects: Mapping[str, Subject],
    jobs: int,
    inputs: Hashes,
    known: Known,
) -> int:
    ran, header = 0, workspace.read_header(VECTORS)
    if header["sandboxed"]:
        inputs = inputs | workspace.read(SANDBOXES)["inputs"] | workspace.hashes(SANDBOXES)

    def outcomes(supervisor: Supervisor, advance: Callable[[], None]) -> Iterator[Outcome]:
        nonlocal ran
        unknown = (vector for vector in workspace.read_records(VECTORS) if vector["id"] not in known)
        answers = run_vectors(unknown, subjects, supervisor)
        merged = (known.get(vector["id"]) or next(answers) for vector in workspace.read_records(VECTORS))
        for outcome in merged if known else answers:
            ran += len(outcome) > 1
            advance()
            yield outcome

    supervisor = _supervisor(workspace, header["made_up"] > 0, subjects, jobs)
    held = supervisor.confinement.mechanism.name if isinstance(supervisor, ConfinedSupervisor) else None
    with supervisor, Progress(artifact.stage, header["count"]) as progress:
        lines = outcomes(supervisor, progress.advance)
        workspace.write_records(artifact, RunsHeader(confinement=held), lines, inputs)
    return ran


def _supervisor(
    workspace: Workspace, has_made_up: bool, subjects: Mapping[str, Subject], jobs: int
) -> Supervisor:
    if has_made_up or any(subject.is_python_golden for subject in subjects.values()):
        try:
            return ConfinedSupervisor(confinement_of(workspace.feature.project), jobs)
        except Unconfinable:
            # A golden on the user's own vectors is not made up, so it can do without.
            if has_made_up:
                raise
    return Supervisor(jobs)
