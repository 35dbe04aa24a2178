"""The judgement of one vector. Its own expected value is the first oracle, and the golden the second."""

import dataclasses
from collections.abc import Mapping

from goldguard.core.confinement.openings import refusal_hint
from goldguard.golden.comparison.expectations import (
    NO_ORACLE,
    Expected,
    check,
    describe_outcome,
    expected_by,
    expected_like,
    is_unimplemented,
    raised_one_of,
)
from goldguard.golden.comparison.matchers import BadMatcher
from goldguard.golden.comparison.values import Finding, Tolerance
from goldguard.golden.model.records import Outcome, Result, State, Vector, has_failed
from goldguard.golden.model.targets import Target
from goldguard.golden.results.result import result_of
from goldguard.golden.results.scenario import judge_scenario
from goldguard.golden.runners.python import runs_on_python
from goldguard.golden.sandbox.fixture import Fixture, fixture_key
from goldguard.golden.sandbox.state import check_state, with_state


def judge(
    vector: Vector,
    target: Target,
    golden: Outcome,
    real: Outcome,
    fixtures: Mapping[str, Fixture] | None = None,
) -> Result:
    """The vector's result. `fixtures` are needed for one that ran in a sandbox."""
    fixture = (fixtures or {})[fixture_key(vector)] if "state" in real else None
    if "steps" in vector:
        return _with_run(judge_scenario(vector, target, golden, real, fixture), target, golden, real)
    expected = expected_by(vector)
    shown, objection = real, None
    try:
        tolerance = Tolerance.of(vector.get("tolerance", target.tolerance))
        objection = golden_objection(vector, target, golden)
        if fixture and not objection:
            objection = _objection_to_state(vector, fixture, golden, tolerance)
        if not objection and not _are_both_silent(golden, real):
            expected |= _left_to_golden(expected, golden)
        finding = _check_real(expected, real, golden, tolerance)
        if fixture:
            left: State = {} if objection else golden.get("state", {})
            finding = with_state(finding, check_state(vector, fixture, real["state"], left, tolerance), real)
        if objection and finding.status in ("PASS", "UNCHECKED"):
            finding, shown = objection, golden
        elif objection:
            finding = dataclasses.replace(finding, reason=f"{finding.reason} {objection.reason}".strip())
    except BadMatcher as error:
        finding = Finding.of_bad_matcher(error)
    result = result_of(vector, finding, expected, shown)
    if objection or real.get("unloaded"):
        result["broken"] = (objection or finding).reason
    elif not expected and not fixture:
        result["broken"] = NO_ORACLE
    return _with_run(result, target, golden, real)


def _with_run(result: Result, target: Target, golden: Outcome, real: Outcome) -> Result:
    """The result with what is known of how the vector was run."""
    if "isolation" in real:
        result["isolation"] = real["isolation"]
    if result["status"] == "PASS":
        return result
    if hint := refusal_hint([*real.get("refused", []), *golden.get("refused", [])], bool(target.database)):
        result["reason"] = f"{result['reason']} {hint}".strip()
        if result.get("broken", NO_ORACLE) != NO_ORACLE:
            result["broken"] += f" {hint}"
    if "kept" in real:
        result["kept"] = [outcome["kept"] for outcome in (real, golden) if "kept" in outcome]
    return result


def _check_real(expected: Expected, real: Outcome, golden: Outcome, tolerance: Tolerance) -> Finding:
    if "unsupported" in real:
        return Finding("UNSUPPORTED", 1.0, "none", real["unsupported"])
    if expected.keys() == {"fails"} and is_unimplemented(real) and not is_unimplemented(golden):
        return Finding("FAIL", 1.0, "exception_mismatch", "The code is not implemented, which is no refusal.")
    finding = check(expected, real, tolerance)
    if finding.status == "ERROR":
        return dataclasses.replace(finding, reason=f"The code {finding.reason}.")
    return finding


def _has_run(golden: Outcome) -> bool:
    return not golden.keys() <= {"id", "unsupported"}


def golden_objection(vector: Vector, target: Target, golden: Outcome) -> Finding | None:
    """What is wrong with the golden on this vector: it cannot run, or it contradicts the vector."""
    if not _has_run(golden):
        return None
    stated = expected_by(vector)
    binding = stated if golden.get("printed") else asked_of_golden(vector, target)
    if "fault" in golden:
        return Finding("ERROR", 1.0, "golden_error", f"The golden {golden['fault']}.")
    if not binding:
        unanswered = "value" not in golden or has_failed(golden)
        if unanswered and _leaves_value_open(stated) and (stated or not raised_one_of(target.errors, golden)):
            return Finding("ERROR", 1.0, "golden_error", f"The golden {describe_outcome(golden)}.")
        return None
    finding = check(binding, golden, Tolerance.of(vector.get("tolerance", target.tolerance)))
    if finding.status == "PASS":
        return None
    if finding.status == "ERROR":
        return Finding("ERROR", 1.0, "golden_error", f"The golden {finding.reason}.")
    reason = "The golden disagrees with the expected value, so one of them is wrong."
    return Finding("ERROR", finding.drift, "golden_mismatch", reason, finding.differences)


def _objection_to_state(
    vector: Vector, fixture: Fixture, golden: Outcome, tolerance: Tolerance
) -> Finding | None:
    """What is wrong with what the golden left in its sandbox."""
    if "state" not in golden:
        return None
    stated = expected_by(vector)
    if has_failed(golden) and stated and "raises" not in stated and stated.get("exit", 0) == 0:
        return Finding("ERROR", 1.0, "golden_error", f"The golden {describe_outcome(golden)}.")
    finding = check_state(vector, fixture, golden["state"], {}, tolerance)
    if finding.status in ("PASS", "UNCHECKED"):
        return None
    if finding.status == "ERROR":
        return Finding("ERROR", 1.0, "golden_error", f"In the golden's run: {finding.reason}")
    reason = "The golden disagrees with the fixture's expected state, so one of them is wrong."
    reason += f" It {describe_outcome(golden)}." if has_failed(golden) else ""
    return Finding("ERROR", finding.drift, "golden_mismatch", reason, finding.differences)


def _are_both_silent(golden: Outcome, real: Outcome) -> bool:
    """True if both sides work only by side effects: a function returns None, and a program prints nothing."""
    return all(
        "state" in outcome
        and not has_failed(outcome)
        and outcome.get("value", ...) == ("" if outcome.get("printed") else None)
        for outcome in (golden, real)
    )


def asked_of_golden(vector: Vector, target: Target) -> Expected:
    """What the vector asks of a Python golden, which has no exit or streams, and refuses by `errors`."""
    stated = expected_by(vector)
    binding: Expected = {key: stated[key] for key in ("output", "raises") if key in stated}
    if "raises" in binding and target.errors and not runs_on_python(target):
        return {"fails": True}  # Python has no RangeError.
    refused = stated.get("exit", 0) != 0 and target.errors and "input" in vector and "args" not in vector
    return binding or ({"fails": True} if refused else {})


def _leaves_value_open(stated: Expected) -> bool:
    return stated.keys() <= {"exit", "stderr"} and stated.get("exit", 0) == 0


def _left_to_golden(stated: Expected, golden: Outcome) -> Expected:
    if not (_has_run(golden) and _leaves_value_open(stated)):
        return {}
    return {"fails": True} if has_failed(golden) else expected_like(golden)
