"""Markdown that fits a pull request comment or a job summary."""

from collections.abc import Iterator, Sequence

from goldguard.core import markdown
from goldguard.core.terminal import clipped
from goldguard.golden.model.records import Result
from goldguard.golden.results.report import failure_details
from goldguard.report.model import UNVERIFIED, Report, worst_first

# GitHub takes 65,536 characters. Counting bytes, with some to spare, holds for any way of counting them.
_ROOM = 60_000
_ROWS = 40
_MARKS = {"PASS": "✅", "FAIL": "❌", "NOT_RUN": "➖", UNVERIFIED: "➖"}
_CUT = "The rest does not fit here. The HTML report has all of it."


def comment_markdown(reports: Sequence[Report], verdict: str, left_out: Sequence[str] = ()) -> str:
    """Sections come in the order of their weight, so that a long report loses the least when it is cut."""
    ordered = worst_first(reports)
    sections = [f"## {_MARKS[verdict]} goldguard: {verdict}"]
    if len(reports) != 1:
        rows = [[markdown.plain(report.feature), _status(report.verdict), report.tally] for report in ordered]
        sections += _table(["Feature", "Verdict", "Criteria"], rows, 200) or ["No feature was checked."]
    sections += [section for report in ordered for section in _essentials(report, len(reports) == 1)]
    sections += _list("Not run", list(left_out))
    sections += [section for report in ordered for section in _details(report)]
    kept, room = [], _ROOM
    for section in sections:
        room -= len(section.encode("utf-8", "backslashreplace")) + 2
        kept.append(section if room >= 0 else _CUT)
        if room < 0:
            break
    return "\n\n".join(kept) + "\n"


def _essentials(report: Report, is_alone: bool) -> Iterator[str]:
    yield f"### {markdown.plain(report.feature)}: {report.verdict}"
    if report.verdict == "PASS" and not is_alone:
        # A summary also names snapshots, model-written goldens and the isolation that held.
        yield _cell(
            "; ".join(f"{check.name} {check.status}: {check.summary}" for check in report.checks), 700
        )
    else:
        yield f"{report.tally}, from `goldguard {report.command}`."
        rows = [[check.name, _status(check.status), _cell(check.summary, 400)] for check in report.checks]
        yield from _table(["Check", "Status", "Summary"], rows)
    yield from _list(report.lock_title, report.lock_changes)
    yield from _list(
        "Waived", [f"{criterion.id}: {criterion.evidence[0]['id']}" for criterion in report.waived]
    )
    gaps = [
        [_cell(gap.id), gap.verdict, _cell(gap.text, 140), _cell(gap.objections[0])] for gap in report.gaps
    ]
    yield from _table(["Criterion", "Verdict", "Text", "Why"], gaps)
    for check in report.checks:
        if check.fails and (check.name not in ("drift", "tests") or not report.gaps):
            yield from _list(f"Why {check.name} fails", check.problems)


def _details(report: Report) -> Iterator[str]:
    failures = {failure["id"]: failure for criterion in report.criteria for failure in criterion.failures}
    failures |= {failure["id"]: failure for failure in report.loose_failures}
    name = markdown.plain(report.feature)
    for failure in list(failures.values())[:10]:
        yield _failure(name, failure)
    for survivor in report.survivors[:5]:
        place = markdown.code(f"{survivor['file']}:{survivor['line']}")
        diff = markdown.fenced(clipped(survivor["diff"], 1000), "diff")
        yield f"**A mutant survived** in {place}\n\n{diff}"
    yield from _list(f"Worth a look in {report.feature}", report.notes)


def _failure(feature: str, failure: Result) -> str:
    title = f"**{failure['status']}** {markdown.code(clipped(failure['id'], 100))} in {feature}"
    return title + "\n\n" + markdown.fenced("\n".join(failure_details(failure, 300)))


def _status(status: str) -> str:
    return f"{_MARKS[status]} {status}"


def _cell(text: str, width: int = 200) -> str:
    return markdown.plain(clipped(text, width))


def _table(header: list[str], rows: list[list[str]], most: int = _ROWS) -> list[str]:
    more = [f"And {len(rows) - most:,} more."] if len(rows) > most else []
    return [markdown.table(header, rows[:most]), *more] if rows else []


def _list(title: str, items: list[str]) -> list[str]:
    lines = [f"- {_cell(item, 400)}" for item in items[:_ROWS]]
    lines += [f"- And {len(items) - _ROWS:,} more."] if len(items) > _ROWS else []
    return [f"**{markdown.plain(title)}**\n\n" + "\n".join(lines)] if items else []
