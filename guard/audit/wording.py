"""The terms of a text, in a form in which a spec's words and a test's names can meet."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

from goldguard.core.spec.blocks import UNSPACED_SCRIPT

_WORD = re.compile(rf"[{UNSPACED_SCRIPT}]+|\d+|[^\W\d_{UNSPACED_SCRIPT}]+")
_ASCII_WORD = re.compile(r"[A-Za-z]+|[0-9]+")  # The same words, found sooner.
_UNSPACED = re.compile(f"[{UNSPACED_SCRIPT}]")
_HUMP = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^A-Z]+")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|e|s|y|ies|ied)$|(?<=([b-df-hj-np-tv-z]))\1(?:ing|ed)$")
# The start of a word is what related languages share, as in "annulation" and "annul".
_STEM = 5
_EMPTY = frozenset(
    """the and are for from has have its into must not should shall system that their them then they this
    was when with given can able than will each every any all who which there what
    test tests spec assert expect equal def self func const let var async await return true false none nil
    null err src unit integration tsx jsx describe
    les des une est dans pour que qui par sur avec doit doivent etant donne quand alors pas son
    los las del una con por para debe deben dado cuando entonces uma dos com deve quando entao sistema
    der die das und ein eine muss wenn dann mit""".split()
)


def terms_of(text: str) -> set[str]:
    """Stems, numbers and, in scripts without spaces, pairs of characters."""
    words = (_ASCII_WORD if text.isascii() else _WORD).findall(text)
    return set(chain.from_iterable(map(_terms, words)))


@lru_cache(maxsize=2**16)
def _terms(word: str) -> tuple[str, ...]:
    if word.isdecimal():
        return (word,) if len(word) < 12 and word not in "01" and not word.startswith("00") else ()
    if _UNSPACED.match(word):
        return tuple(word[at : at + 2] for at in range(max(len(word) - 1, 1)))
    bare = "".join(sign for sign in unicodedata.normalize("NFKD", word) if not unicodedata.combining(sign))
    parts = (part.casefold() for part in _HUMP.findall(bare))
    return tuple(_ENDING.sub("", part)[:_STEM] for part in parts if len(part) > 2 and part not in _EMPTY)
