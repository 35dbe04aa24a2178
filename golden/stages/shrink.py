"""`shrink`: each distinct failure of a generated input, confirmed and made minimal."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any, cast

from goldguard.core.artifacts import Workspace
from goldguard.core.confinement.confined import ConfinedSupervisor, confinement_of
from goldguard.core.terminal import Progress
from goldguard.golden.generation.inputs import target_info
from goldguard.golden.generation.probes import BrokenGolden
from goldguard.golden.model.outputs import (
    COUNTEREXAMPLES,
    DRIFT,
    GOLDEN_RUNS,
    REAL_RUNS,
    VECTORS,
    Counterexample,
    VectorsHeader,
)
from goldguard.golden.model.records import Drift, Result
from goldguard.golden.results.report import alike_failures
from goldguard.golden.shrinking.candidates import weight
from goldguard.golden.shrinking.counterexamples import NONDETERMINISTIC, counterexample
from goldguard.golden.shrinking.scenarios import pinned_steps, scenario_counterexample
from goldguard.golden.shrinking.shrinker import GOLDEN_FAULT, NOT_RUN, NOT_STARTED, Case
from goldguard.golden.stages.compare import rerun_command, write_drift
from goldguard.golden.stages.extract import read_sources, targets_in
from goldguard.golden.stages.sandbox_up import open_sandboxes

_MOST_KINDS, _MOST_KINDS_OF_SCENARIO = 12, 3
_NOT_SHRUNK = (GOLDEN_FAULT, NOT_RUN, NOT_STARTED)


def shrink(workspace: Workspace, jobs: int = 0, drift: Drift | None = None) -> Drift:
    """Add the counterexamples to `drift.json`. No status changes."""
    drift = workspace.read(DRIFT) if drift is None else drift
    header = workspace.read_header(VECTORS)
    groups = [group for group in alike_failures(drift) if group[0]["kind"] not in _NOT_SHRUNK]
    of_scenarios = sorted((group for group in groups if "operation" in group[0]), key=len, reverse=True)
    groups = [group for group in groups if "operation" not in group[0]][:_MOST_KINDS]
    groups += of_scenarios[:_MOST_KINDS_OF_SCENARIO]
    found = list(_counterexamples(workspace, header, groups, jobs)) if groups else []
    if found:
        drift["counterexamples"] = [case.result for case in found]
        write_drift(workspace, drift)
    lines = map(_counterexample_line, found)
    workspace.write_records(COUNTEREXAMPLES, {"count": len(found)}, lines, drift["inputs"])
    return drift


def _counterexample_line(case: Case) -> Counterexample:
    steps = {"steps": pinned_steps(case.vector)} if "steps" in case.vector else {}
    return cast(
        Counterexample,
        {**case.result, **steps, "vector": case.vector, "golden": case.golden, "real": case.real},
    )


def _counterexamples(
    workspace: Workspace, header: VectorsHeader, groups: list[list[Result]], jobs: int
) -> Iterator[Case]:
    feature, targets = workspace.feature, targets_in(header)
    own_vectors = read_sources(feature).vectors
    smallest = _smallest_cases(workspace, groups)
    sandboxes = open_sandboxes(workspace, "real")
    with (
        closing(sandboxes),
        ConfinedSupervisor(confinement_of(feature.project), jobs) as supervisor,
        Progress("shrink", len(groups)) as progress,
    ):
        for group, failing in zip(groups, smallest, strict=True):
            info = target_info(feature, targets[failing.vector["target"]], own_vectors)
            try:
                if "steps" in failing.vector:
                    case = scenario_counterexample(info, failing, sandboxes, supervisor)
                else:
                    case = counterexample(info, failing, supervisor)
            except BrokenGolden:
                continue
            result = case.result
            is_flaky = result["match"] == NONDETERMINISTIC
            if is_flaky:
                failing.result["match"], failing.result["reason"] = result["match"], result["reason"]
            # What only fails after other inputs needs them again.
            vector_id = "" if is_flaky and "steps" not in failing.vector else result["id"]
            rerun = rerun_command(workspace, header, failing.vector["target"], vector_id)
            result |= {"kind": failing.result["kind"], "alike": len(group), "rerun": rerun}
            if "like" in failing.result:
                result |= {"like": failing.result["like"], "covers": failing.result["covers"]}
            progress.advance()
            yield case


def _smallest_cases(workspace: Workspace, groups: list[list[Result]]) -> list[Case]:
    members = {result["id"]: (at, result) for at, group in enumerate(groups) for result in group[:1000]}
    cases: list[list[Case]] = [[] for _ in groups]
    runs = workspace.read_records(GOLDEN_RUNS), workspace.read_records(REAL_RUNS)
    for vector, golden, real in zip(workspace.read_records(VECTORS), *runs, strict=True):
        if vector["id"] in members and vector["origin"] == "generated":
            at, result = members[vector["id"]]
            cases[at].append(Case(vector, golden, real, result))
    return [min(group, key=_size) for group in cases]


def _size(case: Case) -> tuple[Any, ...]:
    return (case.result["failed_step"],) if "steps" in case.vector else weight(case.vector["input"])
