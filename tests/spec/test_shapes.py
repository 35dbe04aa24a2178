"""The shapes in which real specs write their criteria."""

from pathlib import Path
from textwrap import dedent

import pytest

from goldguard.core.spec import find_criteria, find_unlisted, parse_document

STEPS = "**Given** a cart, **When** I pay, **Then** it is empty"
STORY = "### User Story 2 - Pay (Priority: P1)\n\n**Acceptance Scenarios**:\n\n"
EDGES = "### Edge Cases\n\n"
NEEDS = "## Requirements\n\n"
ONE, TWO = "US2/AC1", "US2/AC1 US2/AC2"


def document(text):
    return parse_document("# Feature Specification: Acceptance Criteria\n\n" + dedent(text), Path("spec.md"))


def ids(text):
    return " ".join(criterion.id for criterion in find_criteria(document(text)))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"1. {STEPS}\n1. {STEPS}", TWO),
        (f"1. {STEPS}\n1a. {STEPS}", TWO),
        (f"1、{STEPS}\n2、{STEPS}", TWO),
        (f"• {STEPS}\n• {STEPS}", TWO),
        ("- [ ] The cart empties\n- [x] A receipt is sent", TWO),
        (f"1. {STEPS}:\n   - one\n   - two", ONE),
        (f"1. {STEPS}:\n  - one\n  - two", ONE),
        (f"1. {STEPS}\n\n| a | b |\n|-|-|\n| 1 | 2 |", ONE),
        (f"**Cards:**\n1. {STEPS}\n\n**Cash:**\n2. {STEPS}", TWO),
        (f"#### Cards\n\n1. {STEPS}\n\n#### Notes list\n\n2. {STEPS}", TWO),
        (f"- Cards\n  1. {STEPS}\n  2. {STEPS}", TWO),
        (f"1. {STEPS}\n\n**Deliverables**:\n\n- a form\n- a page", ONE),
        (f"1. {STEPS}\n\nNotes:\n\n- a form", ONE),
        (f"1. {STEPS}\n\n**Edge Cases**:\n- No card", "US2/AC1 EDGE-1"),
        (f"{STEPS}\n{STEPS}", TWO),
        ("**Given** a\n**When** b\n**Then** c\n\n**Given** d\n**When** e\n**Then** f", TWO),
        ("- **Given** a\n- **When** b\n- **Then** c\n- **And** d\n- **Given** e\n- **Then** f", TWO),
        (
            "**Scenario 1.1**: Card\n- **Given**: a\n- **Then**: b\n\n**Scenario 1.2**: Cash\n- **Given**: c",
            TWO,
        ),
        (f"**Scenario 1: Card**\n1. {STEPS}\n\n**Scenario 2: Cash**\n2. {STEPS}", TWO),
        ("**Scenario: Card**\nGiven a, When b, Then c\n\n**Scenario: Cash**\nGiven a, When b, Then c", TWO),
        ("#### Scenario 1: Card\n\n**Steps**:\n1. Open\n2. Pay\n\n#### Scenario 2: Cash\n\nPay.", TWO),
        (f"#### Scenario 1: Cards\n\n1. {STEPS}\n2. {STEPS}", TWO),
        ("| # | Given | When | Then |\n|-|-|-|-|\n| 1 | a | b | c |\n| 2 | d | e | f |", TWO),
        ("```gherkin\nBackground:\n Given a\nScenario: x\n Then b\nScenario Outline: y\n Then c\n```", TWO),
        ("```\nGiven a\nWhen b\nThen c\n\nGiven d\nThen e\n```", TWO),
        ("```gherkin\nEscenario: x\n  Dado a\n  Entonces b\n```", ONE),
        (f"- **AS-1**: {STEPS}\n- **AS-2**: {STEPS}", "AS-1 AS-2"),
        (f"1. {STEPS}\n<!--\n2. {STEPS}\n\n3. {STEPS}\n-->", ONE),
        (f"<details>\n<summary>More</summary>\n1. {STEPS}\n</details>", ONE),
        (f"        1. {STEPS}", ONE),
        (f"1. **FR-001**: {STEPS}\n\n{NEEDS}- **FR-001**: Pay", "US2/AC1 FR-001"),
    ],
)
def test_scenarios(body, expected):
    assert ids(STORY + body) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"### Primary User Story\n\nI pay.\n\n### Acceptance Scenarios\n1. {STEPS}", "US1/AC1"),
        (f"### US-04 — Refunds (P2)\n\n**Acceptance**: {STEPS}", "US4/AC1"),
        (f"### User Story 3b\n\n- **Why**: money\n- **Acceptance Scenarios**:\n  1. {STEPS}", "US3b/AC1"),
        (f"## User Story 2\n\nI pay.\n\n## Acceptance Scenarios\n\n1. {STEPS}", ONE),
        (f"{STORY}1. {STEPS}\n\n{STORY}1. {STEPS}", TWO),
        (f"{STORY}1. {STEPS}\n\n## Acceptance Criteria\n\n- It is fast", "US2/AC1 US0/AC1"),
        ("### User Story 1\n\n**Independent Test**:\n\n1. Open\n2. Pay", ""),
        ("## Review & Acceptance Checklist\n\n### Requirement Completeness\n\n- [ ] Testable", ""),
        ("## Acceptance Criteria\n\nIt is fast.\n\nIt is right.", "US1/AC1 US1/AC2"),
        (f"## Acceptance Criteria\n\nThese hold always.\n\n{STEPS}", "US1/AC1"),
        (
            "### User Story 2\n\n**Acceptance Criteria**: it is fast\n\n**Edge Cases**: no card",
            "US2/AC1 EDGE-1",
        ),
        ("### User Story 2\n\n**Acceptance Criteria**: see story 1\n\n**Edge Cases**: none", ""),
        (f"## Clarifications\n\n- Q: Cash?\n\n{EDGES}- No card", "EDGE-1"),
        (f"## Out of Scope\n\n{EDGES}- No card", ""),
        (f"### Acceptance Scenarios\n\n#### Dependencies\n\n1. {STEPS}", "US1/AC1"),
        (f"### Acceptance Scenarios\n\n#### Out of Scope\n\n1. {STEPS}", ""),
        (f"**US-2: Pay** [P0]\n- {STEPS}\n\n**US-3: Refund** [P1]\n- {STEPS}", "US2/AC1 US3/AC1"),
        ("## Edge & Error Cases\n\n- No card\n\n## Situaciones límite\n\n- Sin tarjeta", "EDGE-1 EDGE-2"),
        ("Some prose.\n\n- and a list", ""),
    ],
)
def test_stories(text, expected):
    assert ids(text) == expected


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("Think of these:\n\n- No card\n  - really\n- No cash\n\n**Focus**: the happy path.", 2),
        ("**Cards**\n- Expired?\n- Stolen?\n\n**Cash**\n- Torn?", 3),
        ("#### Cards\n- Expired\n- Stolen\n\n#### Dependencies\n- Bank down", 3),
        ("**What if it expired?**\n- Refuse\n- Explain\n\n**What if it is stolen?**\nKeep it.", 2),
        ("**Expired**: refuse.\n\n**Stolen**: keep it.", 2),
        ("**Expired**\nRefuse.\n\n**Stolen**\nKeep it.", 2),
        ("**Q**: Expired?\n**A**: Refuse.\n\n**Q**: Stolen?\n**A**: Keep it.", 2),
        ("- Q: Expired?\n- A: Refuse.", 1),
        ("What if it expired?\n\nRefuse.\n\nWhat if it is stolen?\n\nKeep it.", 2),
        ("#### Expired\n\nRefuse.\n\n#### Stolen\n\n- **Scenario**: reported\n- **Expected**: kept", 2),
        ("#### Edge Case 1: Expired\n\n- Refuse\n- Explain", 1),
        ("| Case | Behaviour |\n|-|-|\n| Expired | Refuse |\n| Stolen | Keep |", 2),
        (f"1. {STEPS}", 1),
        ("- None", 0),
        ("N/A", 0),
    ],
)
def test_edge_cases(body, count):
    assert ids(EDGES + body) == " ".join(f"EDGE-{n + 1}" for n in range(count))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("- **FR-005-bis** : a\n- **NFR-2.1:** b\n- FR-CRED-001: c", "FR-005-bis NFR-2.1 FR-CRED-001"),
        ("- [x] **FR-1** (P1): a\n- **FR-2 [US1]** b\n- ✅ **FR-3** — c\n- `FR-4`: d", "FR-1 FR-2 FR-3 FR-4"),
        ("- **FR-001**：系统\n- **FR-002：**系统\n- **FR‑003**: a", "FR-001 FR-002 FR-003"),
        ("- **FR-1**: a\n  - **FR-1a**: b\n  - FR-2: see there\n- **FR-2**: c", "FR-1 FR-1a FR-2"),
        ("**FR-1**: a\n**FR-2**: b\n\n**Group**\n\n[FR-3]: c", "FR-1 FR-2 FR-3"),
        ("### FR-1: Pay\n\n**Acceptance Criteria**:\n- fast\n\n### FR-2 Refund\n\nText.", "FR-1 FR-2"),
        ("**FR-1: Pay**\n\n**Acceptance Criteria**:\n- fast\n\n**FR-2: Refund**\n- slow", "FR-1 FR-2"),
        ("### NFR-2: Security\n\n- **NFR-2.1**: a\n- **NFR-2.2**: b", "NFR-2.1 NFR-2.2"),
        ("| ID | Text |\n|-|-|\n| FR-1 | a |\n| **FR-2** | b |", "FR-1 FR-2"),
        ("- **FR-1**: a\n\n| ID | Story |\n|-|-|\n| FR-1 | US1 |", "FR-1"),
        ("- **FR-1**: a, unlike FR-9\n- FR-7 and FR-8 moved\n\nFR-1 matters most.", "FR-1"),
        ("- **FR-1**: a\n\n## Dependencies\n\n- FR-9: of the basket feature", "FR-1"),
        ("- **FR-1**: a\n\n## Clarifications\n\n- **FR-1**: MUST be fast\n- **CL-1**: b", "FR-1"),
        ("- **FR-1**: a\n\n## Clarifications\n\n- **FR-2**: It MUST be fast", "FR-1 FR-2"),
        ("- **FR-1**: a\n\n#### Release notes\n\n- **FR-2**: b", "FR-1 FR-2"),
        ("- **FR-1**: a\n\n#### Edge case handling\n\n- **FR-2**: b", "FR-1 FR-2"),
        ("- **FR-1**: a\n- **SEC-1**: b\n- **UTF-8**: c\n\n### Key Entities\n\n- **E-1**: d", "FR-1 SEC-1"),
        (
            "- **FR-Auth-1**: a\n- **FR-B**: b\n- **FR-3** – FR-1 is kept\n- FR-4–FR-6: gone",
            "FR-Auth-1 FR-B FR-3",
        ),
        ("| Area | ID | Text |\n|-|-|-|\n| Cards | FR-1 | It MUST pay |", "FR-1"),
        ("- **FR-1**: a\n\n| Story | ID | State |\n|-|-|-|\n| Cards | FR-9 | done |", "FR-1"),
        ("- **FR-1**: a\n- **FR-1**: b", "FR-1 FR-1~2"),
        ("- **FR-1**: a\n\n## Later\n\n- **FR-1**: It MUST refund", "FR-1 FR-1~2"),
        ("- **FR-1**: a\n- It MUST refund\n- Note: it must be said", "FR-1 REQ-1"),
        ("- It pays\n- It refunds\n\n## Success Criteria\n\n- It is fast", "REQ-1 REQ-2 SUCCESS-1"),
        ("- **FR-1**: a\n\n```\n- **FR-2**: b\n```\n<!-- - **FR-3**: c -->", "FR-1"),
        ("<!-- a note\n--> - **FR-1**: a", "FR-1"),
        ("**FR-1**: a\n---\n- ~~**FR-2**: b~~", "FR-1 FR-2"),
    ],
)
def test_requirements(body, expected):
    assert ids(NEEDS + body) == expected


