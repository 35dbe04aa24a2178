"""Markdown that fits a pull request comment or a job summary."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from goldguard.core import markdown
from goldguard.core.terminal import clipped
from goldguard.golden.results.report import failure_details
from goldguard.report.model import UNVERIFIED, WAITING, Report, objections, worst_first
from goldguard.report.verification import story_table

# GitHub takes 65,536 characters. Counting bytes, with some to spare, holds for any way of counting them.
_ROOM = 60_000
_MOST_ITEMS = 40
_MARKS = {"PASS": "✅", "FAIL": "❌", "NOT_RUN": "➖", UNVERIFIED: "➖", WAITING: "⏳"}
_CUT = "The rest does not fit here. The HTML report and the artifacts have all of it."


def comment_markdown(reports: Sequence[Report], verdict: str, left_out: Sequence[str] = ()) -> str:
    """Render the sections that matter most first, so that a long report loses the least when it is cut."""
    ordered = worst_first(reports)
    sections = [f"## {_MARKS[verdict]} goldguard: {verdict}{reports[0].extent if len(reports) == 1 else ''}"]
    if len(reports) != 1:
        rows = [
            [markdown.plain(report.feature), _status(report.verdict) + report.extent, report.tally]
            for report in ordered
        ]
        sections += table(["Feature", "Verdict", "Criteria"], rows, 200) or ["No feature was checked."]
    sections += [section for report in ordered for section in _essentials(report, len(reports) == 1)]
    sections += listed("Not run", list(left_out))
    sections += [section for report in ordered for section in _details(report)]
    return fitted(sections)


def fitted(sections: list[str]) -> str:
    """As many of the sections as there is room for."""
    sizes = accumulate(len(section.encode("utf-8", "backslashreplace")) + 2 for section in sections)
    kept = [section for section, size in zip(sections, sizes, strict=True) if size <= _ROOM]
    return "\n\n".join(kept if kept == sections else [*kept, _CUT]) + "\n"


def _essentials(report: Report, is_alone: bool) -> Iterator[str]:
    yield f"### {markdown.plain(report.feature)}: {report.headline}"
    checks = report.checks.items()
    if report.verdict in ("PASS", WAITING) and not is_alone:
        # A summary also names snapshots, model-written goldens and the isolation that held.
        yield cell("; ".join(f"{name} {check.status}: {check.summary}" for name, check in checks), 700)
    else:
        yield f"{report.tally}, from `goldguard {report.command}`."
        rows = [[name, _status(check.status), cell(check.summary, 400)] for name, check in checks]
        yield from table(["Check", "Status", "Summary"], rows)
    if report.stories and (is_alone or report.deferred):
        yield story_table(report)
    yield from listed(report.lock_title, report.lock_changes)
    yield from listed("Waived", [f"{one['id']}: {one['evidence'][0]['id']}" for one in report.waived])
    gaps = [
        [cell(gap["id"]), gap["verdict"], cell(gap["text"], 140), cell(objections(gap)[0])]
        for gap in report.gaps
    ]
    yield from table(["Criterion", "Verdict", "Text", "Why"], gaps)
    for name, check in checks:
        if check.fails and (name not in ("drift", "tests") or not gaps):
            yield from listed(f"Why {name} fails", check.problems)


def _details(report: Report) -> Iterator[str]:
    linked = [failure for criterion in report.criteria for failure in report.failures_of(criterion)]
    failures = {failure["id"]: failure for failure in linked + report.unlinked_failures}
    for failure in list(failures.values())[:10]:
        place = f"{markdown.code(clipped(failure['id'], 100))} in {markdown.plain(report.feature)}"
        details = markdown.fenced("\n".join(failure_details(failure, 300)))
        yield f"**{failure['status']}** {place}\n\n{details}"
    for survivor in report.survivors[:5]:
        place = markdown.code(f"{survivor['file']}:{survivor['line']}")
        diff = markdown.fenced(clipped(survivor["diff"], 1000), "diff")
        fate = "survived" if survivor["status"] == "survived" else "was not covered"
        yield f"**A mutant {fate}** in {place}, of {markdown.plain(report.feature)}\n\n{diff}"
    yield from listed(f"Worth a look in {report.feature}", report.notes)


def _status(status: str) -> str:
    return f"{_MARKS[status]} {status}"


def cell(text: str, width: int = 200) -> str:
    return markdown.plain(clipped(text, width))


def table(header: list[str], rows: list[list[str]], most: int = _MOST_ITEMS) -> list[str]:
    more = [f"And {len(rows) - most:,} more."] if len(rows) > most else []
    return [markdown.table(header, rows[:most]), *more] if rows else []


def listed(title: str, items: list[str]) -> list[str]:
    lines = [f"- {cell(item, 400)}" for item in items[:_MOST_ITEMS]]
    lines += [f"- And {len(items) - _MOST_ITEMS:,} more."] if len(items) > _MOST_ITEMS else []
    return [f"**{markdown.plain(title)}**\n\n" + "\n".join(lines)] if items else []
