"""The words of headings and steps, in English, French, Spanish, Portuguese, Italian, German, Chinese,
Japanese and Korean. Patterns are written as `fold` leaves text: in lower case and without accents."""

import re
import unicodedata
from typing import Literal

from goldguard.core.spec.blocks import plain

Role = Literal["scenario", "requirement", "success", "edge", "stories", "aside"]

_ACCENTS = re.compile("[\u0300-\u0337\u0339-\u036f]")  # U+0338 is the stroke that turns = into ≠.


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare).replace("’", "'")


def any_of(words: str) -> str:
    """A pattern for any of the comma-separated patterns. One in Latin letters matches whole words only."""
    choices = sorted((word.strip() for word in words.split(",")), key=len, reverse=True)
    latin = "|".join(word for word in choices if word.isascii()) or "(?!)"
    other = "|".join(word for word in choices if not word.isascii()) or "(?!)"
    return f"(?:(?<![a-z])(?:{latin})(?![a-z])|{other})"


def word_pattern(words: str) -> re.Pattern[str]:
    return re.compile(any_of(words))


GIVEN = any_of("""
    given, etant donnee?s?, soit, sachant, dad[oa]s?, dat[oaie], gegeben(?: sei(?:en)?| ist| sind)?,
    angenommen, 假设, 假設, 假如, 假定, 给定, 給定, 前提(?:条件|條件)?, 已知, 鉴于,
    주어진(?: 상황| 조건)?, 조건, 전제, 먼저
""")
WHEN = any_of("when, quand, lorsque?, cuando, quando, wenn, 当, 當, もし, 操作, 実行, 만약, 만일, 언제")
THEN = any_of("""
    then, alors, entonces, entao, allora, dann, 那么, 那麼, 则, 則, 然后, 然後, ならば, (?:期待)?結果,
    期待(?=\\W*:), 结果, 그러면, 결과
""")
AND = any_of("and, but, et, mais, y, pero, e, mas, ma, und, aber, 而且, 并且, 並且, 且, かつ, 그리고")
RETURNS = any_of("""
    returns?, returned, outputs?, yields?, produces?, gives?, prints?, results in, evaluates to, gets?,
    renvoie, retourne, renvoyer, retourner, devuelve, devolver, retorna, retornar, devolve,
    restituisce, restituire, ritorna, liefert, ergibt, zuruck(?:gegeben|geben)?, 返回, 回傳, 傳回,
    [输輸]出, 返(?:す|します|される|る), 반환(?:한다|합니다|된다|됩니다|함)?
""")

SCENARIO = any_of("""
    scenario(?: outline| template)?, plan du scenario, escenario, esquema del escenario, cenario,
    esquema do cenario, schema dello scenario, szenario, szenariogrundriss, [场場]景(?:大[纲綱])?,
    情境, 情景, 劇本, 剧本, シナリオ(?:アウトライン)?, 시나리오(?: 개요)?
""")
STORY = any_of("""
    user[ -]?stor(?:y|ia), story, user journey,
    (?:histoire|recit|scenario|parcours) (?:d')?utilisateur,
    historia(?: d[eo] (?:usuario|utilizador))?, storia(?: d?'?utente)?,
    (?:benutzer|nutzer|anwender)-?(?:geschichte|story), (?:用户|用戶|使用者)故事, 故事,
    ユーザー?ストーリー, ストーリー, (?:사용자|유저) ?(?:스토리|이야기), 스토리
""")

OBLIGES = word_pattern("""
    must, shall, should, doit, doivent, deben?, devem?, devono, muss, mussen, 必[须須], 해야,
    なければ
""")
NOTE = re.compile(rf"\W*{any_of('notes?, nota, remarque, hinweis, 注意?, [备備][注註], 참고')}\W*:")
_NOTHING = any_of("""
    none, n/?a, tbd, todo, not applicable, none identified, aucun, ninguno, nenhum, nessuno, keine,
    [无無], なし, 없음
""")
NOTHING = re.compile(rf"\W*{_NOTHING}?\W*")
_ANSWER = any_of("""
    a, r, answer, expected(?: [a-z]+)?, behaviou?r, handling, resolution, response, reponse, respuesta,
    resposta, risposta, antwort, 回?答, 답변
""")
ANSWER = re.compile(rf"\W*{_ANSWER}\s*:|\s*(?:→|->|=>)")
# Asides that cannot be the name of a group of edge cases or success criteria.
NOT_A_GROUP = word_pattern("scope, non[ -]?goals, assumptions, notes, checklist, clarifications, entities")
# Asides whose subsections hold no criteria, whatever their titles.
SHUTS_OUT = word_pattern("""
    scope, non[ -]?goals, future, checklist, guidelines, traceability, perimetre, alcance, escopo,
    ambito, [范範][围圍], 清[单單], チェックリスト, 체크리스트
""")

