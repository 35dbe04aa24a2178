"""Scenarios that come close to an example. The guesses are drafts for a person to check, and never run."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from goldguard.core.spec import Criterion
from goldguard.core.spec.blocks import CODE, END_CODE
from goldguard.core.spec.vocabulary import THEN, WHEN, any_of
from goldguard.core.values import Json
from goldguard.golden.literals.commands import command_arguments, expected_streams
from goldguard.golden.literals.grammar import NEGATION, OUTPUT, RETURNS, WEB_OR_SHELL
from goldguard.golden.literals.pairs import pairs_in_passage
from goldguard.golden.literals.shape import LITERAL, SIGNS, Shape, shape_of

_BACKTICKS = re.compile(r"(?<!`)(?:`` (.{1,2000}?) ``|`([^`]+)`)(?!`)")
_THEN = re.compile(THEN)
_WHEN = re.compile(WHEN)
_OUTCOME = re.compile(f"{RETURNS}|{any_of('raises?, throws?, exits?')}|→|->")
_RESULT = re.compile(
    rf"(?:{RETURNS}|{OUTPUT}|{any_of('is, are, be, equals?, becomes?, est, es, ist')}|→|->)[^{SIGNS},.;]{{0,24}}({LITERAL})"
    rf"|({LITERAL})\s*(?:is |[をが을를] ?)?{RETURNS}"
)
_BOUND = re.compile(
    any_of("within, under, least, most, than, contains?, includes?, http, status, code, up to")
)
_EXCEPTION = re.compile(r"\b[A-Z][A-Za-z]{1,60}(?:Error|Exception)\b")


@dataclass(frozen=True)
class NearExample:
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
    text = _BACKTICKS.sub(lambda span: f"{CODE}{span[1] or span[2]}{END_CODE}", wording)
    if "~~" in text or any(pair.function is None for pair in pairs_in_passage(text, 0)):
        return {}
    shape = shape_of(text)
    turn = _THEN.search(shape.words) or _OUTCOME.search(shape.words)
    if not turn:
        return {}
    setup, outcome = shape.split(turn.start())
    action = setup.split(when.start())[1] if (when := _WHEN.search(setup.words)) else setup
    arguments = command_arguments(action)
    if arguments is not None:
        streams = expected_streams(outcome)
        return {"args": list(arguments), **streams} if streams else {}
    inputs = [piece.value.json for piece in setup.pieces if piece.value]
    if not inputs:
        return {}
    given = inputs[0] if len(inputs) == 1 else inputs
    if (exception := _EXCEPTION.search(text, _outcome_start(text, setup))) and not NEGATION.search(
        outcome.words[:40]
    ):
        return {"input": given, "raises": exception[0]}
    return {"input": given, **result} if (result := _result(setup, outcome)) else {}


def _outcome_start(text: str, setup: Shape) -> int:
    return max(text.find(setup.pieces[-1].source), 0) + len(setup.pieces[-1].source)


def _result(setup: Shape, outcome: Shape) -> dict[str, Json]:
    match = _RESULT.search(outcome.words)
    if (
        not match
        or NEGATION.search(outcome.words, 0, match.end())
        or _BOUND.search(outcome.words, 0, match.end())
    ):
        return {}
    piece = outcome.split(match.start(match.lastindex or 1))[1].pieces[0]
    if not piece.value or (
        WEB_OR_SHELL.search(setup.words + outcome.words) and re.fullmatch(r"[1-5]\d\d", piece.source)
    ):
        return {}
    return {"output": piece.value.json}
