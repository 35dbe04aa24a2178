"""Lines with an id that only group requirements."""

import json

import pytest

from goldguard.core.spec import read_criteria

MEMBERS = "**FR-101**: It MUST open one.\n\n**FR-102**: It MUST close one.\n"
GROUP = "**FR-100: Accounts**\n\n" + MEMBERS
RULE = "**FR-100: Names MUST differ**\n\n- **FR-101**: It MUST open one.\n"


@pytest.fixture
def ids(tmp_path):
    def read(text, files=None):
        for name, content in {"spec.md": f"# Bank\n\n## Requirements\n\n{text}", **(files or {})}.items():
            (tmp_path / name).write_text(content)
        return " ".join(criterion.id for criterion in read_criteria(tmp_path / "spec.md"))

    return read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (GROUP, "FR-101 FR-102"),
        (GROUP.replace("\n\n", "\n"), "FR-101 FR-102"),
        (GROUP + "\n__FR-200 – 账户__:\n\n**FR-201**: a", "FR-101 FR-102 FR-201"),
        ("**NFR-2: Security**\n\n**NFR-2.1: Keys**\n\n- They MUST be long.", "NFR-2.1"),
        ("- **NFR-2: Security**\n- **NFR-2.1**: a", "NFR-2.1"),
        ("- **FR-7: Accounts**\n  - **FR-8**: a\n  - **FR-9**: b", "FR-8 FR-9"),
        ("### NFR-2: Security\n\n### NFR-2.1: Keys\n\nThey MUST be long.", "NFR-2.1"),
    ],
)
def test_a_bare_title_over_its_ids_is_a_group(ids, text, expected):
    assert ids(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        RULE,
        "### " + RULE.replace("**", "", 2),
        "**FR-100: Names MUST differ**\n\n" + MEMBERS,
        "**FR-100: Users can sign in**\n\n" + MEMBERS,
        "**FR-100: Accounts**\nThe bank keeps them.\n\n" + MEMBERS,
        "**FR-100: Accounts**\n\n- Each has a name.\n\n" + MEMBERS,
        "- **FR-100: Accounts**\n  - Each has a name.\n  - **FR-101**: a",
        "**FR-100**: Export to CSV\n\n" + MEMBERS,
        "**FR-100: Export to CSV**\n\n**FR-101: Import from CSV**",
        "**FR-099**: a\n\n**FR-100: Export to CSV**\n\n" + MEMBERS,
        "**FR-100: Export to CSV**\n\n**FR-110**: a",
        "**FR-100: Export to CSV**\n\n**FR-100a**: a",
        "**FR-100: Export to CSV**",
    ],
)
def test_a_title_that_is_a_requirement_stays_one(ids, text):
    assert "FR-100" in ids(text).split()


@pytest.mark.parametrize(
    ("text", "files", "is_criterion"),
    [
        (GROUP, {"lock.json": json.dumps({"criteria": {"FR-100": "", "FR-101": ""}})}, True),
        (GROUP, {"lock.json": json.dumps({"criteria": {"FR-101": ""}}), "vectors.yaml": "# FR-100"}, False),
        (GROUP, {"lock.json": "<<<<<<<"}, False),
        (GROUP, {"vectors.yaml": "vectors: [{covers: [fr-100]}]"}, True),
        (GROUP, {"acceptance-tests.md": "| NFR-100, FR-1000, FR-100.1 | test |"}, False),
        (RULE, {"lock.json": json.dumps({"criteria": {"FR-101": ""}})}, False),
        (RULE, {"lock.json": json.dumps({"criteria": {"FR-001": ""}})}, True),
    ],
)
def test_a_feature_keeps_the_criteria_that_its_files_rely_on(ids, text, files, is_criterion):
    assert ("FR-100" in ids(text, files).split()) == is_criterion
