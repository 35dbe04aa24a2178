"""The HTML report: one file that loads nothing, and reads well without JavaScript."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from goldguard import __version__, templates
from goldguard.core.terminal import printable
from goldguard.report.model import Report, worst_first
from goldguard.verdict.criteria import CriterionResult, is_failing

_FOLDER = templates.FOLDER / "report"
_FILTERS = ("MISSING", "PARTIAL", "UNCHECKED", "DEFERRED", "WAIVED", "OK")
_COLUMNS = {
    "test": "Tests",
    "vector": "Vectors",
    "generated": "Fresh inputs",
    "mutant": "Mutants",
    "review": "Review",
}


@dataclass(frozen=True)
class Cell:
    """One criterion's evidence of one kind. `tone` is good, bad, weak or none."""

    tone: str
    text: str
    label: str


def html_page(reports: Sequence[Report], verdict: str, left_out: Sequence[str] = ()) -> str:
    present = {criterion["verdict"] for report in reports for criterion in report.criteria}
    return rendered(
        "page.html",
        reports=worst_first(reports),
        verdict=verdict,
        left_out=left_out,
        verdicts=sorted(present, key=_FILTERS.index),
        columns=_COLUMNS,
        cell_of=_cell,
        is_failing=is_failing,
    )


def rendered(template: str, **values: object) -> str:
    """A page with our style and script in it."""
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    css, javascript = ((_FOLDER / name).read_text("utf-8") for name in ("page.css", "page.js"))
    return environment.get_template(template).render(
        **values,
        css=Markup(css),
        javascript=Markup(javascript),
        policy=f"default-src 'none'; style-src {_allowed(css)}; script-src {_allowed(javascript)}",
        version=__version__,
    )


def _allowed(code: str) -> str:
    """Return the hash by which the browser runs our own CSS or JavaScript, and nothing else."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"


def _cell(criterion: CriterionResult, kind: str, survivors: int) -> Cell:
    if kind == "mutant" and survivors:
        return Cell("weak", f"! {survivors}", f"{survivors} mutants survived")
    evidence = [item for item in criterion["evidence"] if item["kind"] == kind]
    if not evidence:
        return Cell("none", "·", f"{_COLUMNS[kind]}: none")
    good, total = sum(not is_failing(item) for item in evidence), len(evidence)
    tone, mark = ("good", "✓") if good == total else ("bad", "✗")
    figure = f" {good:,}/{total:,}" if kind in ("test", "vector") else ""
    return Cell(tone, mark + figure, f"{_COLUMNS[kind]}: {good:,} of {total:,} passed")
