"""Printing for people. What programs say cannot steer the terminal or a CI log, nor show a secret."""

import json
import os
import re
import sys
import time
from typing import TextIO

from goldguard.core.secrets import masked, masked_value

_LONGEST_SECRET = 4000
_COLOURS = {"red": 31, "green": 32, "yellow": 33, "bold": 1, "dim": 2}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# GitHub Actions obeys a line that starts with ::, and ##[ anywhere; Azure Pipelines ##vso[.
_CI_COMMAND = re.compile(r"^([^\S\n]*:)(?=:)|(##)(?=(?:vso)?\[)", re.MULTILINE)


def printable(text: str) -> str:
    text = _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", masked(text))
    return _CI_COMMAND.sub(lambda found: found[0] + "\\", text)


def clipped(text: str, width: int) -> str:
    if len(text) > width:
        # A cut could leave too little of a secret to know it by.
        text = masked(text[: width + _LONGEST_SECRET]) + text[width + _LONGEST_SECRET :]
    return text if len(text) <= width else text[: width - 3] + "..."


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def say(text: str = "", colour: str = "") -> None:
    """Print a line of the command's result."""
    _write(sys.stdout, text, colour)


def note(text: str, colour: str = "") -> None:
    """Print a line beside the result, which `--json` must keep off stdout."""
    _write(sys.stderr, text, colour)


def print_json(result: object) -> None:
    print(json.dumps(masked_value(result)))


def _write(stream: TextIO, text: str, colour: str) -> None:
    text = printable(text)
    if colour and _is_live(stream) and not os.environ.get("NO_COLOR"):
        text = f"\x1b[{_COLOURS[colour]}m{text}\x1b[0m"
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def _is_live(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


class Progress:
    """A counter on one line of a terminal, gone when the work is done. Elsewhere it prints nothing."""

    def __init__(self, label: str, total: int):
        self._label, self._total, self._done = label, total, 0
        self._live = _is_live(sys.stderr) and total > 0
        self._started = self._drawn = time.monotonic()

    def __enter__(self) -> "Progress":
        self._draw(f"{self._label} 0/{self._total}")
        return self

    def __exit__(self, *_: object) -> None:
        self._draw("")

    def advance(self, steps: int = 1) -> None:
        self._done += steps
        if not self._live or (now := time.monotonic()) - self._drawn < 0.1:
            return
        self._drawn = now
        left = (now - self._started) * (self._total - self._done) / max(self._done, 1)
        estimate = f", about {left:.0f} s left" if left > 2 else ""
        self._draw(f"{self._label} {self._done}/{self._total}{estimate}")

    def _draw(self, text: str) -> None:
        if self._live:
            print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
