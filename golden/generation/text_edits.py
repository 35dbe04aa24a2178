"""Small changes to a text, most of which keep its alphabet and its build."""

import calendar
import re
import string
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from goldguard.golden.generation.randomness import RandomSource

TOKEN = re.compile(r"[^\W\d_]+|[0-9]+|.", re.DOTALL)
_DIGITS = re.compile(r"[0-9]{1,30}")
_WORD = re.compile(r"[^\W_]+")
_SEPARATOR = re.compile(r"[\W_]")
_FIELD_EDGES = (0, 0, 0, 1, 1, 2, 9, 10, 11, 12, 13, 23, 24, 28, 29, 30, 31, 59, 60, 99, 100, 255, 256)
# Left out: characters whose case, or whose standing as a digit or a space, differs between languages.
_UNUSUAL = (*"   ..,,--__!?'\"/\\:;#&<+*(0019azAZ", "\t", "\n", "é", "é", "Ñ", "日", "😀")
_CLASSES = (string.ascii_lowercase, string.ascii_uppercase, string.digits, "()[]{}")
DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?", re.ASCII)
_YEARS = (1900, 1999, 2000, 2020, 2023, 2024, 2038, 2100)
_SPANS = (0, 1, 1, 2, 6, 7, 28, 30, 31, 365, 366)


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

    def letter(self, rng: RandomSource) -> str:
        chance = rng.random()
        if chance < 0.2 and rng.hints.texts:
            return rng.pick(rng.pick(rng.hints.texts) or self.letters)
        letter = rng.pick(self.letters)
        return letter if chance < 0.75 else _of_same_class(letter, rng)

    def word(self, rng: RandomSource) -> str:
        chance = rng.random()
        if chance < 0.25 and rng.hints.texts:
            return rng.pick(rng.hints.texts)
        word = rng.pick(self.words)
        if chance < 0.7:
            return word
        return "".join(_of_same_class(rng.pick(word), rng) for _ in range(rng.between(1, 6)))


def edited(text: str, known: Vocabulary, rng: RandomSource) -> str:
    if rng.random() < 0.8 and (date := DATE.search(text)):
        return text[: date.start()] + moved_date(date[0], rng) + text[date.end() :]
    if rng.random() < 0.45 and (runs := list(_DIGITS.finditer(text))):
        run = rng.pick(runs)
        return text[: run.start()] + _renumbered(run[0], rng) + text[run.end() :]
    return rng.pick(_EDITS)(text, known, rng) if text else known.word(rng)


def _of_same_class(letter: str, rng: RandomSource) -> str:
    alphabet = next((alphabet for alphabet in _CLASSES if letter in alphabet), letter)
    return rng.pick((alphabet[0], alphabet[-1])) if rng.random() < 0.15 else rng.pick(alphabet)


def _renumbered(digits: str, rng: RandomSource) -> str:
    chance = rng.random()
    if chance < 0.25 or len(digits) > 6:
        at = rng.below(len(digits))
        return digits[:at] + str(rng.below(10)) + digits[at + 1 :]
    if chance < 0.45 and rng.hints.numbers:
        number = int(rng.pick(rng.hints.numbers)) + rng.pick((0, 0, 1, -1))
    elif chance < 0.6:
        number = int(digits) + rng.pick((1, -1))
    else:
        number = rng.pick(_FIELD_EDGES) if chance < 0.85 else rng.below(10 ** len(digits))
    sign = "-" if rng.random() < 0.05 else ""
    width = len(digits) + (rng.random() < 0.05) if rng.random() < 0.7 else 0
    return sign + str(abs(number)).zfill(width)


def _put(text: str, piece: str, rng: RandomSource) -> str:
    at = rng.pick((0, len(text), rng.below(len(text)), rng.below(len(text))))
    return text[:at] + piece + text[at + (rng.random() < 0.4) :]


def _change_letter(text: str, known: Vocabulary, rng: RandomSource) -> str:
    at = rng.below(len(text))
    letter, after = text[at], text[at + 1 : at + 2]
    other = _of_same_class(letter, rng)
    pair = (after, after + letter, letter * 2 + after, letter.swapcase() + after, other + after)
    return text[:at] + rng.pick(pair) + text[at + 2 :]


