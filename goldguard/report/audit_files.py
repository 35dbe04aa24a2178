"""An audit as a page, as Markdown and as JUnit XML."""

from collections.abc import Sequence

from goldguard.core import markdown
from goldguard.core.terminal import clipped
from goldguard.guard.audit.outputs import Audit
from goldguard.report import audit as model
from goldguard.report import comment, junit
from goldguard.report.page import rendered

_TAGS = {"OK": "", "FAILING": "failure", "LINKED": "skipped", "UNCHECKED": "skipped"}


def audit_page(audits: Sequence[Audit]) -> str:
    present = {criterion["verdict"] for audit in audits for criterion in audit["criteria"]}
    return rendered(
        "audit.html", audits=audits, model=model, verdicts=[one for one in _TAGS if one in present]
    )


def audit_markdown(audits: Sequence[Audit]) -> str:
    names, whole = model.story_names(audits), model.share_of(*audits)
    overview = [
        [comment.cell(audit["feature"]), audit["state"], *(str(stories.get(name, "")) for name in names)]
        for audit, stories in zip(audits, map(model.stories_of, audits), strict=True)
    ]
    gaps = [
        [
            comment.cell(text)
            for text in (audit["feature"], gap["id"], gap["verdict"], clipped(gap["text"], 140))
        ]
        + [comment.cell("".join(model.hints(gap)[:1]))]
        for audit, gap in model.gaps_of(audits)
    ]
    return comment.fitted(
        [
            f"## goldguard audit: {whole.linked:,} of {len(whole.criteria):,} criteria are linked to a check",
            *comment.table(["Feature", "State", *map(markdown.plain, names)], overview, 200),
            *comment.listed("Worth a look", model.remarks(audits)),
            *comment.table(["Feature", "Criterion", "Verdict", "Text", "Tests"], gaps),
            *comment.listed("Ticked tasks whose files do not exist", model.missing_lines(audits)),
        ]
    )


def audit_junit(audits: Sequence[Audit]) -> str:
    suites = junit.Suites()
    for audit in audits:
        suite, name = suites.add(audit["feature"]), audit["feature"]
        if audit["problems"]:
            junit.add_case(suite, f"{name}.audit", "problems", "skipped", "incomplete", audit["problems"])
        for one in audit["criteria"]:
            title, lines = f"{one['id']}: {clipped(one['text'], 120)}", model.hints(one) or one["evidence"]
            junit.add_case(suite, f"{name}.audit", title, _TAGS[one["verdict"]], one["verdict"], lines)
    return suites.xml()
