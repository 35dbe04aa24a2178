"""Reading acceptance-tests.md as people and agents write it."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldguard.guard.acceptance.document import parse_acceptance
from goldguard.guard.acceptance.edits import edited, with_item, with_reference
from goldguard.guard.acceptance.mentions import Mentions
from goldguard.guard.lock.links import table_links
from goldguard.guard.suites import Case

IDS = [
    "US1/AC1",
    "US1/AC10",
    "FR-001",
    "FR-002",
    "FR-003",
    "FR-003a",
    "FR-005-bis",
    "NFR-001",
    "NFR-2.1",
    "FR-CRED-001",
]
CASES = [
    Case(f"{file}::{name}", file, name, "failed")
    for file, name in [
        ("web/__tests__/a.test.ts", "adds, then rounds"),
        ("a_test.go", "TestOne"),
        ("a_test.go", "TestTwo"),
    ]
]


def parsed(text):
    return parse_acceptance(text, Path("acceptance-tests.md"), Mentions(IDS))


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("test_fr001_total", ["FR-001"]),
        ("test_fr_1", ["FR-001"]),
        ("TestFR003AllowsIt", ["FR-003"]),
        ("test_fr003a", ["FR-003a"]),
        ("test_fr_003_a_refund", ["FR-003"]),
        ("test_nfr001", ["NFR-001"]),
        ("TestNFR001", ["NFR-001"]),
        ("test_us1_ac10", ["US1/AC10"]),
        ("TestUS1AC1", ["US1/AC1"]),
        ("test_fr_005_bis and frcred001", ["FR-005-bis", "FR-CRED-001"]),
        ("checks NFR-2.1, FR-002.", ["NFR-2.1", "FR-002"]),
        ("test_fr0011 test_nfr21 offr001", []),
    ],
)
def test_ids_in_names(name, ids):
    assert Mentions(IDS).in_name(name) == ids


@given(st.sampled_from(IDS), st.sampled_from(["_", "-", " "]), st.booleans())
def test_an_id_is_found_as_itself_in_any_spelling(name, separator, lower):
    spelled = "".join(separator if character in "-/." else character for character in name)
    assert Mentions(IDS).in_name(f"test_{spelled.lower() if lower else spelled}_works") == [name]


@pytest.mark.parametrize(
    ("cell", "linked"),
    [
        ("web/__tests__/a.test.ts > adds, then rounds", [0]),
        ("`a_test.go` `TestTwo`", [2]),
        ("`TestOne`, `TestTwo`", [1, 2]),
        ("TestOne, TestTwo", [1, 2]),
        ("a_test.go::TestOne<br>[web/__tests__/a.test.ts](../x)", [1, 0]),
        ("a\\_test.go", [1, 2]),
    ],
)
def test_a_cell_names_tests(cell, linked):
    links = table_links(parsed(f"| Test | Criterion |\n|-|-|\n| {cell} | fr-001 (the sum) |"), CASES, [])
    assert {name: link.criteria for name, link in links.tests.items()} == {
        CASES[at].id: ["FR-001"] for at in linked
    }
    assert links.unmatched == []


@pytest.mark.parametrize(
    ("text", "waived"),
    [
        ("## NOT COVERED\n\n- `FR-001`: by hand, like FR-002", ["FR-001"]),
        (
            "## Non couverts\n\n| Critère | Raison |\n|-|-|\n| FR-001 à FR-003 | visuel |",
            ["FR-001", "FR-002", "FR-003"],
        ),
        ("**Not covered**:\n\nFR-001 and NFR-001 - manual", ["FR-001", "NFR-001"]),
        ("## Not covered\n\nNone: FR-001 has a test.\n\n<!-- - FR-002: x -->\n\n- ~~FR-003: x~~", []),
        ("## Not covered\n\n## Spec ambiguities\n\n- FR-001: which currency?", []),
    ],
)
def test_waivers(text, waived):
    assert list(parsed(f"# Tests\n\n{text}\n").waivers) == waived


@pytest.mark.parametrize(
    ("line", "is_open"),
    [
        ("None.", False),
        ("Aucun", False),
        ("- [x] 002 differs", False),
        ("- 002 differs. Resolved: we win", False),
        ("- 002 differs", True),
        ("- No refunds here, but 002 has them", True),
    ],
)
def test_conflicts(line, is_open):
    text = f"# Tests\n\n## Spec ambiguities\n\n- a question\n\n### Conflicts with other features\n\n{line}\n"
    assert bool(parsed(text).open_conflicts) == is_open


def test_our_notes_keep_the_files_mark_and_line_ends(tmp_path):
    path = tmp_path / "acceptance-tests.md"
    path.write_bytes("\ufeff# T\r\n\r\n## Amendments\r\n\r\n- first\r\n\r\n## Notes\r\n".encode())
    text = edited(path, with_reference("abcdef1"), with_item(path, "amendments", "Amendments", "second"))
    wanted = "\ufeffReference: abcdef1\n\n# T\n\n## Amendments\n\n- first\n- second\n\n## Notes\n"
    assert text == wanted.replace("\n", "\r\n")


def test_the_title_opens_no_section_also_below_the_reference_line():
    text = "Reference: abcdef1\n\n# Tests: fee waiver\n\n| Criterion | Test |\n|-|-|\n| FR-001 | TestOne |\n"
    assert (len(parsed(text).rows), parsed(text).waivers) == (1, {})
