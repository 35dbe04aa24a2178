"""The values that one generated scenario draws on. It keeps to a few of each, so that steps meet."""

from __future__ import annotations

from typing import Any

from goldguard.golden.modelling.chance import Chance

_REMEMBERED = 12
_NEAR = (0, 0, 1, -1)
_CASES = (str.upper, str.lower, str.swapcase)


class Values:
    """Draws from the pools of a plan. A pool has `usual` values, `near` ones, and `odd` ones."""

    def __init__(self, pools: list[dict[str, Any]], chance: Chance):
        self._pools, self._chance = pools, chance
        # What the model has accepted in any scenario so far.
        self._good = [list(pool["usual"]) for pool in pools]
        self.begin()

    def begin(self) -> None:
        chance = self._chance
        self._palettes = [
            [
                chance.pick(good if chance.random() < 0.25 else pool["usual"])
                for _ in range(chance.pick((2, 3, 5)))
            ]
            for pool, good in zip(self._pools, self._good)
        ]
        self._accepted: list[list[Any]] = [[] for _ in self._pools]
        self._numbers: list[float] = []

    def draw(self, at: int) -> Any:
        pool, chance = self._pools[at], self._chance
        if pool["type"] == "choice":
            return chance.pick(pool["usual"])
        if chance.random() < 0.08 and pool["odd"]:
            return chance.pick(pool["odd"])
        return self._text(at) if pool["type"] == "text" else self.fitted(at, self._number(at))

    def fitted(self, at: int, number: float) -> float:
        pool = self._pools[at]
        number = max(min(number, pool["most"]), pool["least"])
        return int(number) if pool["type"] == "integer" else round(float(number), pool["decimals"])

    def is_number(self, at: int) -> bool:
        return self._pools[at]["type"] in ("integer", "decimal")

    def relation(self, at: int, value: Any) -> object:
        """How the value stands to those that this scenario has had. Bugs hide in each such case."""
        accepted = self._accepted[at]
        if isinstance(value, bool) or (isinstance(value, str) and value in self._pools[at]["words"]):
            return value
        if isinstance(value, str):
            is_like = value.lower() in [str(other).lower() for other in accepted]
            return "same" if value in accepted else "like" if is_like else len(value) > 40 or not value
        return value if value in (0, 1) else (value in accepted, value < 0, min(len(str(value)), 4))

    def accept(self, at: int, value: Any) -> None:
        self._accepted[at] = [*self._accepted[at][-_REMEMBERED:], value]
        if value not in self._good[at] and len(str(value)) < 40:
            self._good[at].append(value)
        if self.is_number(at):
            self.remember([value])

    def remember(self, numbers: list[float]) -> None:
        """Note numbers of the model's state, such as a balance, which a later step may meet exactly."""
        self._numbers = list(dict.fromkeys([*numbers[:_REMEMBERED], *self._numbers]))[:_REMEMBERED]

    def _text(self, at: int) -> str:
        pool, chance, accepted = self._pools[at], self._chance, self._accepted[at]
        way = chance.random()
        known: str = chance.pick(accepted if accepted and chance.random() < 0.5 else self._palettes[at])
        if way < 0.65:
            return known
        if way < 0.75:
            return chance.pick(_CASES)(known) if known.isascii() and "$" not in known else known
        chosen: str = chance.pick(self._good[at] if way < 0.82 else pool["near"])
        return chosen

    def _number(self, at: int) -> float:
        pool, chance, way = self._pools[at], self._chance, self._chance.random()
        unit = 1 if pool["type"] == "integer" else 10 ** -pool["decimals"]
        number: float
        if way < 0.27:
            number = chance.pick(self._palettes[at])
        elif way < 0.44:
            number = chance.pick((0, 1, 1, 1, 2, 2, 3, 4))
        elif way < 0.7 and self._numbers:
            number = chance.pick(self._numbers) + unit * chance.pick(_NEAR)
        elif way < 0.92:
            number = unit * chance.between(
                int(min(0, *pool["usual"]) / unit), int((2 * max(pool["usual"]) + 5) / unit)
            )
        else:
            number = chance.pick(pool["near"])
        return number