def test_a_requirement_without_an_id_is_pointed_out_where_the_others_have_one():
    text = NEEDS + "- **FR-1**: a\n\n### Performance\n\n- It MUST be fast\n- Background"
    assert ids(text) == "FR-1"
    assert find_unlisted(document(text)) == [9]


LANGUAGES = """\
Récit utilisateur|Scénarios d’acceptation|Étant donné|Quand|Alors|Cas limites|Exigences|Critères de succès
Historia de Usuario|Escenarios de Aceptación|Dado|Cuando|Entonces|Casos Borde|Requisitos|Criterios de Éxito
História de Usuário|Cenários de Aceite|Dado|Quando|Então|Casos de Borda|Requisitos|Critérios de Sucesso
Storia Utente|Casi di Accettazione|Dato|Quando|Allora|Casi Limite|Requisiti|Criteri di Successo
Nutzergeschichte|Abnahmekriterien|Angenommen|wenn|dann|Randfälle|Anforderungen|Erfolgskriterien
用户故事|验收场景|给定|当|那么|边界情况|功能需求|成功标准
使用者故事|驗收情境|假設|當|則|邊界案例|功能性需求|成功標準
ユーザーストーリー|受け入れシナリオ|前提|もし|ならば|エッジケース|機能要件|成功基準
사용자 스토리|인수 시나리오|주어진 상황|언제|그러면|엣지 케이스|기능 요구사항|성공 기준
"""


