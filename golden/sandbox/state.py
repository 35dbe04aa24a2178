"""Whether a run left what its fixture expects or, where that says nothing, what the golden left."""

import re
from typing import Any

from goldguard.golden.comparison.expectations import Finding
from goldguard.golden.comparison.numbers import Tolerance
from goldguard.golden.comparison.values import MAX_DIFFERENCES, NOTHING, Comparison
from goldguard.golden.model.records import Difference, Outcome, Vector
from goldguard.golden.sandbox.calls import calls_like, compare_calls, described
from goldguard.golden.sandbox.files import compare_files
from goldguard.golden.sandbox.fixture import Fixture
from goldguard.golden.sandbox.rows import changed_tables, compare_tables, table_summaries

# What a run left, under "files", "tables" and "calls", with "complaints" about what could not be recorded.
State = dict[str, Any]

_NETWORK_ERROR = re.compile(
    r"name resolution|name or service not known|nodename nor servname|could ?n.t (?:resolve|connect)"
    r"|no such host|failed to connect"
    r"|network is unreachable|connection refused|ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|UnknownHost",
    re.IGNORECASE,
)
_NOT_INTERCEPTED = (
    "This may be the sandbox's doing: it cannot intercept a client that ignores the proxy variables. "
    "Make the client use HTTPS_PROXY or BASE_URL."
)
_NO_NETWORK = "This may be the sandbox's doing: it has no network. Put the replies in http_routes.json."
_NO_ORACLE = (
    "Nothing says what is right: give the vector an expected value, give its fixture an expected state, "
    "or write the target's golden."
)
_UNSTATED = "unstated_effect"
_FILES_CHANGED = (
    "The run changed files, and nothing says that it should. If it should, put them into the fixture's "
    "fs_expected/, or under the vector's `absent` or `ignore`."
)
_TABLES_CHANGED = (
    "Nothing says that these tables should end as they did. If they should, give their rows in the fixture's "
    'db_expected.json, or {"$any": "rows"} for any rows.'
)
_NO_CALL = (
    "No route of the fixture was called. If none should be, write [] into its http_expected_calls.json. "
    + _NOT_INTERCEPTED
)


def check_state(
    vector: Vector, fixture: Fixture, outcome: Outcome, golden: State, tolerance: Tolerance
) -> Finding:
    """UNCHECKED if there was nothing to compare an effect with. `golden` is empty where none ran."""
    state = outcome["state"]
    parts = _comparisons(vector, fixture, state, golden, tolerance)
    unrouted: list[Difference] = [
        {"path": f"http[{at}]", "expected": "a call that has a route", "actual": described(call)}
        for at, call in enumerate(state.get("calls", []))
        if not call["routed"]
    ]
    parts = [Comparison(1.0, "unrouted_call", unrouted), *parts] if unrouted else parts
    differences = [item for part in parts for item in part.differences][:MAX_DIFFERENCES]
    if complaints := state.get("complaints"):
        return Finding("ERROR", 1.0, "sandbox_error", " ".join(complaints), differences)
    worst = max(parts, key=lambda part: part.drift, default=None)
    if worst is None or worst.drift == 0:
        return _unstated_effects(vector, fixture, state, golden, tolerance) or (
            Finding("PASS", 0.0, "exact") if worst else Finding("UNCHECKED", 1.0, "none", _NO_ORACLE)
        )
    no_call_came = state.get("calls") == [] and any(part.match == "calls_mismatch" for part in parts)
    reason = f"No call reached the fixture server. {_NOT_INTERCEPTED}" if no_call_came else ""
    return Finding("FAIL", worst.drift, worst.match, reason, differences)


