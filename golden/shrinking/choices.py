"""Smaller inputs among those that the golden's `generate` can make: it is run on simpler random choices."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from goldguard.core.values import Json
from goldguard.golden.generation.checker import InputChecker
from goldguard.golden.generation.leaves import compact
from goldguard.golden.generation.shape import interleaved
from goldguard.golden.model.records import Vector
from goldguard.golden.shrinking.candidates import weight

_CHOICES_A_STEP = 200_000
_MOST_PLANS = 3000
_LONGEST_ITEM = 8


class Choices:
    """The choices behind a generated vector's input, and behind each smaller one that was found."""

    def __init__(self, checker: InputChecker, vector: Vector):
        self.checker = checker
        self._behind: dict[str, list[int]] = {}
        if "seed" in vector:
            self._made([vector["seed"]])

    def smaller(self, value: Json) -> Iterator[Json]:
        """The smaller inputs that simpler choices make, the smallest first."""
        choices, heaviest = self._behind.get(compact(value), []), weight(value)
        plans = interleaved([_shortened(choices), _lowered(choices), _without_an_item(choices)])
        made = self._made(list(islice(plans, min(_MOST_PLANS, _CHOICES_A_STEP // (len(choices) + 1)))))
        return iter(sorted((step for step in made if weight(step) < heaviest), key=weight))

    def _made(self, sources: list[Any]) -> list[Json]:
        answers = [call.answer for call in self.checker.generated(sources, True) if "value" in call.answer]
        by_spelling = {compact(answer["value"]): answer for answer in answers}
        self._behind |= {spelling: answer["choices"] for spelling, answer in by_spelling.items()}
        return [answer["value"] for answer in by_spelling.values()]


def _shortened(choices: list[int]) -> Iterator[list[int]]:
    """The choices with a stretch left out, or made zero."""
    for size in (len(choices) >> shift for shift in range(len(choices).bit_length())):
        for start in range(0, len(choices), size):
            yield choices[:start] + choices[start + size :]
            yield choices[:start] + [0] * size + choices[start + size :]


def _lowered(choices: list[int]) -> Iterator[list[int]]:
    """The choices with one lower, or all that equal it, since a tie may be what fails."""
    for shift in (*range(12), 53):
        for at, choice in enumerate(choices):
            if choice >> shift or (choice and shift == 53):
                lower = choice - max(choice >> shift, 1)
                yield [*choices[:at], lower, *choices[at + 1 :]]
                if choices.count(choice) > 1:
                    yield [lower if other == choice else other for other in choices]


def _without_an_item(choices: list[int]) -> Iterator[list[int]]:
    """The choices without one item of a list, whose length was drawn before it and must change too."""
    for at, length in enumerate(choices):
        for size in range(1, _LONGEST_ITEM + 1) if 0 < length < len(choices) - at else ():
            for start in range(at + 1, min(at + 1 + (length + 1) * size, len(choices))):
                yield [*choices[:at], length - 1, *choices[at + 1 : start], *choices[start + size :]]