@pytest.mark.parametrize("words", LANGUAGES.splitlines())
def test_languages(words):
    story, scenarios, given, when, then, edges, requirements, success = words.split("|")
    text = (
        f"### {story} 3 - x\n\n**{scenarios}**：\n\n1. {given} a, {when} b, {then} c\n2. d\n\n"
        f"## {edges}\n\n- e\n\n## {requirements}\n\n- **XY-001**: f\n\n## {success}\n\n- **CS-001**: g"
    )
    found = [(criterion.id, criterion.kind) for criterion in find_criteria(document(text))]
    assert found == [
        ("US3/AC1", "scenario"),
        ("US3/AC2", "scenario"),
        ("EDGE-1", "edge"),
        ("XY-001", "requirement"),
        ("CS-001", "success"),
    ]


def test_the_templates_structure_is_enough_in_a_language_without_a_word_list():
    text = """
        ## Сценарии

        ### История 2 - Оплата (Приоритет: P1)

        **Сценарии приёмки**:

        1. **Дано** корзина, **Когда** я плачу, **Тогда** она пуста

        ### Граничные случаи

        - Нет карты

        ## Требования

        - **FR-001**: Оплата
        - **SC-001**: Быстро
    """
    assert ids(text) == "US2/AC1 EDGE-1 FR-001 SC-001"