_ROLE_WORDS: dict[Role, str] = {
    "aside": """
        out[ -]of[ -]scope, non[ -]?goals?, not in scope, excluded, exclusions, assumptions?,
        clarifications?, checklist, completeness, traceability,
        (?:requirements?|criteria) (?:mapping|coverage|matrix), entities, glossary, dependencies,
        risks?, open questions, future (?:work|considerations|enhancements), change ?log, references,
        revision history, execution (?:flow|status), guidelines, section requirements,
        table of contents, notes, hors (?:du )?(?:perimetre|champ), hypotheses, entites, tracabilite,
        fuera del? alcance, supuestos, suposiciones, aclaraciones, entidades, trazabilidad,
        fora d[eo] escopo, premissas, suposicoes, esclarecimentos, rastreabilidade, fuori ambito,
        assunzioni, chiarimenti, entita, annahmen, klarstellungen, [a-z]*entitaten, nicht im umfang,
        [范範][围圍]外, 假[设設], 澄清, 釐清, [实實][体體], 清[单單], 完整性, エンティティ, 対象外,
        スコープ外, 前提条件, 仮定, チェックリスト, 完全性, 明確化, 엔[티터]티, 가정, 범위 ?(?:외|밖),
        체크리스트, 명확화, 완전성
    """,
    "edge": """
        (?:edge|corner|boundary)[ -]?(?:cases?|conditions?|scenarios?),
        edge ?(?:&|/|and) ?[a-z]+ cases, (?:situaciones|situacoes|situations|situazioni) limites?,
        cas (?:aux |d'erreurs? et )?(?:limites?|particuliers?|extremes?), cas de bord,
        casos (?:de excecao|de excepcion|excepciona(?:is|les)), casi di confine, ^[边邊]界$, 境界値,
        casos? (?:de |al )?(?:limites?|bordes?|bordas?|extremos?|especiales|especiais|frontera|contorno),
        casos?-limite, cas[io] (?:limite|particolari|estremi), (?:rand|grenz|sonder)f(?:a|ae)lle?,
        [边邊][界缘緣](?:情[况況形境]|案例|[条條]件|[场場]景|用例|[与與和及/]), [极極]端情[况況],
        [异異]常(?:情[况況]|[场場]景), エッジ ?ケース, 境界(?:条件|ケース), 例外ケース,
        [엣에][지] ?케이스, 경계 ?(?:사례|조건|케이스|상황), 예외 ?(?:상황|케이스|사례)
    """,
    "scenario": """
        acceptance (?:scenarios?|criteri(?:a|on)|tests?|test cases), ^acceptance$,
        ^(?:test |bdd )?scenarios$, [a-z]+ d'accepta(?:tion|nce), [a-z]+ de aceptacion,
        ^(?:es)?cenarios$, [a-z]+ de aceit(?:acao|e), [a-z]+ di accettazione,
        (?:akzeptanz|abnahme)-?(?:szenarien|kriterien|tests),
        [验驗]收(?:[场場]景|情[境景]|[标標][准準]|[条條]件|案例|劇本),
        接受(?:[场場]景|情境|[标標][准準]), (?:受け?入れ?|受容|受諾|承認)(?:シナリオ|基準|条件|テスト),
        (?:인수|수락|수용|승인|검수) ?(?:시나리오|기준|조건|테스트)
    """,
    "success": """
        success (?:criteri(?:a|on)|metrics?|measures), measurable (?:outcomes?|results?),
        criteres? de (?:succes|reussite), resultats mesurables, criterios? de (?:exito|sucesso),
        resultados (?:medibles|mensuraveis), criteri di successo, risultati misurabili,
        erfolgskriterien, messbare ergebnisse, 成功(?:[标標][准準]|指[标標]|[准準][则則]|基準|条件),
        可(?:衡量|量化|[测測]量|量測)的?(?:成果|[结結]果), 測定可能な(?:成果|結果),
        성공 ?(?:기준|지표), 측정 ?가능한 ?(?:결과|성과)
    """,
    "stories": """
        user (?:scenarios|stories|journeys), (?:scenarios|histoires|recits) (?:d')?utilisateurs?,
        (?:escenarios|cenarios|historias) d[eo]l? (?:usuarios?|uso), (?:scenari|storie) (?:d')?utente,
        (?:benutzer|nutzer|nutzungs|anwender)szenarien, (?:用户|用戶|使用者)(?:[场場]景|情[境景]),
        ユーザー?シナリオ, (?:사용자|유저) ?시나리오
    """,
    "requirement": """
        requirements?, nfrs?, exigences?, requisitos?, requerimientos?, requisiti, [a-z]*anforderungen,
        需求, 要求, 要件, 요구 ?사항
    """,
}
_ROLES = {role: word_pattern(words) for role, words in _ROLE_WORDS.items()}


def role_of(title: str) -> Role | None:
    """What a folded title announces. Of several subjects, as in "Edge cases and risks", the first decides."""
    found = [(match.start(), role) for role, pattern in _ROLES.items() if (match := pattern.search(title))]
    roles = [role for _, role in sorted(found, key=lambda entry: entry[0])]
    if "aside" in roles and not re.search(r"[&,/(与與和及と]|\b(?:and|et|y|e|und|및)\b", title):
        return "aside"
    return roles[0] if roles else None


def opening(text: str) -> str:
    """The start of a text, in the form that these patterns match."""
    return fold(plain(text[:80]))


def asks(text: str) -> bool:
    return "?" in text or "？" in text


def is_remark(text: str) -> bool:
    return bool(NOTE.match(opening(text)) or NOTHING.fullmatch(opening(text)))
