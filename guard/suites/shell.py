"""Turning a test command into the line that the shell gets."""

import re
import shlex

JUNIT = "{junit}"
_PIECE = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|\{junit\}""", re.DOTALL)
_START = r"(?:^|&&|;)\s*(?:\w+=\S*\s+)*"
_PYTHON = re.compile(rf"({_START})python3?(?=\s)")
_SEARCH_PATH = re.compile(r"""(?<![\w-])PYTHONPATH=(?:"[^"]*"|'[^']*'|[^\s;&|'"])*""")


def shell_line(command: str, python: str | None) -> str:
    """The report's path goes in as a variable, so that no character of it can be read as syntax."""
    line = _PIECE.sub(_with_report, command)
    line = _SEARCH_PATH.sub(r"\g<0>:$PYTHONPATH", line)
    return _PYTHON.sub(lambda start: start[1] + shlex.quote(python), line) if python else line


def _with_report(piece: re.Match[str]) -> str:
    variable = "${GOLDGUARD_JUNIT}"
    within = {"'": f"'\"{variable}\"'", '"': variable}.get(piece[0][0], f'"{variable}"')
    return piece[0].replace(JUNIT, within)
