"""Writing Markdown in which text from specs and programs stays text."""

import re
from collections.abc import Iterable, Sequence

from goldguard.core.secrets import masked
from goldguard.core.terminal import printable

_MARKUP = re.compile(r"[\\`*\[\]<>|~&$@#!]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_BACKTICKS = re.compile("`+")


def plain(text: str) -> str:
    """One line that renders as it reads."""
    return _MARKUP.sub(lambda found: "\\" + found[0], printable(" ".join(masked(text).split())))


def code(text: str) -> str:
    """An inline code span. Inside a table, use `code_cell`."""
    text = printable(text).replace("\n", "\\n") or " "
    ticks = _longer_run(text, 1)
    padding = " " if "`" in (text[0], text[-1]) else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def code_cell(text: str) -> str:
    return code(text).replace("|", "\\|")


def fenced(text: str, language: str = "text") -> str:
    fence = _longer_run(text, 3)
    return f"{fence}{language}\n{printable(text)}\n{fence}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table. The cells are Markdown already: make them with `plain` or `code_cell`."""
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _longer_run(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(text))])
