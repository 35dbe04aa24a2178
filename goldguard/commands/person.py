"""Commands that are a person's to give."""

import os
import sys

from goldguard.core.errors import InputError
from goldguard.core.terminal import printable


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def is_run_by_person() -> bool:
    """Whether this run is a person's, or their script's."""
    return has_terminal() or os.environ.get("TESTS_UNLOCKED") == "1"


def require_person(command: str) -> None:
    if not is_run_by_person():
        raise InputError(
            f"`goldguard {command}` is for a person, and there is no terminal.",
            "An agent should ask a person to run it. A person's script can set TESTS_UNLOCKED=1.",
        )


def confirms(question: str) -> bool:
    """Ask on the terminal; Enter means no. Without one, `require_person` has already had the answer."""
    if not has_terminal():
        return True
    print(f"{printable(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
