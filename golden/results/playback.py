"""Playing a scenario back: its replies are held to its steps again, in the order in which they came."""

import shlex
from dataclasses import dataclass, field, replace

from goldguard.core.terminal import clipped
from goldguard.core.values import spelled
from goldguard.golden.comparison.expectations import describe_expected, describe_outcome, is_unimplemented
from goldguard.golden.comparison.matchers import BadMatcher
from goldguard.golden.comparison.values import Finding, Tolerance
from goldguard.golden.model.records import Exchange, Outcome, Vector
from goldguard.golden.model.targets import Target
from goldguard.golden.playing.session import Session
from goldguard.golden.steps.actions import COMMAND, SERVICE, Step, action_of, expected_of

_LAST_STEPS = 12
_WIDTH = 600
_DISAGREES = "The golden disagrees with this step, so one of them is wrong."
_PASSED = Finding("PASS", 0.0, "exact")


@dataclass
class Playback:
    """How a scenario went. `step`, from 1, is the one that failed, and `reply` what came back there."""

    finding: Finding = _PASSED
    step: int = 0
    reply: Outcome = field(default_factory=Outcome)
    expected: str = ""
    exchange: list[Exchange] = field(default_factory=list)


def played_back(vector: Vector, target: Target, outcome: Outcome) -> Playback:
    if "unsupported" in outcome:
        return Playback(Finding("UNSUPPORTED", 1.0, "none", outcome["unsupported"]))
    session = Session(target.kind, Tolerance.of(vector.get("tolerance", target.tolerance)))
    steps, replies = vector["steps"], outcome.get("replies", [])
    sent: list[tuple[int, Step, Outcome]] = []
    for at, (step, reply) in enumerate(zip(steps, replies, strict=False), 1):
        if session.leaves_out(step):
            if step["made"]["changes"]:
                return Playback()
            continue
        sent.append((at, session.action(step), reply))
        if (finding := _finding(session, step, reply)).status != "PASS":
            exchange = [
                Exchange(step=number, sent=describe_action(action), reply=describe_reply(answer))
                for number, action, answer in sent[-_LAST_STEPS:]
            ]
            return Playback(finding, at, reply, describe_step(target.kind, session.expected(step)), exchange)
    if "fault" in outcome or len(replies) < len(steps):
        return Playback(Finding("ERROR", 1.0, "error", f"The code {outcome.get('fault', 'ended early')}."))
    return Playback()


def _finding(session: Session, step: Step, reply: Outcome) -> Finding:
    if "left_out" in reply:
        return Finding("ERROR", 1.0, "error", "The step was not sent.")
    try:
        finding = session.finding(step, reply)
    except BadMatcher as error:
        return Finding.of_bad_matcher(error)
    if finding.status == "PASS" and is_unimplemented(reply) and not step.keys() & {"raises", "stderr"}:
        return Finding("FAIL", 1.0, "exception_mismatch", "The code is not implemented, which is no refusal.")
    if breaches := reply.get("breaches"):
        broken = Finding("FAIL", 1.0, "contract_mismatch")
        return replace(
            broken if finding.status == "PASS" else finding, differences=finding.differences + breaches
        )
    return finding


def model_objection(vector: Vector, target: Target, golden: Outcome) -> Playback | None:
    """What is wrong with the golden on this scenario. Only a known-good program has replies."""
    if "replies" in golden and (played := played_back(vector, target, golden)).finding.status != "PASS":
        reason = played.finding.reason.replace("The code", "The golden") or _DISAGREES
        return replace(
            played, finding=replace(played.finding, status="ERROR", match="golden_mismatch", reason=reason)
        )
    if "fault" in golden:
        return Playback(Finding("ERROR", 1.0, "golden_error", f"The golden {golden['fault']}."))
    if not (found := golden.get("disagreement")):
        return None
    step = vector["steps"][found["step"] - 1]
    before = ", ".join(map(str, golden["unanswered"]))
    silent = f" It said nothing of step {before}." if before else ""
    told = Exchange(
        step=found["step"],
        sent=describe_action(action_of(step)),
        reply=describe_step(target.kind, found["answer"]),
    )
    finding = Finding("ERROR", 1.0, "golden_mismatch", _DISAGREES + silent)
    return Playback(finding, found["step"], {}, describe_step(target.kind, expected_of(step)), [told])


def describe_action(action: Step) -> str:
    if "method" in action:
        return clipped(f"{action['method']}({spelled(action.get('input', []))[1:-1]})", _WIDTH)
    parts = [
        action["request"] if "request" in action else shlex.join(action.get("args", [])) or "no arguments"
    ]
    parts += [f"[{name}: {text}]" for name, text in action.get("headers", {}).items()]
    parts += [f"< {spelled(action['stdin'])}"] if "stdin" in action else []
    parts += [spelled(action["input"])] if "input" in action else []
    return clipped(" ".join(parts), _WIDTH)


def describe_reply(reply: Outcome) -> str:
    if "fault" in reply:
        return reply["fault"]
    if "status" in reply:
        return clipped(
            f"{reply['status']} {'' if reply.get('stdout') == '' else spelled(reply['value'])}".strip(),
            _WIDTH,
        )
    if "stdout" not in reply:
        return clipped(describe_outcome(reply), _WIDTH)
    streams = [
        f"{key} {spelled(text.rstrip())}" for key in ("stdout", "stderr") if (text := str(reply.get(key, "")))
    ]
    return clipped(", ".join([f"exit status {reply['exit']}", *streams]), _WIDTH)


def describe_step(kind: str, expected: Step) -> str:
    """What a step expects, with what holds where it says nothing."""
    if kind == SERVICE:
        expected = {"status": expected.get("status", "below 400"), **expected}
        return describe_expected(expected).replace('"below 400"', "below 400", 1)
    return describe_expected({"exit": 0, **expected} if kind == COMMAND else expected) or "no exception"
