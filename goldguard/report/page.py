"""The HTML report: one file that loads nothing, and reads well without its script."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from goldguard import __version__, templates
from goldguard.core.terminal import printable
from goldguard.report.model import VERDICTS, Judged, Report, worst_first
from goldguard.verdict.rows import speaks_against

_FOLDER = templates.FOLDER / "report"
COLUMNS = {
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
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    style, script = ((_FOLDER / name).read_text("utf-8") for name in ("page.css", "page.js"))
    return environment.get_template("page.html").render(
        reports=worst_first(reports),
        verdict=verdict,
        left_out=left_out,
        verdicts=[name for name in VERDICTS if any(name in report.counts for report in reports)],
        columns=COLUMNS,
        cells=_cells,
        speaks_against=speaks_against,
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}",
        version=__version__,
    )


def _allowed(code: str) -> str:
    """The browser runs our own style and script by their hashes, and nothing else."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"


def _cells(criterion: Judged) -> list[Cell]:
    total = Counter[str](item["kind"] for item in criterion.evidence)
    against = Counter[str](item["kind"] for item in criterion.evidence if speaks_against(item))
    cells = []
    for kind, title in COLUMNS.items():
        good = total[kind] - against[kind]
        figure = f" {good:,}/{total[kind]:,}" if kind in ("test", "vector") else ""
        if kind == "mutant" and criterion.survivors:
            cells.append(
                Cell("weak", f"! {len(criterion.survivors)}", f"{len(criterion.survivors)} mutants survived")
            )
        elif not total[kind]:
            cells.append(Cell("none", "·", f"{title}: none"))
        else:
            tone, mark = ("bad", "✗") if against[kind] else ("good", "✓")
            cells.append(Cell(tone, mark + figure, f"{title}: {good:,} of {total[kind]:,} passed"))
    return cells
