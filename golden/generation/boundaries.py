"""Inputs aimed at a comparison of the golden that none has yet met exactly, or missed by one."""

import re
from collections.abc import Iterator

from goldguard.core.values import Json
from goldguard.golden.generation.checker import Trial
from goldguard.golden.generation.instrument import WAYS
from goldguard.golden.generation.leaves import leaves_of, with_leaf
from goldguard.golden.generation.randomness import RandomSource
from goldguard.golden.generation.shape import interleaved

_LEAVES = 5
_DIGITS = re.compile("[0-9]{1,9}")


class Boundaries:
    """The input that came closest to the boundary of each comparison in the golden."""

    def __init__(self) -> None:
        self.closest: dict[int, tuple[float, Json]] = {}
        # Where one number is 1, a product of it with another can be steered to any value.
        self.with_one: dict[int, tuple[float, Json]] = {}

    def note(self, trial: Trial) -> None:
        has_one = 1 in leaves_of(trial.value)
        for site, gap in trial.answer["trace"]["gaps"] if trial.marks else ():
            for nearest in (self.closest, self.with_one)[: 1 + has_one]:
                if site not in nearest or abs(gap) <= abs(nearest[site][0]):
                    nearest[site] = gap, trial.value

    def attempts(self, marks: set[int], rng: RandomSource) -> Iterator[Json]:
        open_sites = [site for site in self.closest if not marks >= {site * WAYS + way for way in range(3)}]
        both = (self.closest, self.with_one)
        starts = [nearest[site] for site in open_sites for nearest in both if site in nearest]
        return interleaved(
            aim(*start, rng) for start in rng.shuffled(starts) for aim in (_shifted, _renumbered)
        )


def _shifted(gap: float, value: Json, rng: RandomSource) -> Iterator[Json]:
    """Move one number by the gap, or by the gap scaled by a factor that may lie between the two."""
    leaves = leaves_of(value)
    places = [at for at, leaf in enumerate(leaves) if type(leaf) in (int, float) and abs(leaf) < 1e18]
    numbers = [*(leaves[at] for at in places), *rng.hints.numbers]
    factors = [number for number in numbers if abs(number) not in (0, 1)]
    steps = [gap, gap + 1, gap - 1, gap / 2]
    for factor in rng.shuffled(factors)[:6]:
        steps += [gap / factor, gap * factor]
    for step in steps:
        for at in rng.shuffled(places)[:_LEAVES]:
            for moved in (leaves[at] - step, leaves[at] + step):
                if abs(moved) < 1e18:
                    yield with_leaf(value, at, round(moved) if type(leaves[at]) is int else round(moved, 6))


def _renumbered(gap: float, value: Json, rng: RandomSource) -> Iterator[Json]:
    """Move a number that is written inside a text, such as the hour of a time."""
    texts = [(at, leaf) for at, leaf in enumerate(leaves_of(value)) if isinstance(leaf, str)]
    runs = rng.shuffled([(at, run) for at, text in texts for run in _DIGITS.finditer(text)])
    for step in (round(gap), round(gap) + 1, round(gap) - 1):
        for at, run in runs[:_LEAVES]:
            for moved in (number for number in (int(run[0]) - step, int(run[0]) + step) if number >= 0):
                digits = str(moved).zfill(len(run[0]) if len(run[0]) == 2 else 0)
                yield with_leaf(value, at, run.string[: run.start()] + digits + run.string[run.end() :])
