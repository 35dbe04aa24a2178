"""The judgement of one scenario: its steps, what it left, and what its golden makes of it."""

import dataclasses

from goldguard.core.terminal import clipped
from goldguard.golden.comparison.expectations import (
    is_unimplemented,
)
from goldguard.golden.comparison.matchers import BadMatcher
from goldguard.golden.comparison.values import Finding, Tolerance
from goldguard.golden.model.records import Outcome, Result, Vector, has_failed, has_state_checked
from goldguard.golden.model.targets import Target
from goldguard.golden.results.playback import model_objection, played_back
from goldguard.golden.results.result import result_of, telling_lines
from goldguard.golden.sandbox.fixture import Fixture
from goldguard.golden.sandbox.http.kind import UNROUTED
from goldguard.golden.sandbox.state import check_state, with_state

NOT_BEGUN = "not_implemented"
_SERVER_ERROR = 500


def judge_scenario(
    vector: Vector, target: Target, golden: Outcome, real: Outcome, fixture: Fixture | None
) -> Result:
    played, objection = played_back(vector, target, real), model_objection(vector, target, golden)
    if fixture and has_state_checked(vector) and played.finding.status in ("PASS", "FAIL"):
        played.finding = _with_state_left(vector, target, fixture, played.finding, real)
    if objection and played.finding.status == "PASS":
        played, real = objection, golden
    elif objection:
        place = f"At step {objection.step}: " if objection.step else ""
        reason = f"{played.finding.reason} {place}{objection.finding.reason}".strip()
        played.finding = dataclasses.replace(played.finding, reason=reason)
    result = result_of(vector, played.finding, {}, played.reply | {"stderr": _said(played.reply, real)})
    if played.step:
        result["input"] = f"step {played.step} of {len(vector['steps'])}: {played.exchange[-1]['sent']}"
        result |= {"failed_step": played.step, "exchange": played.exchange, "expected": played.expected}
        if not has_failed(played.reply):
            result["actual"] = played.exchange[-1]["reply"]
        if made := vector["steps"][played.step - 1].get("made"):
            result["operation"] = made["operation"]
    # A skeleton may raise as soon as it is made.
    is_skeleton = "NotImplementedError" in real.get("fault", "") or is_unimplemented({**real, "exit": 1})
    if objection or (real.get("unloaded") and not is_skeleton):
        last = "" if objection else clipped(" ".join(telling_lines(result["stderr"], 2)), 400)
        result["broken"] = f"{(objection or played).finding.reason} {last and 'It printed: '}{last}".strip()
    elif real.get("unloaded"):
        result["match"] = NOT_BEGUN
    return result


def _said(reply: Outcome, run: Outcome) -> str:
    """What the target printed, if that may explain the reply. A service logs much that does not."""
    if "stderr" in reply or reply.get("status", _SERVER_ERROR) < _SERVER_ERROR:
        return reply.get("stderr", "")
    return run.get("stderr") or run.get("stdout", "")


def _with_state_left(
    vector: Vector, target: Target, fixture: Fixture, steps: Finding, real: Outcome
) -> Finding:
    """The steps say what a scenario does, so only what its fixture states is compared, at its end."""
    try:
        left = check_state(
            vector, fixture, real["state"], {}, Tolerance.of(vector.get("tolerance", target.tolerance))
        )
    except BadMatcher as error:
        return Finding.of_bad_matcher(error)
    counts = left.status in ("FAIL", "ERROR") and (steps.status == "PASS" or left.match == UNROUTED)
    return with_state(steps, left, real) if counts else steps
