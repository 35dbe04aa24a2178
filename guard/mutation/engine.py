"""From a scope to what became of each mutant in it, tool by tool."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial

from goldguard.core.artifacts import Hashes, Workspace
from goldguard.core.errors import InputError
from goldguard.core.files import read_text
from goldguard.core.project import Project
from goldguard.core.shards import Shard
from goldguard.core.supervisor import Supervisor
from goldguard.core.terminal import clipped
from goldguard.guard.lock.model import Check, digest_of
from goldguard.guard.mutation import gremlins, python, stryker
from goldguard.guard.mutation.bench import open_bench
from goldguard.guard.mutation.limits import MutationLimits
from goldguard.guard.mutation.memo import Memo, open_memo
from goldguard.guard.mutation.outcome import NOT_RUN, Finding, Inconclusive
from goldguard.guard.mutation.scope import Scope
from goldguard.guard.mutation.tool import Lab, Source, Tool, Vectors
from goldguard.guard.mutation.trials import Trials

TOOLS: tuple[Tool, ...] = (python, gremlins, stryker)


@dataclass
class Harvest:
    """`skipped` says, by file, why no tool took it. `failures` keep the run from having a score."""

    mutants: list[Finding] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    tools: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Job:
    """`inputs` are all the files that can decide a result. `vectors` is called only if a mutant is run."""

    scope: Scope
    tests: Mapping[str, Check] | None
    limits: MutationLimits
    inputs: Hashes
    vectors: Callable[[ExitStack], Vectors]
    shard: Shard | None = None

    def context(self, apart: Collection[str]) -> str:
        """The number of workers changes only how much memory each has."""
        files = {name: digest for name, digest in self.inputs.items() if name not in apart}
        return digest_of([files, self.tests, self.limits.worker_mb, self.limits.coefficient])


def mutate(workspace: Workspace, job: Job) -> Harvest:
    harvest = Harvest()
    with open_memo(workspace) as memo:
        for tool, sources in _assigned(workspace.feature.project, job.scope, harvest.skipped).items():
            harvest.tools.append(tool.NAME)
            lines = {file: sorted(source.lines) for file, source in sources.items()}
            name, basis = f"{tool.NAME} {job.shard}", digest_of([job.context(()), lines])
            if earlier := memo.get(name, basis):
                harvest.mutants += earlier["mutants"]
                continue
            before = dict(memo.entries)
            try:
                findings = _run(workspace.feature.project, tool, sources, job, memo)
            except Exception as error:
                # Whatever goes wrong here, it is no fault of the feature, and must not stop its verdict.
                memo.entries = before
                cause = (
                    str(error)
                    if isinstance(error, Inconclusive | InputError)
                    else f"{tool.NAME} failed: {error!r}"
                )
                harvest.failures.append(clipped(" ".join(cause.split()), 500))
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


def _run(project: Project, tool: Tool, sources: Mapping[str, Source], job: Job, memo: Memo) -> list[Finding]:
    # The copies and the servers go last: the workers use them until the supervisor has stopped these.
    with ExitStack() as outer:
        vectors = job.vectors(outer)
        supervisor = Supervisor(job.limits.workers)
        opened = partial(open_bench, project, job.limits, supervisor)
        benches = [outer.enter_context(opened()) for _ in range(job.limits.workers)]
        takes = job.shard.takes if job.shard else bool
        lab = Lab(project, benches, job.limits, job.tests, vectors, takes, job.context, outer)
        with supervisor:
            try:
                return Trials(lab, tool.NAME, memo).run(tool.survey(lab, sources))
            finally:
                for bench in benches:
                    bench.stopping.set()
