"""Scenarios that come close to an example. The guesses are drafts for a person to check, and never run."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass

from goldguard.core.spec import Criterion
from goldguard.core.spec.blocks import CODE, END_CODE
from goldguard.core.spec.vocabulary import RETURNS, THEN, WHEN, any_of, word_pattern
from goldguard.core.values import Json
from goldguard.golden.literals.grammar import NEGATION, OUTPUT, WEB_OR_SHELL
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
# For a quoted command: its arguments, exit status and messages.
_RUNS = word_pattern("""
    runs?, running, ran, execut[a-z]+, invok[a-z]+, types?, enters?, lance[a-z]*, ejecut[a-z]+,
    roda, esegu[a-z]+, ausgefuhrt, ausfuhr[a-z]+, fuhrt, [执執运運]行, 実行, 실행
""")
_COMMAND = re.compile(r"(?:\$ )?(?:[a-z][\w.-]*|\.{0,2}/[\w./-]+)(?: [^|;<>&]*)?|--?[a-z][^|;<>&]*")
_LAUNCHER = re.compile(
    r"(?:python[\d.]*(?: -m)?|node|npx|bash|sh|ruby|java -jar|(?:uv|poetry|go|swift) run) (?=[^-])"
)
_EXIT = re.compile(
    any_of("""
        exit(?:s|ed|ing)?, return code, code de (?:sortie|retour), codigo de (?:salida|saida),
        codice di uscita, exit-?code, 退出[码碼], 終了コード, 종료 ?코드
    """)
    + rf"[^{SIGNS},.;]{{0,30}}({LITERAL})"
)
_SUCCEEDS = re.compile(r"exits? (?:successfully|cleanly|zero)|(?:command|it) succeeds")
_SAYS = re.compile(
    any_of("""
        prints?, printed, outputs?, shows?, displays?, says?, reports?, messages?, error, warning,
        stdout, stderr, sees?, contains?, affiche, erreur, muestra, mensaje, exibe, mensagem, erro,
        mostra, messaggio, errore, meldung, [显顯]示, [输輸]出, 表示, 출력
    """)
    + rf"[^{SIGNS}.;]{{0,30}}([{SIGNS}])"
)
_PLACEHOLDER = re.compile(r"\{\w*\}|<[\w -]*>|\.\.\.|…")
_FAILURE = word_pattern(
    "stderr, errors?, fails?, warning, erreur, erro, errore, fehler[a-z]*, [错錯][误誤], エラー, 오류"
)


@dataclass(frozen=True)
class NearExample:
    """A criterion, with the keys of a vector that it suggests."""

    criterion: Criterion
    fields: dict[str, Json]


def find_near_examples(criteria: Iterable[Criterion]) -> list[NearExample]:
    cases = (criterion for criterion in criteria if criterion.kind in ("scenario", "edge"))
    return [NearExample(case, fields) for case in cases if (fields := _guess(case.text))]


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
    arguments = _command_arguments(action)
    if arguments is not None:
        streams = _expected_streams(outcome)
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
    piece = outcome.piece_at(match.start(match.lastindex or 1))
    on_the_web = WEB_OR_SHELL.search(setup.words + outcome.words)
    is_status = re.fullmatch(r"[1-5]\d\d" if on_the_web else "40[1349]|42[29]|50[23]", piece.source)
    return {"output": piece.value.json} if piece.value and not is_status else {}


def _command_arguments(action: Outline) -> list[str] | None:
    """The arguments of the command that the action runs, without the program's name."""
    if not _RUNS.search(action.words):
        return None
    for piece in action.pieces:
        text = piece.value.json if piece.value else piece.source
        if isinstance(text, str) and len(text) < 2000 and _COMMAND.fullmatch(text):
            text = text.removeprefix("$ ")
            launcher = _LAUNCHER.match(text)
            try:
                words = shlex.split(text[launcher.end() if launcher else 0 :])
            except ValueError:
                return None
            if text.startswith("-"):
                return [] if NEGATION.search(action.words) else words
            return words[1:]
    return None


def _expected_streams(outcome: Outline) -> dict[str, Json]:
    """The exit status and the message that the outcome names."""
    fields: dict[str, Json] = {}
    if match := _EXIT.search(outcome.words):
        status = outcome.piece_at(match.start(1)).source
        if re.fullmatch(r"[0-9]{1,3}", status) and not _is_denied(outcome, match):
            fields["exit"] = int(status)
    elif _SUCCEEDS.search(outcome.words):
        fields["exit"] = 0
    if (match := _SAYS.search(outcome.words)) and not _is_denied(outcome, match):
        piece = outcome.piece_at(match.start(1))
        message = piece.value.json if piece.value else piece.source
        if isinstance(message, str) and message:
            failed = "stdout" not in outcome.words and (fields.get("exit") or _FAILURE.search(outcome.words))
            longest_part = max(_PLACEHOLDER.split(message), key=len).strip()
            fields["stderr" if failed else "stdout"] = {"$contains": longest_part}
    return fields


def _is_denied(outcome: Outline, match: re.Match[str]) -> bool:
    return bool(NEGATION.search(outcome.words, max(match.start() - 12, 0), match.end()))
