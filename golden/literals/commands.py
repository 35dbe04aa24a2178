"""Guesses about a quoted command: its arguments, exit status and messages."""

import re
import shlex

from goldguard.core.spec.vocabulary import any_of
from goldguard.core.values import Json
from goldguard.golden.literals.grammar import NEGATION, word_pattern
from goldguard.golden.literals.outline import LITERAL, SIGNS, Outline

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


def command_arguments(action: Outline) -> list[str] | None:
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


def expected_streams(outcome: Outline) -> dict[str, Json]:
    """The exit status and the message that the outcome names."""
    fields: dict[str, Json] = {}
    if match := _EXIT.search(outcome.words):
        status = outcome.split(match.start(1))[1].pieces[0].source
        if re.fullmatch(r"[0-9]{1,3}", status) and not _is_denied(outcome, match):
            fields["exit"] = int(status)
    elif _SUCCEEDS.search(outcome.words):
        fields["exit"] = 0
    if (match := _SAYS.search(outcome.words)) and not _is_denied(outcome, match):
        piece = outcome.split(match.start(1))[1].pieces[0]
        message = piece.value.json if piece.value else piece.source
        if isinstance(message, str) and message:
            failed = "stdout" not in outcome.words and (fields.get("exit") or _FAILURE.search(outcome.words))
            fields["stderr" if failed else "stdout"] = {
                "$contains": max(_PLACEHOLDER.split(message), key=len).strip()
            }
    return fields


def _is_denied(outcome: Outline, match: re.Match[str]) -> bool:
    return bool(NEGATION.search(outcome.words, max(match.start() - 12, 0), match.end()))
