"""Failures as GitHub Actions annotations, on the spec's lines."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from goldguard.core.terminal import clipped, printable
from goldguard.golden.results.report import failure_line
from goldguard.report.model import Report

# GitHub shows only a step's first few.
_MOST = 50
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotation(file: str, line: int, title: str, message: str) -> str:
    place = f"file={file.translate(_IN_PROPERTY)},line={line}"
    return f"::error {place},title={title.translate(_IN_PROPERTY)}::{message.translate(_IN_MESSAGE)}"


def annotate(report: Report, root: Path) -> None:
    """On stderr, which the runner reads too, so that stdout stays free for --json."""
    checkout = Path(os.environ.get("GITHUB_WORKSPACE") or root).resolve()
    for file, line, title, message in list(_failures(report))[:_MOST]:
        path = os.path.relpath(root / file, checkout)
        print(
            annotation(printable(path), max(line, 1), printable(title), printable(clipped(message, 1500))),
            file=sys.stderr,
        )


def _failures(report: Report) -> Iterator[tuple[str, int, str, str]]:
    for criterion in report.gaps:
        yield (
            report.spec,
            criterion.line,
            f"{criterion.id} is {criterion.verdict}",
            "\n".join(criterion.objections[:5]),
        )
    for failure in report.loose_failures:
        file, _, line = failure.get("source", f"{report.spec}:1").rpartition(":")
        yield file, int(line), f"{failure['id']}: {failure['status']}", failure_line(failure)
    for check in report.checks:
        # A failure that has its line above needs no second annotation.
        is_shown = check.name in ("tests", "drift", "review") and (report.gaps or report.loose_failures)
        if check.fails and not is_shown:
            yield (
                report.spec,
                1,
                f"{report.feature}: {check.name}",
                "\n".join([check.summary, *check.problems[:5]]),
            )
