"""One scenario as it goes on. The driver and the judge each keep a session, and so come to the same end."""

import re
from typing import Any
from urllib.parse import quote

from goldguard.core.values import Json
from goldguard.golden.comparison.expectations import Expected, check, describe_outcome
from goldguard.golden.comparison.matchers import escaped, matcher_in
from goldguard.golden.comparison.printed import bare_text
from goldguard.golden.comparison.values import NOTHING, Finding, Tolerance, compare
from goldguard.golden.model.records import Difference, Outcome, has_failed
from goldguard.golden.playing.binding import Values, bound, nearest
from goldguard.golden.steps.actions import (
    COMMAND,
    FIRST_ERROR_STATUS,
    Step,
    action_of,
    expected_of,
    expects_success,
)
from goldguard.golden.steps.names import FromText, filled, filled_text, kind_of, names_in, text_of, whole_name

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_STREAMS = ("stdout", "stderr")


class Session:
    """The values that a scenario's names have so far."""

    def __init__(self, kind: str, tolerance: Tolerance):
        self._kind, self._tolerance = kind, tolerance
        self._values: Values = {"$": "$"}
        self._holders: dict[tuple[str, str], str] = {}  # The latest name of each kind and value.

    def leaves_out(self, step: Step) -> bool:
        """True for a generated step that may mean another thing to the code than it did to the model."""
        if "made" not in step:
            return False
        if {text for _, text in self._holders}.intersection(step["made"].get("stand_ins", ())):
            return True
        used = names_in(action_of(step))
        if any(name not in self._values for name in used):
            return True
        older = {name for name in used if self._holders[self._holding(name)] != name}
        return bool(older) and not (expects_success(step) and older <= set(names_in(expected_of(step))))

    def action(self, step: Step) -> Step:
        """The step's action with its names replaced."""
        action = action_of(step)
        for key, value in action.items():
            if key == "request":
                action[key] = filled_text(value, self._values, _for_url)
            else:
                action[key] = filled(value, self._values, _typed if key == "input" else text_of)
        return action

    def expected(self, step: Step) -> Expected:
        """What the step expects, with the names that have a value replaced."""
        return {
            key: filled(value, self._values, escaped if key == "output" else text_of)
            for key, value in expected_of(step).items()
        }

    def finding(self, step: Step, reply: Outcome) -> Finding:
        """Whether the reply is as the step expects. New names take their values from it."""
        if "fault" in reply:
            return Finding("ERROR", 1.0, "error", f"The code {reply['fault']}.")
        self._bind(expected_of(step), reply)
        expected = self.expected(step)
        findings = [_status_finding(expected, reply), _headers_finding(expected, reply)]
        rest = {key: value for key, value in expected.items() if key not in ("status", "reply_headers")}
        rest = {"exit": 0} | rest if self._kind == COMMAND else rest
        if has_failed(reply) and "raises" not in rest and "exit" not in rest:
            difference = Difference(path="raises", expected=NOTHING, actual=describe_outcome(reply))
            findings.append(Finding("FAIL", 1.0, "exception_mismatch", "", [difference]))
        elif rest:
            findings.append(check(rest, reply, self._tolerance))
        failed = [finding for finding in findings if finding and finding.status != "PASS"]
        differences = [difference for finding in failed for difference in finding.differences]
        if not failed:
            return Finding("PASS", 0.0, "exact")
        return Finding("FAIL", max(finding.drift for finding in failed), failed[0].match, "", differences)

    def _holding(self, name: str) -> tuple[str, str]:
        return kind_of(name), text_of(self._values[name])

    def _bind(self, expected: Step, reply: Outcome) -> None:
        new = [name for name in names_in(expected) if name not in self._values]
        for wanted, *readings in _readings(expected, reply) if new else ():
            if any(name not in self._values for name in names_in(wanted)):
                tries = (bound(wanted, actual, self._values, self._tolerance) for actual in readings)
                found = next((values for values in tries if values), None)
                self._values = found or nearest(wanted, readings[0], self._values)
        self._holders |= {self._holding(name): name for name in new if name in self._values}


def _readings(expected: Step, reply: Outcome) -> list[list[Any]]:
    """Each expected value, followed by the ways in which the reply's may be read."""
    found: list[list[Any]] = []
    if "output" in expected and "value" in reply:
        texts = _texts(reply["stdout"], expected["output"]) if reply.get("printed") else []
        is_blank = reply.get("printed") and not reply["stdout"].strip()
        found.append([expected["output"], None if is_blank else reply["value"], *texts])
    streams = [(expected[key], str(reply.get(key, ""))) for key in _STREAMS if key in expected]
    headers = reply.get("headers", {})
    named = [
        (value, headers.get(name.lower(), "")) for name, value in expected.get("reply_headers", {}).items()
    ]
    return found + [[wanted, *_texts(text, wanted)] for wanted, text in streams + named if text.strip()]


def _texts(stream: str, wanted: Json) -> list[str]:
    if whole_name(wanted):
        return [FromText(bare_text(stream))] if stream.strip() else []
    return [bare_text(stream), stream.replace("\r\n", "\n")]


def _status_finding(expected: Expected, reply: Outcome) -> Finding | None:
    status, wanted = reply.get("status"), expected.get("status")
    if status is None or (status < FIRST_ERROR_STATUS if wanted is None else status == wanted):
        return None
    difference = Difference(path="status", expected=str(wanted or "below 400"), actual=str(status))
    return Finding("FAIL", 1.0, "status_mismatch", "", [difference])


def _headers_finding(expected: Step, reply: Outcome) -> Finding | None:
    if "reply_headers" not in expected:
        return None
    stated = expected["reply_headers"].items()
    wanted: Any = {name.lower(): value if matcher_in(value) else text_of(value) for name, value in stated}
    actual: Any = {name: text for name, text in reply.get("headers", {}).items() if name in wanted}
    return Finding.of(compare(wanted, actual, root="reply_headers"))


def _for_url(value: Json) -> str:
    return "$" if value == "$" else quote(text_of(value), safe="", errors="surrogateescape")


def _typed(value: Json) -> Json:
    return int(value) if isinstance(value, FromText) and _INTEGER.fullmatch(value) else value
