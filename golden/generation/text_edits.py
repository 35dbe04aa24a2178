"""Small changes to a text, most of which keep its alphabet and its build."""

import re
import string
from collections.abc import Callable
from dataclasses import dataclass, field

from goldguard.golden.generation.dates import DATE, moved_date
from goldguard.golden.generation.dice import Dice

TOKEN = re.compile(r"[^\W\d_]+|[0-9]+|.", re.DOTALL)
_DIGITS = re.compile(r"[0-9]{1,30}")
_WORD = re.compile(r"[^\W_]+")
_SEPARATOR = re.compile(r"[\W_]")
_FIELD_EDGES = (0, 0, 0, 1, 1, 2, 9, 10, 11, 12, 13, 23, 24, 28, 29, 30, 31, 59, 60, 99, 100, 255, 256)
# Left out: characters whose case, or whose standing as a digit or a space, differs between languages.
_FOREIGN = (*"   ..,,--__!?'\"/\\:;#&<+*(0019azAZ", "\t", "\n", "é", "é", "Ñ", "日", "😀")
_CLASSES = (string.ascii_lowercase, string.ascii_uppercase, string.digits, "()[]{}")


@dataclass
class Vocabulary:
    """What the examples of one field are made of."""

    samples: list[str] = field(default_factory=list)
    letters: str = "abcAB01 "
    words: list[str] = field(default_factory=lambda: ["a", "b", "ab", "Ab"])
    separators: str = " "

    def learn(self, text: str) -> None:
        if text:
            self.samples.append(text[:2000])
            known = " ".join(self.samples[-20:])[:2000]
            self.letters = "".join(self.samples[-20:])[:2000]
            self.words = _WORD.findall(known) or self.words
            self.separators = "".join(_SEPARATOR.findall(self.letters)) or " "

    def letter(self, dice: Dice) -> str:
        roll = dice.roll()
        if roll < 0.2 and dice.hints.texts:
            return dice.pick(dice.pick(dice.hints.texts) or self.letters)
        letter = dice.pick(self.letters)
        return letter if roll < 0.75 else _sibling(letter, dice)

    def word(self, dice: Dice) -> str:
        roll = dice.roll()
        if roll < 0.25 and dice.hints.texts:
            return dice.pick(dice.hints.texts)
        word = dice.pick(self.words)
        return (
            word
            if roll < 0.7
            else "".join(_sibling(dice.pick(word), dice) for _ in range(dice.between(1, 6)))
        )


def edited(text: str, known: Vocabulary, dice: Dice) -> str:
    if dice.roll() < 0.8 and (date := DATE.search(text)):
        return text[: date.start()] + moved_date(date[0], dice) + text[date.end() :]
    if dice.roll() < 0.45 and (runs := list(_DIGITS.finditer(text))):
        run = dice.pick(runs)
        return text[: run.start()] + _renumbered(run[0], dice) + text[run.end() :]
    return dice.pick(_EDITS)(text, known, dice) if text else known.word(dice)


def _sibling(letter: str, dice: Dice) -> str:
    kin = next((kin for kin in _CLASSES if letter in kin), letter)
    return dice.pick((kin[0], kin[-1])) if dice.roll() < 0.15 else dice.pick(kin)


def _renumbered(digits: str, dice: Dice) -> str:
    roll = dice.roll()
    if roll < 0.25 or len(digits) > 6:
        at = dice.below(len(digits))
        return digits[:at] + str(dice.below(10)) + digits[at + 1 :]
    if roll < 0.45 and dice.hints.numbers:
        number = int(dice.pick(dice.hints.numbers)) + dice.pick((0, 0, 1, -1))
    elif roll < 0.6:
        number = int(digits) + dice.pick((1, -1))
    else:
        number = dice.pick(_FIELD_EDGES) if roll < 0.85 else dice.below(10 ** len(digits))
    return "-" * (dice.roll() < 0.05) + str(abs(number)).zfill(
        len(digits) + (dice.roll() < 0.05) if dice.roll() < 0.7 else 0
    )


def _put(text: str, piece: str, dice: Dice) -> str:
    at = dice.pick((0, len(text), dice.below(len(text)), dice.below(len(text))))
    return text[:at] + piece + text[at + (dice.roll() < 0.4) :]


def _change_letter(text: str, known: Vocabulary, dice: Dice) -> str:
    at = dice.below(len(text))
    letter, after = text[at], text[at + 1 : at + 2]
    pair = (
        after,
        after + letter,
        letter * 2 + after,
        letter.swapcase() + after,
        _sibling(letter, dice) + after,
    )
    return text[:at] + dice.pick(pair) + text[at + 2 :]


def _change_token(text: str, known: Vocabulary, dice: Dice) -> str:
    tokens = TOKEN.findall(text)
    at, other, roll = dice.below(len(tokens)), dice.below(len(tokens)), dice.roll()
    if roll < 0.25:
        tokens[at], tokens[other] = tokens[other], tokens[at]
    elif roll < 0.5:
        tokens[at : at + 2] = tokens[at : at + 2] * dice.pick((0, 2, 2, 3))
    elif roll < 0.65:
        tokens[at] = dice.pick((tokens[at].upper(), tokens[at].lower(), tokens[at].title(), tokens[at] * 2))
    else:
        tokens[at] = known.word(dice) if tokens[at].isalnum() else known.letter(dice)
    return "".join(tokens)


def _change_parts(text: str, known: Vocabulary, dice: Dice) -> str:
    separator = dice.pick(known.separators)
    parts = text.split(separator)
    new = dice.pick((dice.pick(parts), dice.pick(parts), known.word(dice), known.word(dice), ""))
    new = "0" if new.isdigit() and dice.roll() < 0.3 else new
    at = min(dice.below(len(parts) + 2), len(parts))
    parts[at : at + dice.below(2)] = [new] if dice.roll() < 0.8 else []
    return separator.join(parts)


def _splice(text: str, known: Vocabulary, dice: Dice) -> str:
    other = dice.pick(known.samples or [text])
    at = dice.below(len(text) + 1)
    return dice.pick(
        (text[:at] + other[at:], text + other, text[:at] + other + text[at:], text[:at], text[at:])
    )


def _whole(text: str, known: Vocabulary, dice: Dice) -> str:
    size = dice.length() if dice.roll() < 0.5 or not dice.sizes else dice.pick(dice.sizes) + dice.below(3) - 1
    cased = (text.upper(), text.lower(), text.title(), f" {text}", f"{text} ", text.replace(" ", "  "))
    built = (
        text[::-1],
        text + text[::-1],
        text + text[-2::-1],
        text * 2,
        text[1:] + text[0],
        text[0] + text + text[-1],
    )
    sized = ((text * size)[:size], text[0] * size + text)
    return dice.pick((*cased, *built, *sized, *sized, "".join(dice.shuffled(text[:200]))))


_Edit = Callable[[str, Vocabulary, Dice], str]
_EDITS: tuple[_Edit, ...] = (
    *(_change_letter, _change_token, _change_parts, _whole) * 2,
    _splice,
    lambda text, known, dice: _put(text, known.letter(dice), dice),
    lambda text, known, dice: _put(text, dice.pick(dice.hints.texts or known.words), dice),
    lambda text, known, dice: _put(text, dice.pick(_FOREIGN), dice),
    lambda text, known, dice: _put(text, dice.pick(_FOREIGN), dice),
)
