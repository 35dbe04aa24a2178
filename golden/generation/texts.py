"""Strings."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from goldguard.core.values import Json
from goldguard.golden.generation.patterns import matching_text
from goldguard.golden.generation.randomness import TINY, RandomSource
from goldguard.golden.generation.shape import Shape, interleaved
from goldguard.golden.generation.text_edits import DATE, Vocabulary, edited, moved_date

_Item = TypeVar("_Item")

LONG = 1025
_FEW = 24


class Text(Shape):
    """A string, drawn to resemble the examples."""

    def __init__(self, least: int = 0, most: int = 100_000, pattern: str = ""):
        self.least, self.most, self.pattern = least, most, pattern
        self.known = Vocabulary()

    def holds(self, value: Any) -> bool:
        return isinstance(value, str) and self.least <= len(value) <= self.most

    def learn(self, value: Any) -> None:
        self.known.learn(value)

    def fresh(self, rng: RandomSource, depth: int) -> str:
        text = self._fitted(self._drawn(rng, depth))
        rng.texts.append(text)
        return text

    def vary(self, value: Any, rng: RandomSource, depth: int) -> str:
        if rng.random() < (0.6 if value in rng.hints.names else 0.3 if depth else 0.1):
            return self.fresh(rng, depth)
        return self._fitted(edited(value, self.known, rng))

    def edges(self, value: Any, rng: RandomSource) -> Iterator[Json]:
        base = value or "ab"
        sizes = [int(size) + step for size in rng.hints.numbers if 2 < size < 4000 for step in (0, 1, -1)]
        sizes += [bound for bound in (self.least, self.most) if 0 < bound < 4000]
        own = ["", base[0], base + "é", " ", base.upper(), f" {base} ", base + "😀", base.lower()]
        own += [(base * LONG)[:LONG], *(base.replace(" ", gap) for gap in ("  ", "\t", "\n"))]
        sized = ((base * size)[:size] for size in sizes[:24])
        return map(self._fitted, interleaved([own, rng.shuffled(rng.hints.texts)[:40], sized]))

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

    def _drawn(self, rng: RandomSource, depth: int) -> str:
        known, hints, chance = self.known, rng.hints, rng.random()
        if self.pattern and rng.random() < 0.7:
            return matching_text(self.pattern, rng)
        sample = rng.pick(known.samples) if known.samples else known.word(rng)
        if rng.random() < 0.8 and DATE.fullmatch(sample):
            return moved_date(sample, rng)
        if hints.texts and rng.random() < (0.6 if sample in hints.names else 0.08):
            return rng.pick(hints.texts if rng.random() < 0.7 else known.samples or hints.texts)
        if rng.texts and rng.random() < 0.35:
            return self._like_earlier(rng)
        if hints.patterns and rng.random() < 0.2:
            return matching_text(rng.pick(hints.patterns), rng)
        if chance < 0.15 or (rng.style == TINY and chance < 0.6):
            letters = [known.letter(rng) for _ in range(rng.pick((2, 2, 3, 6)))]
            return "".join(rng.pick(letters) for _ in range(rng.length(depth)))
        if chance < 0.3:
            return rng.pick(known.separators).join(known.word(rng) for _ in range(rng.length(depth + 1)))
        for _ in range(rng.pick((0, 0, 0, 1, 1, 2) if depth else (1, 1, 2, 3))):
            sample = edited(sample, known, rng)
        return sample

    def _like_earlier(self, rng: RandomSource) -> str:
        other, chance = rng.pick(rng.texts), rng.random()
        if chance < 0.55:
            return other
        if chance < 0.7:
            start = rng.pick((0, rng.below(len(other))))
            return other[start : rng.pick((len(other), start + rng.between(1, 3)))]
        return edited(other, self.known, rng)


def without_parts(items: Sequence[_Item]) -> Iterator[list[_Item]]:
    """The sequence with a stretch cut out, the longest first. Of a long one, only the ends are cut."""
    whole, size = list(items), len(items)
    for cut in dict.fromkeys([*(size >> shift for shift in range(size.bit_length())), 2, 1]):
        starts = range(0, size - cut + 1, cut if cut > 2 else 1) if size <= _FEW else (size - cut, 0)
        yield from (whole[:start] + whole[start + cut :] for start in starts)
