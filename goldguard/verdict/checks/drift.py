"""The check that the code passes its vectors, and agrees with its goldens on fresh inputs."""

import math
from collections import defaultdict
from collections.abc import Collection

from goldguard.bridge.vector_runs import trial_of
from goldguard.core.errors import InputError
from goldguard.core.markdown import code
from goldguard.core.terminal import counted
from goldguard.golden.drift import measure_drift, seed_of_code
from goldguard.golden.model.records import Drift, Result
from goldguard.golden.results.report import failure_line, failures_in, summary
from goldguard.golden.stages.extract import USUAL_SEEDS
from goldguard.golden.stages.shards import read_recorded
from goldguard.guard.lock.model import Content
from goldguard.guard.lock.proof import trials_of
from goldguard.verdict.checks.base import MOST_PROBLEMS, CheckResult, Verification
from goldguard.verdict.criteria import Evidence, EvidenceByCriterion, is_failing, proof_caveat

_OUTCOMES = {"PASS": "passed", "FAIL": "failed"}


def check(run: Verification) -> CheckResult:
    content = run.content if run.lock else None
    try:
        seeds, recorded = (*USUAL_SEEDS, seed_of_code(run.workspace)), read_recorded(run.workspace)
        run.drift = measure_drift(run.workspace, jobs=run.options.jobs, seeds=seeds, recorded=recorded)
    except InputError as error:
        return run.could_not_run(error, evidence_of([], content))
    locked = (result for result in run.drift["vectors"] if result["id"] in run.content.vectors)
    trials = {result["id"]: trial_of(result, run.workspace.feature) for result in locked}
    run.trials |= trials_of([], trials)
    run.obstacle = run.obstacle or next((trial.message for trial in trials.values() if trial.lacks), "")
    return drift_result(run.drift, content)


def drift_result(drift: Drift, content: Content | None) -> CheckResult:
    with_steps = [target for target, made in drift["generated"].items() if made["scenarios"]]
    # A counterexample stands in for the input that led to it.
    shrunk = {result["id"]: result for result in drift["counterexamples"] if "operation" in result}
    results = [shrunk.get(result["id"], result) for result in drift["vectors"]]
    evidence, failures = evidence_of(results, content, with_steps), failures_in(drift)
    if not drift["vectors"]:
        return CheckResult("NOT_RUN", "the feature has no vectors", evidence=evidence)
    stated = [result for result in failures if result["origin"] != "generated"]
    # One for each target, and for each operation of a target with state.
    generated: dict[str, Result] = {}
    for result in (result for result in failures if result["origin"] == "generated"):
        generated.setdefault(f"{result['target']} {result.get('operation', '')}".strip(), result)
    shown = [*stated, *generated.values()][:MOST_PROBLEMS]
    problems = [f"{result['id']} {result['status']}: {failure_line(result)}" for result in shown]
    unlinked = [result["id"] for result in stated if not result["covers"]]
    tasks = {name: f"Make the vector {code(name)} pass" for name in unlinked}
    for target, result in generated.items():
        example = code(failure_line(result))
        tasks[target] = f"Make {code(target)} agree with its golden on all inputs: {example}"
    return CheckResult(drift["verdict"], summary(drift), problems, tasks, evidence)


def evidence_of(
    results: list[Result], content: Content | None, with_steps: Collection[str] = ()
) -> EvidenceByCriterion:
    """Link vectors to the criteria that the lock names, or without a lock, to those they say they cover.

    The targets `with_steps` have generated scenarios.
    """
    stated = {result["id"]: result for result in results if result["origin"] != "generated"}
    covers = {name: result["covers"] for name, result in stated.items()}
    if content:
        covers = {name: locked["criteria"] for name, locked in content.vectors.items()}
    evidence: EvidenceByCriterion = defaultdict(list)
    by_target: dict[str, list[str]] = defaultdict(list)
    failing: dict[str, list[str]] = defaultdict(list)
    for name, criteria in covers.items():
        item = Evidence(kind="vector", id=name, outcome="absent")
        if result := stated.get(name):
            by_target[result["target"]] += criteria
            failing[result["target"]] += criteria if result["status"] != "PASS" else []
            caveat = proof_caveat(content.vectors[name]["proof"]) if content else ""
            item["outcome"] = _OUTCOMES.get(result["status"], result["status"].lower())
            item["detail"] = _detail(result) or caveat
        for criterion in criteria:
            evidence[criterion].append(item)
    for target, criteria in by_target.items():
        generated = [one for one in results if one["origin"] == "generated" and one["target"] == target]
        # A generated input names no criterion. A vector that fails too says best which one is at fault.
        # A generated scenario fails at an operation, and counts against those whose scenarios use that.
        blamed = {
            one["id"]: [name for vector in one.get("like", ()) for name in covers.get(vector, ())]
            or failing[target]
            or criteria
            for one in generated
            if one["status"] != "PASS"
        }
        for criterion in dict.fromkeys(criteria):
            if own := [one for one in generated if criterion in blamed.get(one["id"], [criterion])]:
                item = _generated_evidence(target, own, noun="scenario" if target in with_steps else "input")
                if is_failing(item) or not blamed or target in with_steps:
                    evidence[criterion].append(item)
    return evidence


def _generated_evidence(target: str, generated: list[Result], noun: str) -> Evidence:
    name = f"{counted(len(generated), f'generated {noun}')} for {target}"
    item = Evidence(kind="generated", id=name, outcome="passed")
    if failed := [result for result in generated if result["status"] != "PASS"]:
        shortest = min(
            failed, key=lambda one: one.get("failed_step") or len(one.get("input", "")) or math.inf
        )
        item |= {"outcome": f"{len(failed):,} did not pass", "detail": _detail(shortest)}
    return item | {"target": target}


def _detail(result: Result) -> str:
    parts = ["snapshot"] if result.get("snapshot") else []
    return ": ".join(parts if result["status"] == "PASS" else [*parts, failure_line(result)])
