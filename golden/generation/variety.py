"""Choosing, among more inputs than will be run, those that make the golden do the most different things."""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from itertools import chain

from goldguard.golden.generation.checker import Trial
from goldguard.golden.generation.shape import interleaved
from goldguard.golden.model.records import has_value

_EDGE_SHARE = 0.35
_NOVEL_SHARE = 0.55


def most_varied(
    trials: Sequence[Trial], edges: Sequence[Trial], count: int, words: Collection[str]
) -> list[Trial]:
    """The best trials: the edges and those that reach something new, then each kind of behaviour in turn."""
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
    """The trials in an order where a kind of answer, or a route to it, gets the square root of its share."""
    routes = [tuple(trial.marks) for trial in trials]
    by_route = _in_order(trials, _turns(routes))
    turns = _turns([_kind(trial, words) for trial in by_route])
    # Refusing is the easy part of most programs.
    turns = [turn if "value" in by_route[at].answer else 2 * turn for at, turn in enumerate(turns)]
    return _in_order(by_route, turns)


def _in_order(trials: list[Trial], turns: list[float]) -> list[Trial]:
    return [trials[at] for at in sorted(range(len(trials)), key=turns.__getitem__)]


def _turns(kinds: Sequence[Hashable]) -> list[float]:
    totals = Counter(kinds)
    taken: Counter[Hashable] = Counter()
    turns = []
    for kind in kinds:
        taken[kind] += 1
        turns.append(taken[kind] / math.sqrt(totals[kind]))
    return turns


def _kind(trial: Trial, words: Collection[str]) -> Hashable:
    if not has_value(trial.answer):
        return "refused"
    answer = trial.answer["value"]
    if answer is None or isinstance(answer, bool) or (isinstance(answer, str) and answer in words):
        return repr(answer)
    if isinstance(answer, int | float):
        return "number", answer > 0, answer < 0
    return type(answer).__name__, min(len(answer), 2)
