"""A verdict for people: on the terminal, and as `verification.md`."""

from collections import Counter

from goldguard.core import markdown
from goldguard.core.artifacts import Record
from goldguard.core.terminal import clipped, say
from goldguard.guard.lock.report import entry_line
from goldguard.guard.mutation.report import mutants_markdown
from goldguard.guard.mutation.score import survivors_in
from goldguard.verdict.rows import Evidence, Row, speaks_against, weight_of

_COLOURS = {"PASS": "green", "OK": "green", "FAIL": "red", "MISSING": "red", "PARTIAL": "red"}
_PROBLEMS_ON_TERMINAL = 8


def tally(verdict: Record) -> str:
    counts = Counter(row["verdict"] for row in verdict["criteria"])
    parts = [f"{counts[name]} {name}" for name in ("OK", "PARTIAL", "MISSING", "WAIVED") if counts[name]]
    return ", ".join(parts) or "the spec has no criteria"


def print_verdict(verdict: Record) -> None:
    rows: list[Row] = verdict["criteria"]
    width = max((len(row["id"]) for row in rows), default=0)
    for row in sorted(rows, key=weight_of):
        say(
            f"{row['verdict']:<8} {row['id']:<{width}}  {clipped(_evidence_summary(row), 160)}",
            _COLOURS.get(row["verdict"], "yellow"),
        )
    say()
    for name, status in verdict["checks"].items():
        say(f"{status:<8} {name:<9} {verdict['summaries'][name]}", _COLOURS.get(status, "dim"))
        problems = verdict["problems"][name]
        for problem in problems[:_PROBLEMS_ON_TERMINAL]:
            say(f"{'':<9}- {clipped(' '.join(problem.split()), 400)}")
        if len(problems) > _PROBLEMS_ON_TERMINAL:
            say(f"{'':<9}- ... and more, in verdict.json")
    if verdict["checks"]["drift"] == "FAIL" and verdict["drift_report"]:
        say(f"\nThe vectors that did not pass, with commands to rerun them: {verdict['drift_report']}")
    if entries := lock_entries(verdict):
        say(f"\n{lock_entries_title(verdict)}:")
        for entry in entries:
            say(f"  {clipped(entry_line(entry), 400)}")
    if verdict["mutation"] and survivors_in(verdict["mutation"]):
        say(f"\n`goldguard mutation --feature {verdict['feature']}` shows the mutants that the checks miss.")
    for note in verdict["notes"]:
        say(f"[!] {note}", "yellow")
    say(f"\n{verdict['verdict']}  {verdict['feature']}: {tally(verdict)}", _COLOURS[verdict["verdict"]])


def verification_markdown(verdict: Record) -> str:
    """It holds no date or commit, so that an unchanged result leaves the file unchanged."""
    checks = [
        [name, status, markdown.plain(verdict["summaries"][name])]
        for name, status in verdict["checks"].items()
    ]
    rows = [
        [
            markdown.plain(row["id"]),
            row["verdict"],
            markdown.plain(clipped(row["text"], 200)),
            _evidence_cell(row),
        ]
        for row in sorted(verdict["criteria"], key=weight_of)
    ]
    lists = {
        "What failed": [
            f"{name}: {problem}" for name, problems in verdict["problems"].items() for problem in problems
        ],
        lock_entries_title(verdict): [entry_line(entry) for entry in lock_entries(verdict)],
        "Worth a look": verdict["notes"],
    }
    sections = [
        f"# Verification of {markdown.plain(verdict['feature'])}: {verdict['verdict']}",
        f"{tally(verdict)}. Written by `goldguard verify`, which replaces this file.",
        markdown.table(["Check", "Status", "Summary"], checks),
        "## Criteria",
        markdown.table(["Criterion", "Verdict", "Text", "Evidence"], rows),
    ]
    for title, items in lists.items():
        if items:
            sections += [
                f"## {markdown.plain(title)}",
                "\n".join(f"- {markdown.plain(item)}" for item in items),
            ]
    sections += mutants_markdown(verdict["mutation"]) if verdict["mutation"] else []
    return "\n\n".join(sections) + "\n"


def lock_entries(verdict: Record) -> list[Record]:
    """What a person should read: all since the base, or without one, all but an ordinary first lock."""
    lock = verdict["lock"]
    return [
        entry
        for entry in lock["history"]
        if lock["base"] or entry.keys() - {"kind", "date", "state", "link", "pending"}
    ]


def lock_entries_title(verdict: Record) -> str:
    return f"Lock changes since {verdict['lock']['base']}" if verdict["lock"]["base"] else "Lock changes"


def evidence_line(item: Evidence) -> str:
    detail = f" ({item['detail']})" if item.get("detail") else ""
    kind = "" if item["kind"] == "generated" else f"{item['kind']} "
    return f"{kind}{item['id']}: {item['outcome']}{detail}"


def _evidence_summary(row: Row) -> str:
    evidence = row["evidence"]
    if not evidence:
        return row["text"] if row["kind"] == "removed" else "no test or vector checks it"
    if against := [item for item in evidence if speaks_against(item)]:
        if against[0]["kind"] == "generated":
            return f"its own checks pass, but of {against[0]['id']}, {against[0]['outcome']}"
        return evidence_line(against[0]) + (f", and {len(against) - 1} more" if len(against) > 1 else "")
    return ", ".join(
        item["id"] + (f" ({item['detail']})" if item.get("detail") else "")
        for item in evidence
        if item["kind"] != "review"
    )


def _evidence_cell(row: Row) -> str:
    return (
        "<br>".join(markdown.plain(clipped(evidence_line(item), 300)) for item in row["evidence"]) or "none"
    )
