"""A passage as its words, with a sign in place of each literal and code span."""

import re
from dataclasses import dataclass

from goldguard.core.spec.blocks import (
    CODE,
    END_CODE,
    END_STRONG,
    HIDDEN_BREAK,
    STRONG,
    count_breaks,
    unmarked,
)
from goldguard.core.spec.vocabulary import fold
from goldguard.golden.literals.values import Value, read_literal

LITERAL, NAME, OTHER = "\x11", "\x12", "\x13"
SIGNS = LITERAL + NAME + OTHER

_DOUBLE_QUOTED = r'(?<!\\)"(?:[^"\\]|\\.)*+"'
_QUOTED = rf"{_DOUBLE_QUOTED}|“[^“”]*+”|「[^「」]*+」|«[^«»]*+»|(?<!\w)'[^']*+'(?![A-Za-z])"
# All that clings to a number is taken with it, so that a date or a version is not read as its first part.
_NUMBER = r"[-−+]?\.?\d(?:[A-Za-z0-9%]|[-.,:/_+](?=\d))*+"
_WORD = rf"[A-Z]{{1,5}}-?\d[\w./-]*+|{_NUMBER}|(?i:true|false|null|none|nil)(?![A-Za-z0-9])"
_START = re.compile(rf"{CODE}[^{END_CODE}]*{END_CODE}|[\[{{]|{_QUOTED}|(?<![A-Za-z0-9])(?:{_WORD})|[{SIGNS}]")
_BRACKET_PART = re.compile(rf"[\[\]{{}}{CODE}]|{_DOUBLE_QUOTED}|'[^'\n]*+'")
_IDENTIFIER = re.compile(r"[A-Za-z_][\w.:]*(?:\(\))?")
_CRITERION_ID = re.compile(r"[A-Z]{1,5}-?\d")
_ALTERED = re.compile(rf"[{STRONG}{END_STRONG}{CODE}\\]")
_AMBIGUOUS_NUMBER = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True, slots=True)
class Piece:
    """A literal or code span, and its value if it has one."""

    source: str
    value: Value | None


@dataclass(frozen=True, slots=True)
class Outline:
    """A passage's folded `words`, with its line breaks. The nth sign in them stands for the nth piece."""

    words: str
    pieces: list[Piece]

    def split(self, position: int) -> tuple["Outline", "Outline"]:
        count = sum(self.words.count(sign, 0, position) for sign in SIGNS)
        before = Outline(self.words[:position], self.pieces[:count])
        return before, Outline(self.words[position:], self.pieces[count:])

    def piece_at(self, position: int) -> Piece:
        return self.split(position)[1].pieces[0]


def outline_of(text: str) -> Outline:
    words: list[str] = []
    pieces: list[Piece] = []
    position = 0
    while match := _START.search(text, position):
        end = _bracket_end(text, match.start()) if match[0] in "[{" else match.end()
        source = text[match.start() : end]
        words.append(text[position : match.start()])
        position = end
        if _CRITERION_ID.match(source) or re.fullmatch(r"\[(?:[A-Z]+-?\d+|P)\]", source):
            words.append("#" + "." * source.endswith("."))
            continue
        piece = _piece(source)
        is_name = source[0] == CODE and _IDENTIFIER.fullmatch(piece.source)
        sign = NAME if is_name else OTHER
        words += [LITERAL if piece.value else sign, HIDDEN_BREAK * count_breaks(source)]
        pieces.append(piece)
    words.append(text[position:])
    return Outline(fold("".join(words).replace(STRONG, "").replace(END_STRONG, "")), pieces)


def _bracket_end(text: str, start: int) -> int:
    depth = 0
    for part in _BRACKET_PART.finditer(text, start):
        if part[0] == CODE:
            return part.start()
        depth += (part[0] in ("[", "{")) - (part[0] in ("]", "}"))
        if depth == 0:
            return part.end()
    return len(text)


def _piece(source: str) -> Piece:
    if source[0] == CODE:
        return Piece(source[1:-1], read_literal(source[1:-1]))
    # Outside a code span, Markdown may have eaten a `*` or a `\` of the literal.
    if _ALTERED.search(source) or _AMBIGUOUS_NUMBER.fullmatch(source):
        return Piece(unmarked(source), None)
    source = source.replace("\n", " ")
    if source[0] in "“「«":
        inner = source[1:-1].strip() if source[0] == "«" else source[1:-1]
        return Piece(source, None if '"' in inner else read_literal(f'"{inner}"'))
    return Piece(source, read_literal(source))
