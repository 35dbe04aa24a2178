"""Inputs aimed at a comparison of the golden that none has yet met exactly, or missed by one."""

from collections.abc import Iterator

from goldguard.core.values import Json
from goldguard.golden.generation.dice import Dice
from goldguard.golden.generation.instrument import WAYS
from goldguard.golden.generation.leaves import leaves_of, with_leaf
from goldguard.golden.generation.referee import Trial
from goldguard.golden.generation.shape import in_turns

_LEAVES = 5


class Boundaries:
    def __init__(self) -> None:
        self.closest: dict[int, tuple[float, Json]] = {}

    def note(self, trial: Trial) -> None:
        for site, gap in trial.answer["trace"][1] if trial.marks else ():
            if site not in self.closest or abs(gap) <= abs(self.closest[site][0]):
                self.closest[site] = gap, trial.value

    def attempts(self, marks: set[int], dice: Dice) -> Iterator[Json]:
        open_sites = [site for site in self.closest if not marks >= {site * WAYS + way for way in range(3)}]
        return in_turns(_shifted(*self.closest[site], dice) for site in dice.shuffled(open_sites))


def _shifted(gap: float, value: Json, dice: Dice) -> Iterator[Json]:
    """Move one number by the gap, or by the gap scaled by a factor that may lie between the two."""
    leaves = leaves_of(value)
    places = [at for at, leaf in enumerate(leaves) if type(leaf) in (int, float) and abs(leaf) < 1e18]
    factors = [
        factor
        for factor in [*(leaves[at] for at in places), *dice.hints.numbers]
        if abs(factor) not in (0, 1)
    ]
    steps = [gap, gap + 1, gap - 1, gap / 2]
    for factor in dice.shuffled(factors)[:6]:
        steps += [gap / factor, gap * factor]
    for step in steps:
        for at in dice.shuffled(places)[:_LEAVES]:
            for moved in (leaves[at] - step, leaves[at] + step):
                if abs(moved) < 1e18:
                    yield with_leaf(value, at, round(moved) if type(leaves[at]) is int else round(moved, 6))
