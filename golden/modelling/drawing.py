"""Drawing one action from an operation's form. `generation/scenarios/forms.py` says what a form is."""

from __future__ import annotations

from typing import Any

from goldguard.golden.modelling.chance import Chance
from goldguard.golden.modelling.things import Things
from goldguard.golden.modelling.values import Values
from goldguard.golden.steps.names import filled, names_in, text_of

_NONE: Any = object()


class Draft:
    """One drawn action. If it is `like` an earlier one, it `keeps` about that share of its parts."""

    def __init__(self, things: Things, values: Values, chance: Chance, about: list[str]):
        self._things, self._values, self._chance = things, values, chance
        self._about, self._keeps, self._nudge = about, 0.0, (-1, 0.0)
        self.parts: Any = None  # With the names of `things`.
        self.names: list[str] = []
        self.stand_ins: list[str] = []
        self.drawn: list[tuple[int, Any]] = []  # Each value that came from a pool, with that pool.
        self.outline: list[object] = []  # Its keys, lengths and fixed values.
        self.numbers = 0

    def draw(
        self, form: Any, like: Any = _NONE, keeps: float = 0, nudge: tuple[int, float] = (-1, 0)
    ) -> Draft:
        """`nudge` says which of the numbers to move, and how far."""
        self._keeps, self._nudge = keeps, nudge
        self.parts = self._value(form, like)
        return self

    def _is_kept(self, like: Any) -> bool:
        return like is not _NONE and self._chance.random() < self._keeps

    def _value(self, form: Any, like: Any) -> Any:
        if "either" in form:
            kind = "fields" if isinstance(like, dict) else "sizes" if isinstance(like, list) else "constants"
            same = [option for option in form["either"] if kind in option]
            if same and self._is_kept(like):
                return self._value(same[0], like)
            return self._value(self._chance.weighted(form["either"], form["weights"]), _NONE)
        if "fields" in form:
            keys = self._keys(form, like)
            self.outline.append(tuple(keys))
            earlier = like if isinstance(like, dict) else {}
            return {key: self._value(form["fields"][key], earlier.get(key, _NONE)) for key in keys}
        if "sizes" in form:
            return self._list(form, like)
        return self._leaf(form, like)

    def _keys(self, form: Any, like: Any) -> list[str]:
        chance = self._chance
        if isinstance(like, dict) and self._is_kept(like):
            return list(like)
        if chance.random() < 0.5:
            return list(chance.weighted(form["key_sets"], form["weights"]))
        return [key for key, share in form["shares"].items() if chance.random() < share]

    def _list(self, form: Any, like: Any) -> list[Any]:
        chance, earlier = self._chance, like if isinstance(like, list) else []
        size = len(earlier) if self._is_kept(like) else chance.pick(form["sizes"])
        if "items" in form and self._keeps < 1 and chance.random() < 0.4:
            size = chance.between(0, min(max(form["sizes"]), 8) + 2)
        self.outline.append(min(size, 3))
        forms = form["row"][:size] if "row" in form else [form["items"]] * size
        return [
            self._value(each, earlier[at] if at < len(earlier) else _NONE) for at, each in enumerate(forms)
        ]

    def _leaf(self, form: Any, like: Any) -> Any:
        value = like if self._is_kept(like) else self._fresh(form)
        if form["templates"] and (names := names_in(value)):
            self.names += names
        elif form["pool"] is not None and type(value).__name__ in form["types"]:
            if self._values.is_number(form["pool"]):
                if self.numbers == self._nudge[0]:
                    value = self._values.fitted(form["pool"], value + self._nudge[1])
                self.numbers += 1
            self.drawn.append((form["pool"], value))
        else:
            self.outline.append(value)
            self.stand_ins += [text_of(value)] if form["stands_in"] else []
        return value

    def _fresh(self, form: Any) -> Any:
        chance, things = self._chance, self._things
        templates = [each for each in form["templates"] if all(things.by_kind[kind] for kind in each[1])]
        if templates and (not form["constants"] or chance.random() >= form["constant_share"]):
            template, kinds = chance.pick(templates)
            chosen = {kind: f"${things.choose(kind, self.names + self._about)}" for kind in kinds}
            return filled(template, chosen)
        if form["pool"] is not None and chance.random() >= form["constant_share"]:
            return self._values.draw(form["pool"])
        if not form["constants"]:
            raise NothingToName
        return chance.pick(form["constants"])


class NothingToName(Exception):
    """The error for an action that needs a thing of which there is none yet."""
