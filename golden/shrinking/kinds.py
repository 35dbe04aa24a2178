"""Which failures count as the same one."""

import re

from goldguard.golden.comparison.expectations import has_failed
from goldguard.golden.model.records import Outcome, Result

GOLDEN_FAULT = "golden"
NOT_RUN = "not run"
LIMIT = "limit: "

_EXCEPTION = re.compile(r"^(?:[\w.]*\.)?(\w*(?:Error|Exception)|panic)\b", re.MULTILINE)


def failure_kind(result: Result, golden: Outcome, real: Outcome) -> str:
    """The way in which it failed. It is coarse on purpose: one bug gives many different wrong answers."""
    if result["match"].startswith("golden"):
        return GOLDEN_FAULT
    if "not_run" in real:
        return NOT_RUN
    if "fault" in real:
        return LIMIT + real["limit"] if "limit" in real else "no answer"
    if "raised" in real:
        return f"raised {real['raised']['types'][0]}"
    if has_failed(real):
        named = _EXCEPTION.findall(real.get("stderr", ""))
        return f"raised {named[-1]}" if named else f"exit status {real['exit']}"
    return "not refused" if has_failed(golden) else "wrong answer"
