"""Strings."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from goldguard.core.values import Json
from goldguard.golden.generation.dates import DATE, moved_date
from goldguard.golden.generation.dice import TINY, Dice
from goldguard.golden.generation.patterns import matching_text
from goldguard.golden.generation.shape import Shape, in_turns
from goldguard.golden.generation.text_edits import Vocabulary, edited

_Item = TypeVar("_Item")

LONG = 1025
_FEW = 24


class Text(Shape):
    def __init__(self, least: int = 0, most: int = 100_000, pattern: str = ""):
        self.least, self.most, self.pattern = least, most, pattern
        self.known = Vocabulary()

    def holds(self, value: Any) -> bool:
        return isinstance(value, str) and self.least <= len(value) <= self.most

    def learn(self, value: Any) -> None:
        self.known.learn(value)

    def fresh(self, dice: Dice, depth: int) -> str:
        text = self._fitted(self._drawn(dice, depth))
        dice.texts.append(text)
        return text

    def vary(self, value: Any, dice: Dice, depth: int) -> str:
        if dice.roll() < (0.6 if value in dice.hints.names else 0.3 if depth else 0.1):
            return self.fresh(dice, depth)
        return self._fitted(edited(value, self.known, dice))

    def edges(self, value: Any, dice: Dice) -> Iterator[Json]:
        base = value or "ab"
        sizes = [int(size) + step for size in dice.hints.numbers if 2 < size < 4000 for step in (0, 1, -1)]
        sizes += [bound for bound in (self.least, self.most) if 0 < bound < 4000]
        own = ["", base[0], base + "é", " ", base.upper(), f" {base} ", base + "😀", base.lower()]
        own += [
            (base * LONG)[:LONG],
            base.replace(" ", "  "),
            base.replace(" ", "\t"),
            base.replace(" ", "\n"),
        ]
        sized = ((base * size)[:size] for size in sizes[:24])
        return map(self._fitted, in_turns([own, dice.shuffled(dice.hints.texts)[:40], sized]))

    def simpler(self, value: Any) -> Iterator[Json]:
        shorter = map("".join, without_parts(value))
        yield from (text for text in shorter if len(text) >= self.least)
        plain = re.sub("[1-9]", "0", re.sub("[b-z]", "a", value))
        yield from [plain] if plain != value else []
        for letter in list(dict.fromkeys(value))[:_FEW]:
            # Equal letters often fail only together.
            for other in "01" if letter.isdigit() else "aAb":
                if "01aAb".index(other) < ("01aAb" + letter).index(letter):
                    yield value.replace(letter, other)
                    yield value.replace(letter, other, 1)

    def _fitted(self, text: str) -> str:
        return text[: self.most].ljust(self.least, text[-1:] or "a")

    def _drawn(self, dice: Dice, depth: int) -> str:
        known, hints, roll = self.known, dice.hints, dice.roll()
        if self.pattern and dice.roll() < 0.7:
            return matching_text(self.pattern, dice)
        sample = dice.pick(known.samples) if known.samples else known.word(dice)
        if dice.roll() < 0.8 and DATE.fullmatch(sample):
            return moved_date(sample, dice)
        if hints.texts and dice.roll() < (0.6 if sample in hints.names else 0.08):
            return dice.pick(hints.texts if dice.roll() < 0.7 else known.samples or hints.texts)
        if dice.texts and dice.roll() < 0.35:
            return self._echo(dice)
        if hints.patterns and dice.roll() < 0.2:
            return matching_text(dice.pick(hints.patterns), dice)
        if roll < 0.15 or (dice.style == TINY and roll < 0.6):
            letters = [known.letter(dice) for _ in range(dice.pick((2, 2, 3, 6)))]
            return "".join(dice.pick(letters) for _ in range(dice.length(depth)))
        if roll < 0.3:
            return dice.pick(known.separators).join(known.word(dice) for _ in range(dice.length(depth + 1)))
        for _ in range(dice.pick((0, 0, 0, 1, 1, 2) if depth else (1, 1, 2, 3))):
            sample = edited(sample, known, dice)
        return sample

    def _echo(self, dice: Dice) -> str:
        other, roll = dice.pick(dice.texts), dice.roll()
        if roll < 0.55:
            return other
        if roll < 0.7:
            start = dice.pick((0, dice.below(len(other))))
            return other[start : dice.pick((len(other), start + dice.between(1, 3)))]
        return edited(other, self.known, dice)


def without_parts(items: Sequence[_Item]) -> Iterator[list[_Item]]:
    """The sequence with a stretch cut out, the longest first. Of a long one, only the ends are cut."""
    whole, size = list(items), len(items)
    for cut in dict.fromkeys([*(size >> shift for shift in range(size.bit_length())), 2, 1]):
        starts = range(0, size - cut + 1, cut if cut > 2 else 1) if size <= _FEW else (size - cut, 0)
        yield from (whole[:start] + whole[start + cut :] for start in starts)
