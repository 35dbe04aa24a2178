"""Choosing, among more inputs than will be run, those that make the golden do the most different things."""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from itertools import chain

from goldguard.golden.generation.checker import Trial
from goldguard.golden.generation.shape import interleaved

_EDGE_SHARE = 0.35
_NOVEL_SHARE = 0.55


def most_varied(
    trials: Sequence[Trial], edges: Sequence[Trial], count: int, words: Collection[str]
) -> list[Trial]:
    """First whatever reaches something new, and the edges; then every kind of behaviour takes its turn."""
    reached: set[int] = set()
    novel = []
    for trial in trials:
        if not reached.issuperset(trial.marks):
            reached.update(trial.marks)
            novel.append(trial)
    first = interleaved([edges[: math.ceil(count * _EDGE_SHARE)], novel[: math.ceil(count * _NOVEL_SHARE)]])
    chosen = {trial.spelling: trial for trial in first}
    rest = [trial for trial in reversed(trials) if trial.spelling not in chosen]
    return list(chain(chosen.values(), _balanced(rest, words)))[:count]


def _balanced(trials: list[Trial], words: Collection[str]) -> list[Trial]:
    """A kind of answer, and a route to it, get room by the square root of how common they are."""
    routes = [tuple(trial.marks) for trial in trials]
    by_route = [
        trial for _, trial in sorted(zip(_turns(routes), trials, strict=True), key=lambda pair: pair[0])
    ]
    turns = _turns([_kind(trial, words) for trial in by_route])
    # Refusing is the easy part of most programs.
    turns = [
        turn * (1 if "value" in trial.answer else 2) for turn, trial in zip(turns, by_route, strict=True)
    ]
    return [trial for _, trial in sorted(zip(turns, by_route, strict=True), key=lambda pair: pair[0])]


def _turns(kinds: Sequence[Hashable]) -> list[float]:
    totals = Counter(kinds)
    taken: Counter[Hashable] = Counter()
    turns = []
    for kind in kinds:
        taken[kind] += 1
        turns.append(taken[kind] / math.sqrt(totals[kind]))
    return turns


def _kind(trial: Trial, words: Collection[str]) -> Hashable:
    if "value" not in trial.answer or trial.answer.get("exit"):
        return "refused"
    answer = trial.answer["value"]
    if answer is None or isinstance(answer, bool) or (isinstance(answer, str) and answer in words):
        return repr(answer)
    if isinstance(answer, int | float):
        return "number", answer > 0, answer < 0
    return type(answer).__name__, min(len(answer), 2)
