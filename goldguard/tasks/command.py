"""What all our tasks share: their decorator, the help for common options, and reading option values."""

import functools
import inspect
import os
import re
import sys
from collections.abc import Callable
from inspect import Parameter
from typing import Any, get_origin

from invoke.parser.argument import Argument
from invoke.tasks import Task

from goldguard.core.errors import InputError
from goldguard.exits import exit_codes

Command = Task[Callable[..., None]]

_COMMON_HELP = {
    "feature": "The feature's name or folder. Default: the current one.",
    "all": "Every feature that has vectors or a lock.",
    "changed": "Like --all, but only the features that this branch's changes can affect.",
    "json": "Print one JSON object on stdout, and nothing else there.",
    "jobs": "How many programs run at once. Default: one for each core.",
    "base": "A branch or commit whose locks ours must follow from, such as origin/main.",
    "expect_lock": "The digest that the lock must have, as `verify-lock` prints it.",
    "message": "The commit message, in place of goldguard's own, as for a hook that wants a ticket number.",
    "no_verify": "Skip git's pre-commit and commit-msg hooks, as for one that wants green tests.",
    "min_score": "Fail unless this share of the mutants is killed, from 0 to 1. "
    "The setting min_score holds too.",
    "mode": "warn or strict: whether a FAIL verdict exits 1. Default: GOLDEN_DEMO_MODE, else warn.",
}
_MAX_DIGITS = 100_000


class _Command(Command):
    def get_arguments(self, ignore_unknown_help: bool | None = None) -> list[Argument]:
        # Invoke uses up the help texts as it reads them, which leaves none for a second parser.
        kept = dict(self.help)
        arguments = super().get_arguments(ignore_unknown_help)
        self.help = kept
        return arguments


def command(**help: str) -> Callable[[Callable[..., None]], Command]:
    """Make an Invoke task of a function that takes only its options, each a `str`, a `bool` or a `list`.

    An option that is not given is empty, and a list may be repeated. A parameter before `/` is an argument
    that must be given. A task imports its stage when it runs, so that `--help` and other tasks stay quick.
    """

    def decorate(function: Callable[..., None]) -> Command:
        options = list(map(_for_invoke, inspect.signature(function).parameters.values()))
        signature = inspect.Signature([Parameter("_context", Parameter.POSITIONAL_OR_KEYWORD), *options])

        @functools.wraps(function)
        def body(*arguments: Any, **named: Any) -> None:
            # Integers compare exactly, also those longer than Python will print by default.
            sys.set_int_max_str_digits(_MAX_DIGITS)
            given = signature.bind(*arguments, **named)
            given.apply_defaults()
            with exit_codes():
                function(*given.args[1:])

        vars(body)["__signature__"] = signature
        described = {option.name: (_COMMON_HELP | help)[option.name] for option in options}
        repeatable = [option.name for option in options if get_origin(option.annotation) is list]
        return _Command(body, help=described, iterable=repeatable, auto_shortflags=False)

    return decorate


def _for_invoke(parameter: Parameter) -> Parameter:
    """Give an option the default from which Invoke tells its type."""
    if parameter.kind is Parameter.POSITIONAL_ONLY:
        return parameter.replace(kind=Parameter.POSITIONAL_OR_KEYWORD)
    return parameter.replace(default=parameter.annotation())


def whole_number(option: str, value: str, least: int = 0, most: int = 2**63) -> int | None:
    """Read an option, or return None if it was not given. Invoke meets a bad number with a traceback."""
    if not (text := str(value)):
        return None
    if not (text.isascii() and text.isdigit() and least <= int(text) <= most):
        bounds = f"from {least}" + (f" to {most:,}" if most < 2**63 else "")
        raise InputError(f"--{option} cannot be '{text}'.", f"Give a whole number {bounds}.")
    return int(text)


def job_count(value: str) -> int:
    """Read --jobs. 0 stands for one job a core."""
    return whole_number("jobs", value, 1, 256) or 0


def score_minimum(value: str) -> float | None:
    """Read --min-score, or return None if it was not given."""
    if not (text := str(value).strip()):
        return None
    if not (re.fullmatch(r"[0-9]*\.?[0-9]+", text) and float(text) <= 1):
        raise InputError(f"--min-score cannot be '{text}'.", "Give a share from 0 to 1, such as 0.8.")
    return float(text)


def is_strict(mode: str) -> bool:
    source = "--mode" if mode else "GOLDEN_DEMO_MODE"
    value = mode or os.environ.get("GOLDEN_DEMO_MODE") or "warn"
    if value.strip().lower() not in ("warn", "strict"):
        raise InputError(f"{source} cannot be '{value}'.", "Use warn or strict.")
    return value.strip().lower() == "strict"
