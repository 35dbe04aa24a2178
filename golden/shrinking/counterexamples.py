"""Making one of many like failures into a counterexample: confirmed, minimal, and ready to pin."""

from dataclasses import replace

from goldguard.core.confinement.confined import ConfinedSupervisor
from goldguard.core.secrets import holds_secret
from goldguard.golden.comparison.expectations import check, describe_outcome, expected_like
from goldguard.golden.comparison.values import Tolerance
from goldguard.golden.generation.inputs import TargetInfo
from goldguard.golden.model.records import ID_PREFIX, Outcome, Result, has_failed
from goldguard.golden.model.targets import Target
from goldguard.golden.runners.choice import golden_runner, real_runner
from goldguard.golden.runners.python import runs_on_python
from goldguard.golden.runners.runner import Runner
from goldguard.golden.shrinking.shrinker import LIMIT, Case, Shrinker
from goldguard.golden.vectors.entries import Entry, entry_yaml

NONDETERMINISTIC = "nondeterministic"


def counterexample(info: TargetInfo, failing: Case, supervisor: ConfinedSupervisor) -> Case:
    """The smallest case that fails alone. Its result has the id of the vector that led to it."""
    with (
        info.explored(failing.vector.get("args", []), supervisor) as (checker, domain),
        real_runner(info.feature, info.target) as runner,
    ):
        shrink = _shrink_limit if failing.kind.startswith(LIMIT) else _shrink_answer
        found = shrink(info, Shrinker(checker, domain), runner, failing)
    result: Result = {**found.result, "id": failing.vector["id"]}
    # With its secret it must not be committed, and without, it would check something else.
    if result["match"] != NONDETERMINISTIC and not holds_secret(pin := _pin(found, info.target)):
        result["pin"] = entry_yaml(pin)
    return replace(found, result=result)


def _shrink_limit(info: TargetInfo, shrinker: Shrinker, runner: Runner, failing: Case) -> Case:
    """Search with a short time-out, since each try costs a whole one, and confirm with the full one."""
    timeout = min(info.target.timeout, max(info.target.timeout / 10, 0.5))
    with real_runner(info.feature, replace(info.target, timeout=timeout)) as short:
        smallest = shrinker.shrink(failing, short)
    for case in [smallest] if smallest is failing else [smallest, failing]:
        if (alone := shrinker.run_alone(case.vector, case.golden, runner)).kind == failing.kind:
            return alone
    return _nondeterministic(failing, "code", failing.real, alone.real)


def _shrink_answer(info: TargetInfo, shrinker: Shrinker, runner: Runner, failing: Case) -> Case:
    with golden_runner(info.feature, info.target) as golden:
        [again] = golden.answer([failing.vector], shrinker.checker.supervisor.run)
    if _differ(failing.golden, again, info.target):
        return _nondeterministic(failing, "golden", failing.golden, again)
    for _ in range(2):
        first = shrinker.run_alone(failing.vector, failing.golden, runner)
        if _differ(failing.real, first.real, info.target):
            return _nondeterministic(failing, "code", failing.real, first.real)
    smallest = shrinker.shrink(first, runner)
    alone = first if smallest is first else shrinker.run_alone(smallest.vector, smallest.golden, runner)
    return alone if alone.kind == first.kind else first


def _differ(one: Outcome, other: Outcome, target: Target) -> bool:
    if any("fault" in outcome or has_failed(outcome) for outcome in (one, other)):
        return _way_of_failing(one) != _way_of_failing(other)
    if "value" not in one or "value" not in other:
        return ("value" in one) != ("value" in other)
    return check(expected_like(one), other, Tolerance.of(target.tolerance)).drift > 0


def _way_of_failing(outcome: Outcome) -> tuple[object, ...]:
    raised = outcome["raised"]["types"] if "raised" in outcome else None
    return "fault" in outcome, outcome.get("exit", 0), raised


def _nondeterministic(case: Case, side: str, before: Outcome, alone: Outcome) -> Case:
    first, second = (outcome.get("fault") or describe_outcome(outcome)[:80] for outcome in (before, alone))
    reason = (
        f"The {side} is nondeterministic: for this input it gave {first}, then {second} "
        "in a process of its own. Look for chance, the clock, or state kept between calls."
    )
    return replace(case, result={**case.result, "match": NONDETERMINISTIC, "reason": reason})


def _pin(case: Case, target: Target) -> Entry:
    """The case as a vector. A refusal is left to the golden, unless the code can raise the same exception."""
    entry: Entry = {"id": case.vector["id"].replace(ID_PREFIX, "pinned-")}
    entry |= {
        key: item for key, item in case.vector.items() if key in ("target", "args", "input", "tolerance")
    }
    if not has_failed(case.golden):
        entry["output"] = case.vector.get("output", expected_like(case.golden)["output"])
    elif "raised" in case.golden and target.call and runs_on_python(target):
        declared = {name.rpartition(".")[2] for name in target.errors}
        entry["raises"] = next(name for name in case.golden["raised"]["types"] if name in declared)
    # Nobody has thought about what the mended code will do with this input.
    return entry | {"confined": True}