def _change_token(text: str, known: Vocabulary, rng: RandomSource) -> str:
    tokens = TOKEN.findall(text)
    at, other, chance = rng.below(len(tokens)), rng.below(len(tokens)), rng.random()
    if chance < 0.25:
        tokens[at], tokens[other] = tokens[other], tokens[at]
    elif chance < 0.5:
        tokens[at : at + 2] = tokens[at : at + 2] * rng.pick((0, 2, 2, 3))
    elif chance < 0.65:
        tokens[at] = rng.pick((tokens[at].upper(), tokens[at].lower(), tokens[at].title(), tokens[at] * 2))
    else:
        tokens[at] = known.word(rng) if tokens[at].isalnum() else known.letter(rng)
    return "".join(tokens)


def _change_parts(text: str, known: Vocabulary, rng: RandomSource) -> str:
    separator = rng.pick(known.separators)
    parts = text.split(separator)
    new = rng.pick((rng.pick(parts), rng.pick(parts), known.word(rng), known.word(rng), ""))
    new = "0" if new.isdigit() and rng.random() < 0.3 else new
    at = min(rng.below(len(parts) + 2), len(parts))
    parts[at : at + rng.below(2)] = [new] if rng.random() < 0.8 else []
    return separator.join(parts)


def _splice(text: str, known: Vocabulary, rng: RandomSource) -> str:
    other = rng.pick(known.samples or [text])
    at = rng.below(len(text) + 1)
    head, tail = text[:at], text[at:]
    return rng.pick((head + other[at:], text + other, head + other + tail, head, tail))


def _whole(text: str, known: Vocabulary, rng: RandomSource) -> str:
    size = rng.length() if rng.random() < 0.5 or not rng.sizes else rng.pick(rng.sizes) + rng.below(3) - 1
    cased = (text.upper(), text.lower(), text.title(), f" {text}", f"{text} ", text.replace(" ", "  "))
    mirrored = (text[::-1], text + text[::-1], text + text[-2::-1])
    built = (text * 2, text[1:] + text[0], text[0] + text + text[-1])
    sized = ((text * size)[:size], text[0] * size + text)
    return rng.pick((*cased, *mirrored, *built, *sized, *sized, "".join(rng.shuffled(text[:200]))))


_Edit = Callable[[str, Vocabulary, RandomSource], str]
_EDITS: tuple[_Edit, ...] = (
    *(_change_letter, _change_token, _change_parts, _whole) * 2,
    _splice,
    lambda text, known, rng: _put(text, known.letter(rng), rng),
    lambda text, known, rng: _put(text, rng.pick(rng.hints.texts or known.words), rng),
    lambda text, known, rng: _put(text, rng.pick(_UNUSUAL), rng),
    lambda text, known, rng: _put(text, rng.pick(_UNUSUAL), rng),
)


def moved_date(text: str, rng: RandomSource) -> str:
    """Another date in the form of `text`, which matches DATE: a month's end, a leap day, or a span away."""
    others = [found[0] for other in rng.texts if (found := DATE.search(other))]
    try:
        start = datetime.fromisoformat(rng.pick(others) if others and rng.random() < 0.6 else text)
        moved = _moved_time(start, len(text) > 10, rng)
    except (ValueError, OverflowError):
        return text
    return moved.isoformat(text[10:11] or "T")[: len(text)]


def _moved_time(start: datetime, has_time: bool, rng: RandomSource) -> datetime:
    chance = rng.random()
    if chance < 0.5:
        constants = [number for number in rng.hints.numbers if 0 < number <= 1500]
        span = int(rng.pick(constants if constants and rng.random() < 0.5 else _SPANS))
        units = rng.pick((1, 1, 60, 1440)) if has_time else 1440
        slack = rng.pick((0, 0, 1, -1)) * (1 if has_time else 1440)
        return start + timedelta(minutes=rng.pick((1, 1, 1, -1)) * span * units + slack)
    if chance < 0.65 and has_time:
        return start.replace(hour=rng.below(24), minute=rng.pick((0, 0, 59, 30, rng.below(60))))
    if chance < 0.78:
        return start.replace(year=start.year + rng.pick((1, -1, 4, rng.between(-70, 70))))
    year = rng.pick(_YEARS) if rng.random() < 0.4 else start.year
    month = rng.pick((1, 2, 2, 3, 12, rng.between(1, 12), rng.between(1, 12)))
    last = calendar.monthrange(year, month)[1]
    return start.replace(year, month, rng.pick((1, last, last, rng.between(1, last))))
