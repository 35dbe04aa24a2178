"""Scenarios that come close to an example. The guesses are drafts for a person to check, and never run."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from goldguard.core.spec import Criterion
from goldguard.core.spec.blocks import CODE, END_CODE
from goldguard.core.spec.vocabulary import RETURNS, THEN, WHEN, any_of
from goldguard.core.values import Json
from goldguard.golden.literals.commands import command_arguments, expected_streams
from goldguard.golden.literals.grammar import NEGATION, OUTPUT, WEB_OR_SHELL, word_pattern
from goldguard.golden.literals.outline import LITERAL, SIGNS, Outline, outline_of
from goldguard.golden.literals.pairs import pairs_in_passage
from goldguard.golden.literals.values import read_literal

# From more text than this, a guess is no better than none.
_MAX_WORDING = 5000

_BACKTICKS = re.compile(r"(?<!`)(?:`` (.{1,2000}?) ``|`([^`]+)`)(?!`)")
_THEN = re.compile(THEN)
_WHEN = re.compile(WHEN)
_RAISES = word_pattern("""
    raises?, raised, throws?, thrown, fails with, leve, lanza, lanca, solleva, wirft, [抛拋]出,
    送出, 발생
""")
_OUTCOME = re.compile(f"{RETURNS}|{_RAISES.pattern}|exits?|→|->")
_IS = any_of("is, are, be, equals?, becomes?, est, es, ist")
_RESULT = re.compile(
    rf"(?:{RETURNS}|{OUTPUT}|{_IS}|→|->)[^{SIGNS},.;]{{0,24}}({LITERAL})"
    rf"|({LITERAL})\s?(?:is |[をが을를] ?)?{RETURNS}"
)
_BOUND = word_pattern("within, under, after, least, most, than, contains?, includes?, status, code, up to")
_VAGUE_INPUT = word_pattern("than, at least, at most, up to, over, about")
_CALL = re.compile(r"[A-Za-z_][\w.]*\((.+)\)")
_EXCEPTION = re.compile(r"\b[A-Z][A-Za-z]{1,60}(?:Error|Exception)\b")


@dataclass(frozen=True)
class NearExample:
    """A criterion, with the keys of a vector that it suggests."""

    criterion: Criterion
    fields: dict[str, Json]


def find_near_examples(criteria: Iterable[Criterion]) -> list[NearExample]:
    guesses = (
        (criterion, _guess(criterion.text))
        for criterion in criteria
        if criterion.kind in ("scenario", "edge")
    )
    return [NearExample(criterion, fields) for criterion, fields in guesses if fields]


def _guess(wording: str) -> dict[str, Json]:
    if len(wording) > _MAX_WORDING:
        return {}
    text = _BACKTICKS.sub(lambda span: f"{CODE}{span[1] or span[2]}{END_CODE}", wording)
    if "~~" in text or any(pair.function is None for pair in pairs_in_passage(text, 0)):
        return {}
    outline = outline_of(text)
    turn = _THEN.search(outline.words) or _OUTCOME.search(outline.words)
    if not turn:
        return {}
    setup, outcome = outline.split(turn.start())
    action = setup.split(when.start())[1] if (when := _WHEN.search(setup.words)) else setup
    arguments = command_arguments(action)
    if arguments is not None:
        streams = expected_streams(outcome)
        return {"args": list(arguments), **streams} if streams else {}
    inputs = _inputs(setup)
    given: dict[str, Json] = {"input": inputs[0] if len(inputs) == 1 else inputs} if inputs else {}
    if exception := _exception(text, outcome):
        return {**given, "raises": exception} if given or _RAISES.search(outcome.words) else {}
    result = _result(setup, outcome)
    return {**given, **result} if given and result else {}


def _inputs(setup: Outline) -> list[Json]:
    for piece in setup.pieces:
        call = _CALL.fullmatch(piece.source)
        if call and (arguments := read_literal(f"[{call[1]}]")) and isinstance(arguments.json, list):
            return arguments.json
    if _VAGUE_INPUT.search(setup.words):
        return []
    return [piece.value.json for piece in setup.pieces if piece.value]


def _exception(text: str, outcome: Outline) -> str | None:
    """The last exception that the text names, if the outcome names it and does not deny it."""
    names: list[str] = _EXCEPTION.findall(text)
    if not names or NEGATION.search(outcome.words[:40]):
        return None
    in_outcome = names[-1].lower() in outcome.words or any(names[-1] in p.source for p in outcome.pieces)
    return names[-1] if in_outcome else None


def _result(setup: Outline, outcome: Outline) -> dict[str, Json]:
    match = _RESULT.search(outcome.words)
    if not match or any(words.search(outcome.words, 0, match.end()) for words in (NEGATION, _BOUND)):
        return {}
    piece = outcome.split(match.start(match.lastindex or 1))[1].pieces[0]
    on_the_web = WEB_OR_SHELL.search(setup.words + outcome.words)
    is_status = re.fullmatch(r"[1-5]\d\d" if on_the_web else "40[1349]|42[29]|50[23]", piece.source)
    return {"output": piece.value.json} if piece.value and not is_status else {}
