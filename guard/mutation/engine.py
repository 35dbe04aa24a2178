"""The engine: it gives each file to its language's tool, and runs the mutants that the tools make."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial

from goldguard.core.artifacts import Hashes, Workspace
from goldguard.core.confinement.confined import Confinement, Unconfinable, confinement_of
from goldguard.core.confinement.openings import refusal_hint
from goldguard.core.errors import InputError
from goldguard.core.files import read_text
from goldguard.core.own_code import installed_state
from goldguard.core.project import Project
from goldguard.core.shards import Shard
from goldguard.core.supervisor import Supervisor
from goldguard.core.terminal import clipped
from goldguard.core.values import digest_of
from goldguard.guard.mutation.limits import WORKERS_VARIABLE, MutationLimits
from goldguard.guard.mutation.memo import Memo, open_memo
from goldguard.guard.mutation.outcome import NOT_RUN, Finding, Inconclusive, RawResult
from goldguard.guard.mutation.runner import BatchRunner
from goldguard.guard.mutation.suites import Suites
from goldguard.guard.mutation.tool import Session, Source, Tool, Vectors
from goldguard.guard.mutation.worker import Worker

_RUNNERS_WITHOUT_A_TOOL = ("cargo", "mvn", "gradle", "gradlew")


@dataclass(frozen=True)
class Job:
    """The lines to mutate, by file, and what to do it with."""

    lines: Mapping[str, Collection[int]]
    tools: Sequence[Tool]
    suites: Suites
    vectors: Callable[[ExitStack], Vectors]  # Called only if a mutant is run.
    limits: MutationLimits
    inputs: Hashes  # All the files that can decide a result.
    shard: Shard | None

    def digest(self, confinement: Confinement, without: Collection[str] = ()) -> str:
        """A digest of all that can decide a result. The number of workers counts only by their memory."""
        files = {name: digest for name, digest in self.inputs.items() if name not in without}
        system = [installed_state(confinement.project), confinement.mechanism.name]
        return digest_of([files, system, self.suites.locked, self.limits.worker_mb, self.limits.coefficient])


def mutate(workspace: Workspace, job: Job) -> RawResult:
    project = workspace.feature.project
    result = RawResult(mutants=[], skipped={}, failures=[], tools=[], confinement="")
    if not (assigned := _sources_by_tool(project, job, result["skipped"])):
        return result
    result["tools"] = [tool.NAME for tool in assigned]
    try:
        confinement = confinement_of(project)
    except Unconfinable as error:
        return result | {"failures": [f"no mutant was run, because {error.problem} {error.remedy}"]}
    result["confinement"] = confinement.mechanism.name
    with open_memo(workspace) as memo:
        for tool, sources in assigned.items():
            lines = {file: sorted(source.lines) for file, source in sources.items()}
            name, key = f"{tool.NAME} {job.shard}", digest_of([job.digest(confinement), lines])
            if earlier := memo.get(name, key):
                result["mutants"] += earlier["mutants"]
                continue
            before, workers = dict(memo.entries), list[Worker]()
            try:
                findings = _run(confinement, tool, sources, job, memo, workers)
            except Exception as error:
                # Whatever goes wrong here, it is no fault of the feature, and must not stop its verdict.
                memo.entries = before
                result["failures"].append(_explained(error, tool, workers))
                continue
            result["mutants"] += findings
            if all(finding["status"] != NOT_RUN for finding in findings):
                memo.put(name, key, {"mutants": findings})
    return result


def _explained(error: Exception, tool: Tool, workers: list[Worker]) -> str:
    cause = str(error) if isinstance(error, Inconclusive | InputError) else f"{tool.NAME} failed: {error!r}"
    cause = clipped(" ".join(cause.split()), 500)
    hint = refusal_hint(name for worker in workers for name in worker.view.refused)
    return f"{cause.rstrip('.')}. {hint}" if hint else cause


def _sources_by_tool(project: Project, job: Job, skipped: dict[str, str]) -> dict[Tool, dict[str, Source]]:
    assigned: dict[Tool, dict[str, Source]] = defaultdict(dict)
    for file, lines in job.lines.items():
        tool = next((tool for tool in job.tools if file.endswith(tool.SUFFIXES)), None)
        if tool is None:
            skipped[file] = "goldguard has no mutation tool for its language"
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
    return {tool: assigned[tool] for tool in job.tools if tool in assigned}


def _run(
    confinement: Confinement, tool: Tool, files: dict[str, Source], job: Job, memo: Memo, opened: list[Worker]
) -> list[Finding]:
    """Run one tool on its files, and add each worker that this takes to `opened`."""
    # The views and the servers go last: the workers use them until the supervisor has stopped these.
    with ExitStack() as cleanup:
        vectors, supervisor = job.vectors(cleanup), Supervisor(job.limits.workers)

        def new_worker() -> Worker:
            view = cleanup.enter_context(closing(confinement.view(builds=True)))
            opened.append(Worker(view, files, job.suites, job.limits, supervisor))
            return opened[-1]

        # A check that another worker disturbs would seem to kill its mutant.
        is_parallel = confinement.keeps_runs_apart or os.environ.get(WORKERS_VARIABLE, "").strip()
        workers = [new_worker() for _ in range(job.limits.workers if is_parallel else 1)]
        others = [word for other in job.tools if other is not tool for word in other.RUNNERS]
        session = Session(
            confinement.project,
            workers,
            job.limits,
            job.suites,
            vectors,
            other_runners=[*others, *_RUNNERS_WITHOUT_A_TOOL],
            is_in_shard=(job.shard or Shard(1, 1)).takes,
            digest_without=partial(job.digest, confinement),
            cleanup=cleanup,
            new_worker=new_worker,
        )
        with supervisor:
            return BatchRunner(session, tool.NAME, tool.prepare(session, files), memo).run()
