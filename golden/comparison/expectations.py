"""Whether one run did what its vector, or its golden, says."""

import re
from typing import Any, cast

from goldguard.core.terminal import clipped
from goldguard.core.values import Json, spelled
from goldguard.golden.comparison.matchers import escaped, searches_text
from goldguard.golden.comparison.printed import bare_text
from goldguard.golden.comparison.values import NOTHING, Comparison, Finding, Tolerance, compare
from goldguard.golden.model.records import (
    EXPECTATIONS,
    Outcome,
    Vector,
    has_failed,
    has_value,
)

# The keys of records.EXPECTATIONS, and "fails": any exception or non-zero exit will do.
Expected = dict[str, Json]

_TRACEBACK_END = re.compile(r"^([\w.]+)(?::.*)?$", re.MULTILINE)
_NODE_STACK = re.compile(r"^(\w+)(?: \[(\w+)\])?(?::.*)?\n    at .*:\d+:\d+", re.MULTILINE)
_STUB = re.compile(
    r"^(?:raised )?NotImplementedError\b|(?:^|: )(?i:not (?:yet )?implemented|unimplemented)\W*$",
    re.MULTILINE,
)
_SHOWN = 2000
NO_ORACLE = "Nothing says what is right: give the vector an expected value, or write the target's golden."


def expected_by(vector: Vector) -> Expected:
    return {key: cast(Json, vector.get(key)) for key in EXPECTATIONS if key in vector}


def expected_like(golden: Outcome) -> Expected:
    return {"output": escaped(golden["value"])}


def is_unimplemented(outcome: Outcome) -> bool:
    """True for the way in which a skeleton fails."""
    said = f"{describe_outcome(outcome)}\n{outcome.get('stderr', '')}" if has_failed(outcome) else ""
    return bool(_STUB.search(said))


def check(expected: Expected, outcome: Outcome, tolerance: Tolerance) -> Finding:
    if "fault" in outcome:
        return Finding("ERROR", 1.0, "error", outcome["fault"])
    if has_failed(outcome) and not _allows_failure(expected, outcome):
        return Finding("ERROR", 1.0, "error", describe_outcome(outcome))
    if not expected:
        return Finding("UNCHECKED", 1.0, "none", NO_ORACLE)
    parts = [_check_part(key, wanted, outcome, tolerance) for key, wanted in expected.items()]
    worst = max(parts, key=lambda part: part.drift)
    if worst.drift == 0:
        return Finding("PASS", 0.0, next((part.match for part in parts if part.match != "exact"), "exact"))
    differences = [item for part in parts for item in part.differences]
    return Finding("FAIL", worst.drift, worst.match, "", differences)


def raised_one_of(names: list[str], outcome: Outcome) -> bool:
    wanted = {name.rpartition(".")[2] for name in names}
    if "raised" in outcome:
        types = outcome["raised"]["types"]
        # A skeleton's NotImplementedError is a RuntimeError too, and must not pass for one.
        return not wanted.isdisjoint(types[:1] if types[:1] == ["NotImplementedError"] else types)
    if not outcome.get("printed") or outcome["exit"] == 0:
        return False
    # A Python traceback also quotes source lines, which may name any exception.
    before, marker, traceback = outcome.get("stderr", "").rpartition("Traceback (most recent call last):")
    if marker and (end := _TRACEBACK_END.search(traceback)):
        return end[1].rpartition(".")[2] in wanted
    # So does a Node.js stack, and its message may name one that was never imported.
    if thrown := _NODE_STACK.search(traceback):
        return not wanted.isdisjoint(thrown.groups())
    return not wanted.isdisjoint(re.findall(r"\w+", before + traceback))


def describe_expected(expected: Expected) -> str:
    return clipped(", ".join(_describe_part(key, wanted) for key, wanted in expected.items()), _SHOWN)


def _describe_part(key: str, wanted: Any) -> str:
    if key in ("fails", "raises"):
        return "an error" if key == "fails" else f"raises {wanted}"
    return {"output": "", "exit": "exit status "}.get(key, f"{key} ") + spelled(wanted)


def describe_outcome(outcome: Outcome) -> str:
    if "raised" in outcome:
        return f"raised {outcome['raised']['types'][0]}: {outcome['raised']['message']}".removesuffix(": ")
    if has_value(outcome):
        return clipped(spelled(outcome["value"]), _SHOWN)
    return f"exited with status {outcome['exit']}" if "exit" in outcome else NOTHING


def _allows_failure(expected: Expected, outcome: Outcome) -> bool:
    return "raises" in expected or "fails" in expected or ("exit" in expected and "raised" not in outcome)


def _check_part(key: str, wanted: Any, outcome: Outcome, tolerance: Tolerance) -> Comparison:
    if key == "output" and "value" in outcome:
        return _check_value(wanted, outcome, tolerance)
    if key in ("stdout", "stderr"):
        return _check_stream(key, wanted, str(outcome.get(key, "")))
    if key == "exit":
        if (status := outcome.get("exit", 0)) == wanted:
            return Comparison(0.0, "exact")
        path, match, actual = "exit", "exit_mismatch", f"exit status {status}"
    elif (key == "raises" and raised_one_of([wanted], outcome)) or (key == "fails" and has_failed(outcome)):
        return Comparison(0.0, "exception")
    else:
        path, match = ("$", "type_mismatch") if key == "output" else ("raises", "exception_mismatch")
        actual = clipped(describe_outcome(outcome), 200)
    expected = describe_expected({key: wanted})
    return Comparison(1.0, match, [{"path": path, "expected": expected, "actual": actual}])


def _check_value(wanted: Json, outcome: Outcome, tolerance: Tolerance) -> Comparison:
    comparison = compare(wanted, outcome["value"], tolerance)
    if comparison.drift and outcome.get("printed") and _may_match_text(wanted, outcome["value"]):
        as_text = _check_stream("$", wanted, outcome["stdout"])
        if as_text.drift == 0:
            return Comparison(0.0, "text")
    return comparison


def _may_match_text(wanted: Json, value: Json) -> bool:
    """Whether to try the printed text too. A matcher gets that of a number, but no brackets or quotes."""
    return isinstance(wanted, str) or (searches_text(wanted) and not isinstance(value, list | dict | str))


def _check_stream(name: str, wanted: Json, stream: str) -> Comparison:
    whole = stream.replace("\r\n", "\n")
    if wanted in (stream, whole):
        return Comparison(0.0, "exact")
    comparison = compare(wanted, bare_text(stream), root=name)
    if comparison.drift and isinstance(wanted, dict) and compare(wanted, whole).drift == 0:
        return Comparison(0.0, "matcher")
    return comparison
