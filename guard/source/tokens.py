"""Go and JavaScript as tokens: enough to find declarations, and to digest code without its layout."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from goldguard.guard.source.disk import Disk, remembered

_TOKEN = re.compile(
    r"""(?P<space>\s+)|(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))"""
    r"""|(?P<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|(?P<word>[\w$]+)|(?P<sign>=>|:=|[=!]==?|.)""",
    re.DOTALL,
)
_PATTERN = re.compile(r"/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n\[])+/")
_TEMPLATE_PIECE = re.compile(r"\\.|\$\{|[`}{]", re.DOTALL)
_BEFORE_PATTERN = frozenset([*"(,=:[!&|?{;", "=>", "return"])
OPENING, CLOSING = frozenset("([{"), frozenset(")]}")


class Token(NamedTuple):
    """A string's `text` keeps a leading double quote, so that it never equals a word or a sign."""

    text: str
    line: int
    comment: str = ""

    @property
    def string(self) -> str | None:
        return self.text[1:] if self.text.startswith('"') else None


@remembered
def tokens(disk: Disk, path: str) -> list[Token]:
    return list(tokenize(disk.text(path), is_go=path.endswith(".go")))


def tokenize(source: str, is_go: bool = False) -> Iterator[Token]:
    """Each token carries the comments on the lines right above it."""
    position, line, last, last_line, comment = 0, 1, ";", 0, ""
    while match := _TOKEN.match(source, position):
        kind, text = match.lastgroup, match[0]
        if text == "`":
            kind, text = "string", source[position : _template_end(source, position, is_go)]
        elif (
            text == "/"
            and not is_go
            and last in _BEFORE_PATTERN
            and (found := _PATTERN.match(source, position))
        ):
            text = found[0]
        if kind == "comment":
            comment = f"{comment} {text.strip('/* ')}".strip() if line > last_line else ""
        elif kind != "space":
            last = '"' + re.sub(r"""\\(['"`])""", r"\1", text[1:-1]) if kind == "string" else text
            last = "'" if last == text == '"' else last
            yield Token(last, line, comment)
            last_line, comment = line, ""
        elif text.count("\n") > 1:
            comment = ""
        position += len(text)
        line += text.count("\n")


def _template_end(source: str, start: int, is_go: bool) -> int:
    if is_go:
        return source.find("`", start + 1) + 1 or len(source)
    stack = ["`"]
    for piece in _TEMPLATE_PIECE.finditer(source, start + 1):
        in_text = stack[-1] == "`"
        if piece[0] == ("`" if in_text else "}"):
            stack.pop()
        elif piece[0] == "${" or (not in_text and piece[0] in "`{"):
            stack.append(piece[0])
        if not stack:
            return piece.end()
    return len(source)


def closers(code: Sequence[Token]) -> dict[int, int]:
    """For the place of each opening bracket, that of its partner."""
    found, stack = {}, []
    for place, token in enumerate(code):
        if token.text in OPENING:
            stack.append(place)
        elif token.text in CLOSING and stack:
            found[stack.pop()] = place
    return found | dict.fromkeys(stack, len(code) - 1)


def canonical(code: Sequence[Token]) -> str:
    """Without what formatters add or take away: semicolons, last commas, quotes on keys, `(x) =>`."""
    texts = [token.text for token in code if token.text != ";"]
    kept: list[str] = []
    for text, following in zip(texts, [*texts[1:], ""], strict=False):
        if text == "=>" and kept[-3:-2] == ["("] and kept[-1] == ")":
            kept[-3:] = [kept[-2]]
        is_key = following == ":" and kept[-1:] in (["{"], [","])
        if text != "," or following not in CLOSING:
            kept.append(text.removeprefix('"') if is_key else text)
    return "\0".join(kept)
