"""`verification.md`. It holds no date or commit, so that an unchanged result leaves the file unchanged."""

from goldguard.core.markdown import plain, table
from goldguard.core.terminal import clipped
from goldguard.guard.mutation.report import mutants_markdown
from goldguard.report.model import Report, evidence_line
from goldguard.verdict.criteria import CriterionResult


def verification_markdown(report: Report) -> str:
    checks = [[name, check.status, plain(check.summary)] for name, check in report.checks.items()]
    sections = [
        f"# Verification of {plain(report.feature)}: {report.headline}",
        f"{report.tally}. Written by `goldguard verify`, which replaces this file.",
        table(["Check", "Status", "Summary"], checks),
        *(["## Stories", story_table(report)] if report.stories else []),
        "## Criteria",
        table(["Criterion", "Verdict", "Text", "Evidence"], map(_cells, report.gaps_first)),
    ]
    problems = [f"{name}: {problem}" for name, check in report.checks.items() for problem in check.problems]
    lists = {"What failed": problems, report.lock_title: report.lock_changes, "Worth a look": report.notes}
    for title, items in lists.items():
        if items:
            sections += [f"## {plain(title)}", "\n".join(f"- {plain(item)}" for item in items)]
    sections += mutants_markdown(report.mutation) if report.mutation else []
    return "\n\n".join(sections) + "\n"


def story_table(report: Report) -> str:
    return table(["Story", "Criteria"], [[plain(story.name), story.tally] for story in report.stories])


def _cells(criterion: CriterionResult) -> list[str]:
    lines = [plain(clipped(evidence_line(item), 300)) for item in criterion["evidence"]]
    evidence = "<br>".join(lines) or "none"
    return [plain(criterion["id"]), criterion["verdict"], plain(clipped(criterion["text"], 200)), evidence]
