"""The sentences that state one input and its whole result.

Around the two literals only listed words may stand. So "returns `6` items", "at least `6`" and "never returns
`6`" all fail to match, without a list of everything that could go wrong.
"""

import re

from goldguard.core.spec.vocabulary import GIVEN, RETURNS, SCENARIO, THEN, WHEN, any_of, word_pattern
from goldguard.golden.literals.outline import LITERAL, NAME, SIGNS

INPUT = any_of("inputs?, entrees?, entradas?, ingresso, eingaben?, [输輸]入值?, 入力値?, 입력값?")
OUTPUT = any_of("""
    outputs?, results?, returns?, return value, expected, sorties?, resultats?, salidas?, saidas?,
    resultados?, uscita, risultato, ausgaben?, ergebnis, [输輸]出值?, 出力値?, (?:期待)?結果, 结果,
    期待値, 戻り値, 返回值, 출력값?, 결과값?
""")
EXPECTED = any_of(
    "expected, attendue?, esperad[oa], attes[oa], erwartete?s?, [预預]期, 期望, 期待される, 期待, 예상, 기대"
)
_ARTICLE = any_of(
    "the, an?, l[ae']?, l', une?, el, los?, las, una?, uno, [ao]s?, uma?, il, der, die, das, den, eine?n?"
)
_KIND = any_of("""
    list, array, string, text, number, integer, value, object, argument, word, numbers, values, json,
    empty, of, liste, tableau, chaine, texte, nombre, valeur, lista, cadena, texto, numero, valor,
    stringa, testo, valore, zahl, wert, zeichenkette, que, qu', che, is, est, es, e, ist, 列表,
    [数數][组組字], 字符串, 字串, [为為是], リスト, 配列, 文字列, [がはを], 리스트, 목록, 배열, 문자열,
    [이가은는]
""")
_AFTER_INPUT = any_of("""
    as (?:the )?input, en entree, como entrada, in ingresso, als eingabe, 作[为為][输輸]入, [时時],
    の場合, のとき, [がを](?:与えられた|与える|入力する|入力した)(?:場合|とき|と)?,
    [이가] 주어[지졌](?:면|을 때), 일 때
""")
_SUBJECT = any_of("""
    it, i, we, function, system, program, tool, method, code, is, be, equals?, must, should, shall,
    will, exactly, always, il, elle, on, fonction, systeme, programme, est, doit, etre, vaut, se,
    funcion, sistema, programa, es, debe, ser, el[ea], funcao, e, deve, funzione, programma, essere,
    es, er, sie, funktion, programm, gibt, wird, ist, muss, soll, 函[数數式], 系[统統], 程[序式], 它,
    [应應][该該当當]?, 必[须須], [将將会會为為是], 関数, システム, [はが], 함수, 시스템, [은는이가]
""")
_AFTER_OUTPUT = any_of(
    "is, must be, should be, sein, werden, [をが], になる, となる, である, です, [을를이가], 이다, 입니다"
)

DOUBT = re.compile(
    any_of("""
        e\\. ?g\\.?, eg, for (?:example|instance), such as, say, approx[a-z]*, roughly, about, might,
        may, could, maybe, perhaps, currently, current behaviou?r, today, previously, formerly,
        used to, old, legacy, before, bugs?, buggy, wrong(?:ly)?, incorrect(?:ly)?, broken, deprecated,
        obsolete, removed, superseded, rejected, deferred, future, todo, tbd, needs clarification,
        counter-? ?examples?, anti-?patterns?, bad, hypothetical, illustrative, illustration,
        par exemple, p\\. ?ex\\.?, ex\\., por ejemplo, p\\. ?ej\\.?, por exemplo, (?:ad|per) esempio,
        z\\. ?b\\.?, zum beispiel, actuellement, actualmente, atualmente, attualmente, derzeit, falsch,
        例如, 比如, 例えば, 目前, 現在, 現状, 예를 들어, 예:, 현재
    """)
    + "|~~|[❌✗✘?]|<!--|-->(?! *[a-z\x11])"
)
NEGATION = word_pattern("""
    not, never, no, nor, cannot, [a-z]+n't, without, unless, except, instead, avoid, ne, n'[a-z]+,
    pas, jamais, sans, nunca, sin, nao, sem, non, mai, senza, nicht, nie(?:mals)?, kein[a-z]*,
    ohne, [不没沒未無无], ない, ません, 않, 없, 안\\s
""")
CONDITION = word_pattern("""
    if, while, only, with, mode, flag, option, enabled, disabled, twice, again, after, fails?,
    times? out, and, or, si, avec, et, con, y, com, mit, und, falls, 如果, 模式
""")
WEB_OR_SHELL = word_pattern("""
    https?, api, endpoint, requests?, requested, post(?:s|ed)?, get /, status, exits?, url, route,
    requete, peticion, solicitud, requisicao, richiesta, anfrage, [请請]求, リクエスト, 요청
""")

