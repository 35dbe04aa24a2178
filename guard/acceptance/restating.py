"""Rewriting the ids in `acceptance-tests.md`, when criteria move in the spec or gain their checks."""

import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from goldguard.guard.acceptance.document import Statement, Stories, parse_acceptance
from goldguard.guard.acceptance.edits import Edit
from goldguard.guard.acceptance.mentions import Mentions

_CELL_BORDER = re.compile(r"(?<!\\)\|")
_GONE = "(removed)"


def with_moves(
    path: Path, locked: str, mentions: Mentions, stories: Stories, moves: Mapping[str, str]
) -> Edit:
    """Give today's ids to the lines that are as they were `locked`. A criterion that is gone moves to ""."""
    unchanged = set(map(_squeezed, locked.splitlines()))

    def moved(ids: list[str]) -> list[str]:
        return list(filter(None, (moves.get(name, name) for name in ids))) or [_GONE]

    def edit(text: str) -> str:
        acceptance, lines = parse_acceptance(text, path, mentions, stories), text.split("\n")
        for row in (row for row in acceptance.rows if _squeezed(lines[row.line - 1]) in unchanged):
            cells = _CELL_BORDER.split(lines[row.line - 1])
            column = row.column + (not cells[0].strip("> \t"))
            cells[column] = mentions.rewritten(cells[column], moved, every=True)
            lines[row.line - 1] = "|".join(cells)
        for at in (item.lines.start - 1 for item in acceptance.statements):
            if _squeezed(lines[at]) in unchanged:
                lines[at] = Mentions(mentions.ids, stories).rewritten(lines[at], moved)
        return "\n".join(lines)

    return edit


def with_statements_narrowed(
    path: Path, mentions: Mentions, stories: Stories, left: Callable[[Statement], Collection[str]]
) -> Edit:
    """Keep of each waiver and deferral only the names that are `left`. One with none goes."""

    def edit(text: str) -> str:
        lines = text.split("\n")
        for item in reversed(parse_acceptance(text, path, mentions, stories).statements):
            at, names = item.lines.start - 1, list(left(item))
            if names:
                lines[at] = Mentions(mentions.ids, stories).rewritten(lines[at], lambda _: names)  # noqa: B023
            else:
                span = slice(at, item.lines.stop - 1)
                lines[span] = [line for line in lines[span] if not line.strip()]
        return "\n".join(lines)

    return edit


def _squeezed(line: str) -> str:
    """The line without what a formatter changes."""
    return re.sub(r"[\s\\]", "", line).lstrip("-*+")
