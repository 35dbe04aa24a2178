"""From one of many like failures to a counterexample: confirmed, minimal, and ready to pin."""

import dataclasses
from typing import Any

from goldguard.core.confinement.confined import ConfinedSupervisor
from goldguard.core.secrets import holds_secret
from goldguard.golden.comparison.expectations import check, describe_outcome, expected_like, has_failed
from goldguard.golden.comparison.numbers import Tolerance
from goldguard.golden.generation.checker import ID_PREFIX
from goldguard.golden.generation.false_alarms import runs_on_python
from goldguard.golden.generation.inputs import TargetInfo
from goldguard.golden.model.records import Outcome, Result
from goldguard.golden.model.targets import Target
from goldguard.golden.runners.choice import golden_runner, real_runner, usual_place
from goldguard.golden.shrinking.kinds import LIMIT
from goldguard.golden.shrinking.shrinker import Case, Shrinker
from goldguard.golden.vectors.edits import entry_yaml

NONDETERMINISTIC = "nondeterministic"


def counterexample(info: TargetInfo, failing: Case, supervisor: ConfinedSupervisor) -> tuple[Case, Result]:
    """The smallest case that fails alone, and its result under the id of the vector that led to it."""
    feature, target = info.feature, info.target
    shrinker = Shrinker(info, failing.vector.get("args", []), supervisor)
    runner, place = real_runner(feature, target), usual_place(feature.root, target)

    def alone(case: Case) -> Case:
        return shrinker.run_alone(case.vector, case.golden, runner, place)

    if failing.kind.startswith(LIMIT):
        # Each try costs a whole time-out, so the search uses a short one, and only its result the full one.
        short = dataclasses.replace(target, timeout=min(target.timeout, max(target.timeout / 10, 0.5)))
        smallest = shrinker.shrink(failing, real_runner(feature, short), place)
        confirmed = alone(smallest)
        confirmed = confirmed if confirmed.kind == failing.kind or smallest is failing else alone(failing)
        if confirmed.kind != failing.kind:
            return failing, _nondeterministic(failing, "code", failing.real, confirmed.real)
    else:
        golden = golden_runner(feature, target)
        assert golden is not None
        if _differ(
            failing.golden, again := golden.answer([failing.vector], place, supervisor.run)[0], target
        ):
            return failing, _nondeterministic(failing, "golden", failing.golden, again)
        for _ in range(2):
            if _differ(failing.real, (first := alone(failing)).real, target):
                return failing, _nondeterministic(failing, "code", failing.real, first.real)
        smallest = shrinker.shrink(first, runner, place)
        confirmed = first if smallest is first else alone(smallest)
        confirmed = confirmed if confirmed.kind == first.kind else first
    result: Result = {**confirmed.result, "id": failing.vector["id"]}
    # With its secret it must not be committed, and without, it would check something else.
    if not holds_secret(pin := _pin(confirmed, target)):
        result["pin"] = entry_yaml(pin)
    return confirmed, result


def _differ(one: Outcome, other: Outcome, target: Target) -> bool:
    if any("fault" in outcome or has_failed(outcome) for outcome in (one, other)):
        return _way_of_failing(one) != _way_of_failing(other)
    if "value" not in one or "value" not in other:
        return ("value" in one) != ("value" in other)
    return check(expected_like(one), other, Tolerance.of(target.tolerance)).drift > 0


def _way_of_failing(outcome: Outcome) -> tuple[object, ...]:
    return (
        "fault" in outcome,
        outcome.get("exit", 0),
        outcome["raised"]["types"] if "raised" in outcome else None,
    )


def _nondeterministic(case: Case, side: str, before: Outcome, alone: Outcome) -> Result:
    first, second = (outcome.get("fault") or describe_outcome(outcome)[:80] for outcome in (before, alone))
    reason = (
        f"The {side} is nondeterministic: for this input it gave {first}, then {second} "
        "in a process of its own. Look for chance, the clock, or state kept between calls."
    )
    return {**case.result, "match": NONDETERMINISTIC, "reason": reason}


def _pin(case: Case, target: Target) -> dict[str, Any]:
    """A refusal is left to the golden, unless the code can raise the same exception."""
    entry: dict[str, Any] = {"id": case.vector["id"].replace(ID_PREFIX, "pinned-")}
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
