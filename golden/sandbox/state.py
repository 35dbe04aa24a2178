"""Whether a run left what its fixture expects or, where that says nothing, what the golden left."""

import re

from goldguard.golden.comparison.values import MAX_DIFFERENCES, Finding, Tolerance
from goldguard.golden.model.records import Outcome, State, Vector
from goldguard.golden.sandbox.fixture import Fixture
from goldguard.golden.sandbox.http.kind import NOT_INTERCEPTED, UNROUTED
from goldguard.golden.sandbox.protocol import UNSTATED

_NETWORK_ERROR = re.compile(
    r"name resolution|name or service not known|nodename nor servname|could ?n.t (?:resolve|connect)"
    r"|no such host|failed to connect"
    r"|network is unreachable|connection refused|ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|UnknownHost",
    re.IGNORECASE,
)
_NO_NETWORK = "This may be the sandbox's doing: it has no network. Put the replies in http_routes.json."
_NO_ORACLE = (
    "Nothing says what is right: give the vector an expected value, give its fixture an expected state, "
    "or write the target's golden."
)
_PASSED = Finding("PASS", 0.0, "exact")


def check_state(
    vector: Vector, fixture: Fixture, state: State, golden: State, tolerance: Tolerance
) -> Finding:
    """One finding over all kinds: UNCHECKED if nothing says what is right. `golden` is empty if none ran."""
    # A call without a route comes first, as the likely cause of the rest. Then what is stored, then traffic.
    parts = sorted(fixture.parts.values(), key=lambda part: part.listens)
    findings = [finding for part in parts for finding in part.compare(vector, state, golden, tolerance)]
    findings.sort(key=lambda finding: finding.match != UNROUTED)
    failed = [finding for finding in findings if finding.status == "FAIL"]
    if complaints := state.get("complaints"):
        return _joined([Finding("ERROR", 1.0, "sandbox_error"), *failed], " ".join(complaints))
    if shown := failed or [finding for finding in findings if finding.match == UNSTATED]:
        return _joined(shown, " ".join(finding.reason for finding in shown if finding.reason))
    return _PASSED if findings else Finding("UNCHECKED", 1.0, "none", _NO_ORACLE)


def _joined(findings: list[Finding], reason: str) -> Finding:
    worst = max(findings, key=lambda finding: finding.drift)
    differences = [item for finding in findings for item in finding.differences]
    return Finding(worst.status, worst.drift, worst.match, reason, differences[:MAX_DIFFERENCES])


def with_state(answer: Finding, state: Finding, outcome: Outcome) -> Finding:
    """One finding for what a run answered and what it left."""
    objects = state.status in ("FAIL", "ERROR") or state.match == UNSTATED
    if answer.status == "UNCHECKED" or (answer.status == "PASS" and objects):
        leading, other = state, _PASSED
    elif state.status in ("PASS", "UNCHECKED"):
        leading, other = answer, _PASSED
    elif state.status == "ERROR" or (state.match == UNROUTED and "fault" not in outcome):
        # The likely cause of a wrong answer.
        leading, other = state, answer
    else:
        leading, other = answer, state
    if leading.status in ("PASS", "UNCHECKED"):
        return leading
    reasons = [leading.reason, other.reason]
    if NOT_INTERCEPTED not in " ".join(reasons) and _NETWORK_ERROR.search(_said(outcome)):
        reasons.append(NOT_INTERCEPTED if "calls" in outcome["state"] else _NO_NETWORK)
    drift, reason = max(leading.drift, other.drift), " ".join(filter(None, reasons))
    return Finding(leading.status, drift, leading.match, reason, leading.differences + other.differences)


def _said(outcome: Outcome) -> str:
    raised = outcome["raised"]["message"] if "raised" in outcome else ""
    return " ".join([raised, outcome.get("stderr", "")[-10_000:], outcome.get("stdout", "")[-2000:]])
