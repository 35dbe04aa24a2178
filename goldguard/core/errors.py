"""The errors that a user can mend. `goldguard.exits` turns them into exit codes."""

import difflib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(Exception):
    """Bad usage or a bad file: says what is wrong, where, and how to mend it."""

    def __init__(self, problem: str, remedy: str = "", path: Path | None = None, line: int | None = None):
        super().__init__(problem)
        self.problem = problem
        self.remedy = remedy
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = ""
        if self.path is not None:
            place = shown_path(self.path) + (f":{self.line}: " if self.line else ": ")
        return place + self.problem + (f"\n  {self.remedy}" if self.remedy else "")


class CheckFailed(Exception):
    """The input was fine and a check said no. The message may be empty if a report gave the reason."""


@contextmanager
def errors_in(path: Path) -> Iterator[None]:
    """Name this file in an InputError from code that has only its text."""
    try:
        yield
    except InputError as error:
        error.path = error.path or path
        raise


def shown_path(path: Path) -> str:
    """The path as it can be typed, or clicked, from the current folder."""
    relative = os.path.relpath(path)
    return relative if len(relative) <= len(str(path.absolute())) else str(path)


def closest(word: str, choices: Iterable[str]) -> str | None:
    by_folded = {choice.casefold(): choice for choice in choices}
    matches = difflib.get_close_matches(word.casefold(), by_folded, n=50, cutoff=0.7)
    # Two swapped characters are a likelier slip than one that differs.
    matches.sort(key=lambda match: sorted(match) != sorted(word.casefold()))
    return by_folded[matches[0]] if matches else None


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A remedy for a name that is not among the choices."""
    names = list(choices)
    if match := closest(word, names):
        return f"Did you mean '{match}'?"
    if not names:
        return "There are none to choose from."
    return f"Choose from: {', '.join(names[:30])}{', ...' if len(names) > 30 else '.'}"
