"""From a verdict to one task for each gap."""

import re

from goldguard.core import markdown
from goldguard.core.artifacts import Record
from goldguard.core.terminal import clipped
from goldguard.verdict.rows import UNEARNED, UNTRUSTED, Row, is_gap, speaks_against


def gaps_in(verdict: Record) -> dict[str, str]:
    """Task texts by key. A feature that was never locked has no gaps yet, only a next step."""
    if not verdict["lock"]["locked"]:
        return {}
    gaps = {}
    if verdict["lock"]["changes"]:
        first = markdown.plain(verdict["lock"]["changes"][0]["description"])
        gaps["lock"] = (
            f"Put the locked checks back with `goldguard restore`, or have the change amended: {first}"
        )
    unearned = [
        item for row in verdict["criteria"] for item in row["evidence"] if item["outcome"] == UNEARNED
    ]
    if unearned:
        gaps["proof"] = (
            f"Have {markdown.code(unearned[0]['id'])} and its like amended, so that they fail "
            f"without the feature's code, and then write that code: {unearned[0]['detail']}"
        )
    gaps |= {row["id"]: text for row in verdict["criteria"] if (text := _criterion_task(row))}
    for name, failures in verdict["other_gaps"].items():
        gaps |= {markdown.plain(f"{name} {key}"): text for key, text in failures.items()}
    return gaps


def _criterion_task(row: Row) -> str | None:
    against = [
        item
        for item in row["evidence"]
        if speaks_against(item) and item["outcome"] not in (UNTRUSTED, UNEARNED)
    ]
    # Generated inputs belong to a target, which gets one task and not one for each of its criteria.
    against = [item for item in against if item["kind"] != "generated"]
    if not (is_gap(row) and against):
        return None
    story = re.match(r"US[1-9]\d*(?=/)", row["id"])
    first = against[0]
    shown = f"{first['kind']} {markdown.code(first['id'])} {first['outcome']}"
    detail = f": {markdown.code(clipped(first['detail'], 160))}" if first.get("detail") else ""
    wanted = markdown.plain(clipped(row["text"], 160))
    label = f"[{story[0]}] " if story else ""
    return f"{label}Meet {row['id']} ({row['verdict'].lower()}): {wanted} - {shown}{detail}"
