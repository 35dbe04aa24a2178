"""Failures as GitHub Actions annotations, on the spec's lines."""

import os
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from goldguard.core.terminal import clipped, printable
from goldguard.golden.results.report import failure_line
from goldguard.report.model import Report, objections

# GitHub shows only a step's first few.
_MOST = 50
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotate(report: Report, root: Path) -> None:
    """Print them on stderr, which the runner reads too, so that stdout stays free for --json."""
    checkout = Path(os.environ.get("GITHUB_WORKSPACE") or root).resolve()
    for file, line, title, message in islice(_failures(report), _MOST):
        path = printable(os.path.relpath(root / file, checkout))
        command = annotation(path, max(line, 1), printable(title), printable(clipped(message, 1500)))
        print(command, file=sys.stderr)


def annotation(file: str, line: int, title: str, message: str) -> str:
    """One `::error` command, in which no text can start another."""
    place = f"file={file.translate(_IN_PROPERTY)},line={line}"
    return f"::error {place},title={title.translate(_IN_PROPERTY)}::{message.translate(_IN_MESSAGE)}"


def _failures(report: Report) -> Iterator[tuple[str, int, str, str]]:
    """Yield each failure's file, line, title and message."""
    for gap in report.gaps:
        yield report.spec, gap["line"], f"{gap['id']} is {gap['verdict']}", "\n".join(objections(gap)[:5])
    for failure in report.unlinked_failures:
        file, _, line = failure.get("source", f"{report.spec}:1").rpartition(":")
        yield file, int(line), f"{failure['id']}: {failure['status']}", failure_line(failure)
    for name, check in report.checks.items():
        # A failure that has its line above needs no second annotation.
        is_shown = name in ("tests", "drift", "review") and (report.gaps or report.unlinked_failures)
        if check.fails and not is_shown:
            yield report.spec, 1, f"{report.feature}: {name}", "\n".join([check.summary, *check.problems[:5]])
