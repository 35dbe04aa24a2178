"""From a scope to what became of each mutant in it, tool by tool."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial

from goldguard.core.artifacts import Hashes, Workspace
from goldguard.core.confinement.confined import Confinement, Unconfinable, confinement_of
from goldguard.core.confinement.openings import refusal_hint
from goldguard.core.copying import installed_state
from goldguard.core.errors import InputError
from goldguard.core.files import read_text
from goldguard.core.project import Project
from goldguard.core.shards import Shard
from goldguard.core.supervisor import Supervisor
from goldguard.core.terminal import clipped
from goldguard.guard.languages.go.mutation import tool as gremlins
from goldguard.guard.languages.javascript.mutation import tool as stryker
from goldguard.guard.languages.python.mutation import tool as python
from goldguard.guard.lock.model import Check, digest_of
from goldguard.guard.lock.written_code import Scope
from goldguard.guard.mutation.limits import WORKERS_VARIABLE, MutationLimits
from goldguard.guard.mutation.memo import Memo, open_memo
from goldguard.guard.mutation.outcome import NOT_RUN, Finding, Inconclusive
from goldguard.guard.mutation.tool import Lab, Source, Tool, Vectors
from goldguard.guard.mutation.trials import Trials
from goldguard.guard.mutation.worker import Worker, open_worker

TOOLS: tuple[Tool, ...] = (python, gremlins, stryker)


@dataclass
class Harvest:
    """`skipped` says, by file, why no tool took it. `failures` keep the run from having a score."""

    mutants: list[Finding] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    tools: list[str] = field(default_factory=list)
    confinement: str = ""


@dataclass(frozen=True)
class Job:
    """`inputs` are all the files that can decide a result. `vectors` is called only if a mutant is run."""

    scope: Scope
    tests: Mapping[str, Check] | None
    limits: MutationLimits
    inputs: Hashes
    vectors: Callable[[ExitStack], Vectors]
    shard: Shard | None = None

    def context(self, confinement: Confinement, apart: Collection[str]) -> str:
        """The number of workers changes only how much memory each has."""
        files = {name: digest for name, digest in self.inputs.items() if name not in apart}
        system = [installed_state(confinement.project), confinement.mechanism.name]
        return digest_of([files, system, self.tests, self.limits.worker_mb, self.limits.coefficient])


def mutate(workspace: Workspace, job: Job) -> Harvest:
    harvest, project = Harvest(), workspace.feature.project
    if not (assigned := _assigned(project, job.scope, harvest.skipped)):
        return harvest
    try:
        confinement = confinement_of(project)
    except Unconfinable as error:
        harvest.tools = [tool.NAME for tool in assigned]
        harvest.failures.append(f"no mutant was run, because {error.problem} {error.remedy}")
        return harvest
    harvest.confinement = confinement.mechanism.name
    with open_memo(workspace) as memo:
        for tool, sources in assigned.items():
            harvest.tools.append(tool.NAME)
            lines = {file: sorted(source.lines) for file, source in sources.items()}
            name, basis = f"{tool.NAME} {job.shard}", digest_of([job.context(confinement, ()), lines])
            if earlier := memo.get(name, basis):
                harvest.mutants += earlier["mutants"]
                continue
            before, workers = dict(memo.entries), list[Worker]()
            try:
                findings = _run(confinement, tool, sources, job, memo, workers)
            except Exception as error:
                # Whatever goes wrong here, it is no fault of the feature, and must not stop its verdict.
                memo.entries = before
                cause = (
                    str(error)
                    if isinstance(error, Inconclusive | InputError)
                    else f"{tool.NAME} failed: {error!r}"
                )
                hint = refusal_hint(name for worker in workers for name in worker.view.refused)
                cause = clipped(" ".join(cause.split()), 500)
                harvest.failures.append(f"{cause.rstrip('.')}. {hint}" if hint else cause)
                continue
            harvest.mutants += findings
            if all(finding["status"] != NOT_RUN for finding in findings):
                memo.put(name, basis, {"mutants": findings})
    return harvest


def _assigned(project: Project, scope: Scope, skipped: dict[str, str]) -> dict[Tool, dict[str, Source]]:
    assigned: dict[Tool, dict[str, Source]] = defaultdict(dict)
    for file, lines in scope.lines.items():
        tool = next((tool for tool in TOOLS if file.endswith(tool.SUFFIXES)), None)
        if tool is None:
            skipped[file] = "goldguard has mutation tools for Python, Go, JavaScript and TypeScript only"
        elif obstacle := tool.obstacle(project, file):
            skipped[file] = obstacle
        else:
            try:
                text = read_text(project.root / file)
            except InputError as error:
                skipped[file] = f"it {error.problem.rstrip('.')}"
                continue
            present = {line for line in range(1, text.count("\n") + 2) if line in lines}
            assigned[tool][file] = Source(text, present)
    return {tool: assigned[tool] for tool in TOOLS if tool in assigned}


def _run(
    confinement: Confinement,
    tool: Tool,
    sources: Mapping[str, Source],
    job: Job,
    memo: Memo,
    opened: list[Worker],
) -> list[Finding]:
    """Each worker that it uses is added to `opened`."""
    # The views and the servers go last: the workers use them until the supervisor has stopped these.
    with ExitStack() as outer:
        project, vectors = confinement.project, job.vectors(outer)
        supervisor = Supervisor(job.limits.workers)

        def new_worker() -> Worker:
            opened.append(outer.enter_context(open_worker(confinement, sources, job.limits, supervisor)))
            return opened[-1]

        # A check that another worker disturbs would seem to kill its mutant.
        is_parallel = confinement.keeps_runs_apart or os.environ.get(WORKERS_VARIABLE, "").strip()
        workers = [new_worker() for _ in range(job.limits.workers if is_parallel else 1)]
        takes, context = job.shard.takes if job.shard else bool, partial(job.context, confinement)
        lab = Lab(project, workers, job.limits, job.tests, vectors, takes, context, outer, new_worker)
        with supervisor:
            try:
                return Trials(lab, tool.NAME, memo).run(tool.survey(lab, sources))
            finally:
                for worker in workers:
                    worker.stopping.set()
