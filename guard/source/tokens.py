"""Tokens: code without its comments and layout, in one form for every language."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

OPENING, CLOSING = frozenset("([{"), frozenset(")]}")
_WORD_OR_SIGN = r"[\w$]+|=>|:=|[=!]==?|\S"
_PLAIN = re.compile(_WORD_OR_SIGN)
C_LIKE = re.compile(
    r"(?P<skipped>\s+|//[^\n]*|/\*.*?(?:\*/|\Z))"
    r"""|(?P<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`)|""" + _WORD_OR_SIGN,
    re.DOTALL,
)


class Token(NamedTuple):
    """A word, a sign or a string. A string's text starts with a double quote, as nothing else does."""

    text: str
    line: int

    @property
    def string(self) -> str | None:
        return self.text[1:] if self.text.startswith('"') else None


def string_token(literal: str, line: int) -> Token:
    """The token of a string literal, which is the same whichever quotes it has."""
    return Token('"' + re.sub(r"""\\(['"`])""", r"\1", literal[1:-1]), line)


def plain_tokens(code: str, line: int) -> Iterator[Token]:
    """The tokens of code that holds no string and no comment, and starts on the line."""
    for number, text in enumerate(code.split("\n"), line):
        yield from (Token("'" if word == '"' else word, number) for word in _PLAIN.findall(text))


def approximate_tokens(source: str) -> Iterator[Token]:
    """The tokens of a language that we have no grammar for, as if its strings and comments were C's."""
    line = 1
    for found in C_LIKE.finditer(source):
        if found["string"]:
            yield string_token(found[0], line)
        elif not found["skipped"]:
            yield from plain_tokens(found[0], line)
        line += found[0].count("\n")


def canonical(code: Sequence[Token]) -> str:
    """The code without what formatters change: semicolons, last commas, `(x) =>`, quoted keys."""
    texts = [token.text for token in code if token.text != ";"]
    kept: list[str] = []
    for text, following in zip(texts, [*texts[1:], ""], strict=False):
        if text == "=>" and kept[-3:-2] == ["("] and kept[-1] == ")":
            kept[-3:] = [kept[-2]]
        is_key = following == ":" and kept[-1:] in (["{"], [","])
        if text != "," or following not in CLOSING:
            kept.append(text.removeprefix('"') if is_key else text)
    return "\0".join(kept)
