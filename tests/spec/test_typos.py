"""A slip of the keyboard must not make a requirement vanish."""

from pathlib import Path

import pytest

from goldguard.core.spec import find_criteria, find_unlisted, parse_document

START = "### Functional Requirements\n\n- **FR-001**: A MUST a.\n"
STEPS = "**Given** a cart, **When** I pay, **Then** it is empty"


def criteria(text):
    return find_criteria(parse_document(text, Path("spec.md")))


def texts(text):
    return [(criterion.id, criterion.text) for criterion in criteria(text)]


def unlisted(text):
    return find_unlisted(parse_document(text, Path("spec.md")))


@pytest.mark.parametrize(
    "opening",
    [
        *(f"{bullet}**FR-006**:" for bullet in ["-", "+", "*", "– ", "—", "－", "-[ ] ", "2)"]),
        *(f"-{space}**FR-006**{space}:" for space in "\xa0\u202f\u2003\u3000"),
        *(f"- **FR{dash}006**:" for dash in [*"‐‑‒–—―−﹣－ー\xad\xa0\u202f", " - ", "- ", "\xa0–\xa0", "--"]),
        "-FR-006:",
        "FR-006 :",
        "-**FR–006:**",
        "- **ＦＲ－００６**：",
        "- **FR-００６**:",
    ],
)
def test_a_mistyped_opening_still_defines_its_requirement(opening):
    text = f"{START}{opening} Staff pay 0–5 ＄."
    assert texts(text) == [("FR-001", "A MUST a."), ("FR-006", "Staff pay 0–5 ＄.")]
    assert unlisted(text) == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("FR–CRED–002", "FR-CRED-002"),
        ("FR–005–bis", "FR-005-bis"),
        ("FR-005 bis", "FR-005-bis"),
        ("ＮＦＲ－２．１", "NFR-2.1"),
        ("FR-001-UI-2", "FR-001-UI-2"),
        ("FR-001_a", "FR-001_a"),
        ("FR-001quater", "FR-001quater"),
        ("FR-INTERNATIONALISATION-1", "FR-INTERNATIONALISATION-1"),
    ],
)
def test_the_whole_id_is_read(typed, meant):
    assert texts(f"{START}- **{typed}**: B.")[1:] == [(meant, "B.")]


@pytest.mark.parametrize(
    ("first", "gap"),
    [
        ("I MUST i.", " **FR-010**: "),
        ("I MUST i.", " - **FR–010:** "),
        ("I MUST i.", "<br>**FR-010**: "),
        ("I MUST i;", " FR-010: "),
        ("I MUST i", " **FR-010**: "),
        ("系统保存。", "**FR-010**："),
    ],
)
def test_two_definitions_on_one_line_are_two_criteria(first, gap):
    found = texts(f"{START}- **FR-009**: {first}{gap}J MUST j.\n  - daily")
    assert found[1:] == [("FR-009", first), ("FR-010", "J MUST j. daily")]


def test_definitions_on_one_line_keep_their_line_numbers():
    found = criteria(f"{START}- **FR-2**: B\n  is. **FR-3**: C is. **FR-4**: D\n  is.")
    assert [(c.id, c.line, c.end_line) for c in found[1:]] == [("FR-2", 4, 5), ("FR-3", 5, 5), ("FR-4", 5, 6)]


@pytest.mark.parametrize(
    "rest",
    [
        "It pays. **FR-001**: A MUST come first.",
        "It pays, unlike **FR-077**: That one MUST wait.",
        "It pays (cf. **FR-077**: It MUST wait).",
        "It pays. **FR-077** is about refunds.",
        "It prints `Done. FR-077: ok` at the end.",
        "It pays. **UTF-8**: That MUST be used.",
        "It runs with\n  -Force as its flag.",
    ],
)
def test_a_mention_stays_in_the_text(rest):
    found = texts(f"{START}- **FR-002**: {rest}")
    assert found[1:] == [("FR-002", " ".join(rest.replace("**", "").split()))]


def test_code_and_emphasis_are_no_mistyped_bullets():
    text = f"{START}  ```diff\n  -**FR-002**: b\n  ```\n\n***FR-003***: c\n\n*FR-004: d*"
    assert texts(text) == [("FR-001", "A MUST a. ``` -**FR-002**: b ```"), ("FR-003", "c"), ("FR-004", "d")]


def test_scenarios_edge_cases_and_headings_may_lack_their_space_too():
    text = (
        f"###Acceptance Scenarios\n\n-{STEPS}\n-{STEPS}\n\n###Edge Cases\n\n- No card\n-What if it is torn?"
    )
    assert [name for name, _ in texts(text)] == ["US1/AC1", "US1/AC2", "EDGE-1", "EDGE-2"]


@pytest.mark.parametrize(
    ("more", "lines"),
    [
        ("- Fees are never negative.", [4]),
        ("- Fees round up.", [4]),
        ("\n#### Rounding\n\n- Fees round up.", [7]),
        ("\nThe system MUST log each fee.", [5]),
        ("\nFees are never negative.", [5]),
        ("\n**Logging**: the system MUST log each fee.", [5]),
        ("\n## Success Criteria\n\nA fee should take a second.", [7]),
        ("\nThese come from the tariff.", []),
        ("\nThe system MUST do these:\n\n- **FR-002**: b", []),
        ("\nNote: the tariff must be read first.", []),
        ("- It MUST refund.", []),
        ("\n  It MUST do so daily.", []),
        ("\n### FR-002: Logs\n\nThe system MUST log each fee.", []),
        ("\n### Key Entities\n\nA fee must have a date.\n\n- **Fee**: what one pays", []),
    ],
)
def test_what_reads_like_a_requirement_and_is_none_is_pointed_out(more, lines):
    assert unlisted(START + more) == lines
