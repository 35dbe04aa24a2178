"""The things that one generated scenario has made, by their names, and which of them a step should use."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from goldguard.golden.modelling.chance import Chance
from goldguard.golden.steps.names import kind_of

_RECENT = 4


class Things:
    """Every name so far, also those of deleted things. `values` has what each is in an action."""

    def __init__(self, chance: Chance):
        self._chance = chance
        self.by_kind: dict[str, list[str]] = defaultdict(list)
        self.values: dict[str, Any] = {}
        self.writes: dict[str, list[object]] = defaultdict(list)  # The changes that each was part of.
        self._recent: list[str] = []
        self._met: dict[str, list[str]] = defaultdict(list)
        self._refusals: dict[str, int] = defaultdict(int)

    def add(self, name: str, value: Any) -> None:
        self.by_kind[kind_of(name)].append(name)
        self.values[name] = value

    def choose(self, kind: str, beside: list[str]) -> str:
        """A name of this kind, for a step that is about the names `beside` it."""
        chance, every = self._chance, self.by_kind[kind]
        way = chance.random()
        if way < 0.45:
            near = [name for other in beside for name in (other, *self._met[other])]
            if names := [name for name in near if kind_of(name) == kind]:
                return chance.pick(names)
        if way < 0.62 and (names := [name for name in self._recent if kind_of(name) == kind]):
            return chance.pick(names)
        if way < 0.88:
            # A thing that is refused again and again is gone, and must not crowd out the others.
            return min((chance.pick(every) for _ in range(3)), key=self._refusals.__getitem__)
        return chance.pick(every)

    def alive(self, kind: str) -> int:
        return sum(self._refusals[name] < 6 for name in self.by_kind[kind])

    def tried(self, names: list[str], is_accepted: bool) -> None:
        for name in names:
            self._refusals[name] = 0 if is_accepted else self._refusals[name] + 1

    def used(self, names: list[str], write: object = None) -> None:
        self._recent = list(dict.fromkeys([*names, *self._recent]))[:_RECENT]
        for name in names if write else ():
            self.writes[name].append(write)
            self._met[name] += [other for other in names if other != name and other not in self._met[name]]
