"""Source code as tokens nested by their brackets, alike for every language."""

from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

from goldguard.guard.source.tokens import CLOSING, OPENING, Token

_CONTINUED = frozenset({"=", ":=", "=>", "==", "===", "+", ",", ".", "&", "|", "?"})
_CONTINUING = frozenset({".", "+", "&", "|", "?"})


class Item(NamedTuple):
    """A token, or an opening bracket with what it encloses. A string's text starts with a double quote."""

    text: str
    inner: tuple["Item", ...] = ()


Code = tuple[Item, ...]


def nest(tokens: Iterable[Token]) -> Code:
    """The tokens by their brackets, with a `;` between statements."""
    levels: list[list[Item]] = [[]]
    last = Token(";", 0)
    for token in tokens:
        text, level = token.text, levels[-1]
        in_block = len(levels) == 1 or levels[-2][-1].text == "{"
        if in_block and token.line > last.line and last.text not in _CONTINUED and text not in _CONTINUING:
            level.append(Item(";"))
        if text in CLOSING and len(levels) > 1:
            inner = tuple(levels.pop())
            levels[-1][-1] = Item(levels[-1][-1].text, inner)
        elif not (text == "=" and last.text in ("<", ">")) and text != "!":
            level.append(Item(text))
            levels += [[]] if text in OPENING else []
        last = token
    return tuple(levels[0])


def split(code: Code, separators: Collection[str]) -> list[Code]:
    """The parts between the separators, without empty ones."""
    cuts = [-1, *(at for at, item in enumerate(code) if item.text in separators), len(code)]
    return [code[start + 1 : end] for start, end in pairwise(cuts) if end > start + 1]


def flat(code: Code) -> Code:
    return tuple(inner for item in code for inner in (item, *flat(item.inner)))


def place_of(code: Code, texts: Collection[str]) -> int | None:
    return next((at for at, item in enumerate(code) if item.text in texts), None)


def names_in(code: Code) -> list[str]:
    """The names that a list of parameters, or the left side of an assignment, gives."""
    names = []
    for part in split(code, ","):
        words = [item.text for item in part[: place_of(part, (":", "="))] if item.text.isidentifier()]
        inner = [name for item in part[-1:] for name in names_in(item.inner)]
        names += words[-1:] if words and words[-1] not in ("const", "let", "var", "for") else inner
    return names