def with_state(answer: Finding, state: Finding, outcome: Outcome) -> Finding:
    """One finding for what a run answered and what it left."""
    objects = state.status in ("FAIL", "ERROR") or state.match == _UNSTATED
    if answer.status == "UNCHECKED" or (answer.status == "PASS" and objects):
        leading, other = state, Finding("PASS", 0.0, "exact")
    elif state.status in ("PASS", "UNCHECKED"):
        leading, other = answer, Finding("PASS", 0.0, "exact")
    elif state.status == "ERROR" or (state.match == "unrouted_call" and "fault" not in outcome):
        # The likely cause of a wrong answer.
        leading, other = state, answer
    else:
        leading, other = answer, state
    if leading.status in ("PASS", "UNCHECKED"):
        return leading
    reasons = [leading.reason, other.reason]
    if _NOT_INTERCEPTED not in " ".join(reasons) and _NETWORK_ERROR.search(_said(outcome)):
        reasons.append(_NOT_INTERCEPTED if "calls" in outcome["state"] else _NO_NETWORK)
    return Finding(
        leading.status,
        max(leading.drift, other.drift),
        leading.match,
        " ".join(filter(None, reasons)),
        leading.differences + other.differences,
    )


def _unstated_effects(
    vector: Vector, fixture: Fixture, state: State, golden: State, tolerance: Tolerance
) -> Finding | None:
    """Where nothing says what is right, files and tables stay as they were, and some route is called."""
    found: dict[str, list[Difference]] = {}
    rules = fixture.file_rules(vector)
    if "files" in state and not (rules.are_stated or "files" in golden):
        found[_FILES_CHANGED] = compare_files(
            rules.final_tree(), state["files"], rules, tolerance
        ).differences
    if "tables" in state and (fixture.expected_rows or "tables" not in golden):
        before = table_summaries(golden["tables"]) if "tables" in golden else fixture.seeded_tables
        named = [*(fixture.expected_rows or ()), *fixture.free_tables]
        found[_TABLES_CHANGED] = changed_tables(before, table_summaries(state["tables"]), named)
    if fixture.routes and state.get("calls") == [] and not (fixture.expected_calls or "calls" in golden):
        found[_NO_CALL] = [{"path": "http", "expected": "a call to one of the routes", "actual": NOTHING}]
    differences = [item for items in found.values() for item in items][:MAX_DIFFERENCES]
    reason = " ".join(reason for reason, items in found.items() if items)
    return Finding("UNCHECKED", 1.0, _UNSTATED, reason, differences) if differences else None


def _said(outcome: Outcome) -> str:
    raised = outcome["raised"]["message"] if "raised" in outcome else ""
    return " ".join([raised, outcome.get("stderr", "")[-10_000:], outcome.get("stdout", "")[-2000:]])


def _comparisons(
    vector: Vector, fixture: Fixture, state: State, golden: State, tolerance: Tolerance
) -> list[Comparison]:
    parts = []
    rules = fixture.file_rules(vector)
    if "files" in state and (rules.are_stated or "files" in golden):
        files = rules.final_tree() if rules.are_stated else golden["files"]
        comparison = compare_files(files, state["files"], rules, tolerance)
        # That the seed is untouched proves nothing by itself: a program that does nothing would pass.
        parts += [comparison] if comparison.drift or not rules.expect_no_change else []
    if "tables" in state and fixture.expected_rows:
        parts.append(compare_tables(fixture.expected_rows, state["tables"], tolerance, whole=False))
    elif "tables" in state and "tables" in golden:
        free = {name.lower() for name in fixture.free_tables}
        wanted, left = (
            {name: rows for name, rows in side["tables"].items() if name.lower() not in free}
            for side in (golden, state)
        )
        parts.append(compare_tables(wanted, left, tolerance, whole=True))
    if why := state.get("unreadable_database"):
        broken: Difference = {"path": "db", "expected": "a database that can be read", "actual": why}
        parts.append(Comparison(1.0, "rows_mismatch", [broken]))
    if "calls" in state and (fixture.expected_calls or "calls" in golden):
        calls = fixture.expected_calls or calls_like(golden["calls"])
        parts.append(compare_calls(calls, state["calls"], tolerance))
    return parts
