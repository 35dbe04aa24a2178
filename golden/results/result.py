"""A finding as the result that reports show, for a vector and for a scenario alike."""

import re
import shlex

from goldguard.core.secrets import masked
from goldguard.core.terminal import clipped, counted
from goldguard.core.values import spelled
from goldguard.golden.comparison.expectations import (
    Expected,
    describe_expected,
    describe_outcome,
    expected_by,
)
from goldguard.golden.comparison.values import Finding
from goldguard.golden.model.records import Outcome, Result, Vector

_NAMES_AN_ERROR = re.compile(r"(?:\w+: )?[\w.]*(?i:error|exception|panic)\b[^:]{0,30}: ")


def telling_lines(stderr: str, most: int) -> list[str]:
    """The last lines, after the one that names the error if that comes earlier, as in Node.js."""
    lines = stderr.splitlines()
    named = [at for at, line in enumerate(lines) if _NAMES_AN_ERROR.match(line)]
    return [lines[at] for at in named[-1:] if at < len(lines) - most] + lines[-most:]


def describe_input(vector: Vector) -> str:
    if "steps" in vector:
        return counted(len(vector["steps"]), "step")
    parts = [f"args {shlex.join(vector['args'])}"] if "args" in vector else []
    parts += [f"stdin {spelled(vector['stdin'])}"] if "stdin" in vector else []
    parts += [spelled(vector["input"])] if "input" in vector else []
    return clipped(", ".join(parts), 2000) or "none"


def result_of(vector: Vector, finding: Finding, expected: Expected, outcome: Outcome) -> Result:
    result: Result = {
        "id": vector["id"],
        "target": vector["target"],
        "origin": vector["origin"],
        "covers": vector["covers"],
        "status": finding.status,
        "drift": finding.drift,
        "match": finding.match,
    }
    if "source" in vector:
        result["source"] = vector["source"]
    if vector.get("snapshot") and expected_by(vector):
        result["snapshot"] = True
    if finding.status != "PASS":
        result["reason"] = finding.reason
        result["input"] = describe_input(vector)
        result["expected"] = describe_expected(expected)
        result["actual"] = describe_outcome(outcome)
        result["differences"] = finding.differences
        result["stderr"] = masked(outcome.get("stderr", "")[-6000:])[-2000:]
    return result
