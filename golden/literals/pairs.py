"""Literal pairs in one passage or one table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus

from goldguard.core.spec.blocks import HIDDEN_BREAK, Block, count_breaks, plain
from goldguard.core.spec.vocabulary import GIVEN, THEN, any_of, fold, word_pattern
from goldguard.core.values import Json
from goldguard.golden.literals.grammar import (
    DOUBT,
    EXPECTED,
    INPUT,
    NEGATION,
    OPENING,
    OUTPUT,
    STATES_RESULT,
    WEB_OR_SHELL,
    match_pair,
)
from goldguard.golden.literals.input_types import without_annotations
from goldguard.golden.literals.outline import LITERAL, NAME, SIGNS, Piece, outline_of

_SENTENCE_END = re.compile(rf"[.;](?=\s)|。|\n(?={OPENING.pattern})|{LITERAL}")
_STEP_FOLLOWS = re.compile(rf"\s*(?:{THEN}|{OUTPUT}|{EXPECTED}|when)")
_SIGN = re.compile(f"[{SIGNS}]")
_GOES_ON = word_pattern("""
    and, or, but, unless, except, if, when, only, otherwise, however, provided, assuming, with,
    in [a-z]+ mode, sauf, salvo
""")
_INPUT_COLUMN = re.compile(rf"(?:example |sample |test )?(?:{INPUT}|{GIVEN})(?: value)?")
_OUTPUT_COLUMN = re.compile(rf"(?:{EXPECTED} ?)?(?:{OUTPUT}|{THEN})(?: value| ?{EXPECTED})?")
_REMARK_COLUMN = re.compile(
    r"[#\W]*|"
    + any_of("""
        id, no\\.?, n, (?:test )?case, test, name, example, scenario, description, notes?, comments?,
        remarks?, why, reason, rationale, explanation, covers, requirements?, criterion, cas, caso,
        fall, notas?, descripcion, descricao, descrizione, beschreibung, remarques?, [说說]明,
        [备備][注註考], 説明, 설명, 비고
    """)
)
_HTTP_STATUSES = {status.value for status in HTTPStatus}


@dataclass(frozen=True, slots=True)
class Example:
    """An input and its output, the line that states them, and the function that it names, if any."""

    input: Json
    output: Json
    line: int
    function: str | None = None


def pairs_in_passage(text: str, line: int) -> list[Example]:
    """The pairs of a paragraph, or none if another of its sentences casts doubt on them."""
    outline = outline_of(without_annotations(text))
    if outline.words.count(LITERAL) < 2:
        return []
    pairs = []
    first_piece = 0
    for sentence in _sentences(outline.words):
        count = len(_SIGN.findall(sentence))
        pieces = outline.pieces[first_piece : first_piece + count]
        first_piece += count
        words = " ".join(sentence.replace(HIDDEN_BREAK, "").split())
        if match := match_pair(words):
            indent = len(sentence) - len(sentence.lstrip(f" \n{HIDDEN_BREAK}"))
            pairs += _from_sentence(match, pieces, line + count_breaks(sentence[:indent]))
        elif casts_doubt(words):
            return []
        line += count_breaks(sentence)
    return pairs


def _sentences(words: str) -> Iterator[str]:
    start = literals = 0
    for end in _SENTENCE_END.finditer(words):
        literals += end[0] == LITERAL
        goes_on = end[0] == ";" and _STEP_FOLLOWS.match(words, end.end())
        if end[0] != LITERAL and not goes_on and (end[0] != "\n" or literals > 1):
            yield words[start : end.end()]
            start, literals = end.end(), 0
    yield words[start:]


def casts_doubt(words: str) -> bool:
    """Whether a folded sentence, which is no pair itself, may take back or limit the pairs beside it."""
    if "~~" in words or "<!--" in words:
        return True
    states_result = bool(STATES_RESULT.search(words))
    if OPENING.match(words):
        return not states_result
    if states_result and LITERAL in words:
        return True
    return bool(DOUBT.search(words) or NEGATION.search(words) or _GOES_ON.match(words))


def _from_sentence(match: re.Match[str], pieces: list[Piece], line: int) -> list[Example]:
    at = {sign.start(): piece for sign, piece in zip(_SIGN.finditer(match.string), pieces, strict=True)}
    names = {piece.source.removesuffix("()") for start, piece in at.items() if match.string[start] == NAME}
    if len(names) > 1:
        return []
    return _pair(at[match.start("input")], at[match.start("output")], match.string, line, *names)


def _pair(
    given: Piece, returned: Piece, context: str, line: int, function: str | None = None
) -> list[Example]:
    # `(1, 2)` may be one tuple or two arguments.
    if not given.value or not returned.value or given.source.startswith("("):
        return []
    value, result = given.value.json, returned.value.json
    is_address = isinstance(value, str) and re.match(r"/\w|https?:|[A-Z]{3,6} /", value)
    if type(result) is int and result in _HTTP_STATUSES and (is_address or WEB_OR_SHELL.search(context)):
        return []
    return [Example(value, result, line, function)]


def pairs_in_table(table: Block) -> Iterator[Example]:
    """The rows of a table with one input column, one output column and otherwise only remarks."""
    titles = [fold(plain(without_annotations(cell))).strip(" :`") for cell in table.cells]
    inputs = [n for n, title in enumerate(titles) if _INPUT_COLUMN.fullmatch(title)]
    outputs = [n for n, title in enumerate(titles) if _OUTPUT_COLUMN.fullmatch(title)]
    remarks = [n for n, title in enumerate(titles) if _REMARK_COLUMN.fullmatch(title)]
    if len(inputs) != 1 or len(outputs) != 1 or len(remarks) + 2 != len(titles):
        return
    for row in table.children:
        if len(row.cells) != len(titles) or any(DOUBT.search(fold(row.cells[n])) for n in remarks):
            continue
        given, returned = _cell(row.cells[inputs[0]]), _cell(row.cells[outputs[0]])
        if given and returned:
            yield from _pair(given, returned, " ".join(fold(row.cells[n]) for n in remarks), row.line)


def _cell(text: str) -> Piece | None:
    outline = outline_of(without_annotations(text))
    # In a table, a bare "None" says that there is nothing to give or expect.
    return outline.pieces[0] if outline.words.strip() == LITERAL and text.strip().lower() != "none" else None