_CASE = any_of("examples?, (?:test )?case, test, vector, exemple, ejemplo, exemplo, esempio, beispiel, 示?例")
_GAP = r"[\s,:;、]*+"
_ARROW = r"(?:[-=—–~]{1,3}>|[→⇒⟶⟹➔➜➝➞➡↦⇨⇾⮕]\ufe0f?)"
_END = r"\s*+(?:\([#,/\s]++\)|#)?\s*+[.。;]?\s*+"
# What may stand before a pair: a name and a colon, an emoji, or "Example 2:".
_LABEL = (
    rf"(?P<label>(?:[^{SIGNS}:]{{0,80}}?(?::|\s[—–-]\s)|[^\w{SIGNS}]{{0,6}}?(?=\w)"
    rf"|(?:{_CASE}|{SCENARIO}) ?[{SIGNS}]\s?(?:[:—–-]|\s))\s*+)"
)
_INPUT_SIDE = (
    rf"(?:(?:{INPUT}|{_ARTICLE}|{_KIND}){_GAP}){{0,6}}(?P<input>{LITERAL})\s*+(?:{_AFTER_INPUT})?{_GAP}"
)
_OUTPUT_WORD = rf"(?:{RETURNS}|{OUTPUT}|{_SUBJECT}|{_ARTICLE}|{EXPECTED}|{_KIND}|{NAME})"

_FORMS = [
    re.compile(
        rf"{_LABEL}{INPUT}{_GAP}=?\s*+(?P<input>{LITERAL}){_GAP}(?:{_ARROW}|[|/—–-])?{_GAP}"
        rf"(?P<result>(?:{EXPECTED}\s*+)?{OUTPUT}(?:\s*+{EXPECTED})?{_GAP}=?\s*+(?P<output>{LITERAL})){_END}"
    ),
    re.compile(
        rf"{_LABEL}(?:{GIVEN}|(?:{WHEN}\s*+(?:{_ARTICLE}\s*+)?)?{INPUT}){_GAP}{_INPUT_SIDE}"
        rf"(?:{WHEN}(?P<action>[^{LITERAL}\x13]{{1,120}}?)(?:,\s*+|(?={THEN})))?(?:{THEN}{_GAP})?"
        rf"(?P<result>(?:{_ARROW}{_GAP})?(?:{_OUTPUT_WORD}{_GAP}){{0,8}}(?P<output>{LITERAL})(?:\s*+(?:{_AFTER_OUTPUT}|{RETURNS})){{0,3}}){_END}"
    ),
]
STATES_RESULT = re.compile(f"{RETURNS}|{OUTPUT}|{_ARROW}")
_CALLS = word_pattern("""
    call[a-z]*, invok[a-z]+, appl[a-z]+, pass[a-z]*, appel[a-z]*, llam[a-z]+, cham[a-z]+,
    chiam[a-z]+, auf(?:ge)?ruf[a-z]*, [调調]用, 呼, 호출
""")
OPENING = re.compile(f"{GIVEN}|{INPUT}")


def match_pair(sentence: str) -> re.Match[str] | None:
    """Match the folded outline of one sentence. The groups `input` and `output` are its two signs."""
    if len(sentence) > 400 or sentence.count(LITERAL) < 2:
        return None
    for form in _FORMS:
        match = form.fullmatch(sentence)
        if match and STATES_RESULT.search(match["result"]) and _adds_nothing(match):
            return match
    return None


def _adds_nothing(match: re.Match[str]) -> bool:
    """Whether the label and the When step, which may hold any words, leave the pair as it is."""
    action = match.groupdict().get("action") or ""
    if NAME in action and not _CALLS.search(action):
        return False
    return not any(words.search(f"{match['label']} {action}") for words in (DOUBT, NEGATION, CONDITION))
