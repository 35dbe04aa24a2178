"""The task that asks whether the checks notice faults."""

import re

from goldguard.core.errors import InputError
from goldguard.tasks.command import command

MIN_SCORE_HELP = (
    "Fail unless this share of the mutants is killed, from 0 to 1. The setting min_score holds too."
)


@command(
    iterable=("path",),
    base="Mutate what has changed since this branch or commit. Default: since the lock.",
    path="Mutate this file or folder: all of it, or with --base what has changed. May be repeated.",
    min_score=MIN_SCORE_HELP,
    shard="Run one part, such as 1/2, for `verify` to merge.",
)
def mutation(
    feature: str = "",
    all: bool = False,
    base: str = "",
    path: list[str] | None = None,
    min_score: str = "",
    shard: str = "",
    json: bool = False,
) -> None:
    """Put small faults into the feature's code, and show those that its checks miss.

    It works in a copy, and writes mutation.json. It exits 1 only if a minimum score is not reached.

    Example: goldguard mutation --min-score 0.8
    """
    from goldguard.commands.mutation import run_mutants
    from goldguard.commands.selecting import Scope
    from goldguard.core.shards import parse_shard

    run_mutants(Scope(feature, all, base, ""), path or [], share(min_score), parse_shard(shard), json)


def share(value: str) -> float | None:
    """The value of --min-score, or None if it was not given."""
    text = str(value).strip()
    if not text:
        return None
    if not (re.fullmatch(r"[0-9]*\.?[0-9]+", text) and float(text) <= 1):
        raise InputError(f"--min-score cannot be '{text}'.", "Give a share from 0 to 1, such as 0.8.")
    return float(text)
