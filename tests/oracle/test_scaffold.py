import pytest

from goldguard.golden.authoring.scaffold import scaffold
from goldguard.golden.stages.extract import read_sources
from tests.support.in_process import call
from tests.support.oracle import demo, golden, statuses
from tests.support.scratch import FEATURE

VECTORS = f"{FEATURE}/vectors.yaml"
SPEC = """# Feature Specification: Demo

### User Story 1 - Load (Priority: P1)

**Acceptance Scenarios**:

1. **Given** no file, **When** I run `shop load nope.csv`, **Then** it exits with status 2
2. **Given** `[1,2,3]`, **When** summed, **Then** it returns `6`
3. **Given** a customer, **When** they look around, **Then** they feel at home
"""


@pytest.fixture
def shop(project):
    return demo(project, files={f"{FEATURE}/spec.md": SPEC})


def run_scaffold(project):
    with project.workspace() as workspace:
        return scaffold(workspace)


def test_it_writes_a_draft_and_an_empty_golden_that_change_no_verdict(shop):
    assert call(shop, "scaffold --json", status=0).json["drafts"] == ["us1-ac1"]
    [draft] = read_sources(shop.feature()).authored.drafts
    assert (draft["covers"], draft["args"], draft["exit"]) == (["US1/AC1"], ["load", "nope.csv"], 2)
    assert (shop.root / FEATURE / "golden/default.py").is_file()
    assert statuses(shop) == ["PASS"]


@pytest.mark.parametrize(
    "saved",
    [
        "# mine\nvectors:\n    -   id: a   # odd\n        input: 'x'\n\n# about targets\ntargets: {}\n",
        "vectors:\n- id: a\n  stdin: |\n    text\n\nsettings: {fuzz: 0}",
        "vectors:\n  - {id: a, input: 1}",
        "\ufeffVectors:\r\n  - id: a\r\n",
        "vectors:   # none yet\nsettings: {fuzz: 0}\n",
        "vectors: []\n",
        '{"vectors": [{"id": "a"}]}',
        '{"settings": {"fuzz": 0}}',
        "settings:\n  fuzz: 0",
        "# only a comment",
        "",
    ],
)
def test_every_byte_of_the_users_file_stays(shop, saved):
    run_scaffold(shop.write({VECTORS: saved}))
    edited = shop.read(VECTORS)
    assert any(edited.startswith(saved[:at]) and edited.endswith(saved[at:]) for at in range(len(saved) + 1))
    assert ("\r\n" in saved) == ("\r\n" in edited)
    assert [draft["id"] for draft in read_sources(shop.feature()).authored.drafts] == ["us1-ac1"]


def test_a_second_run_keeps_edits_and_does_not_bring_back_a_deleted_draft(shop):
    run_scaffold(shop)
    edits = {VECTORS: "vectors: []  # not wanted\n", f"{FEATURE}/golden/default.py": golden("sum(x)")}
    made = run_scaffold(shop.write(edits))
    assert (made.created, made.drafts) == ([], [])
    assert {name: shop.read(name) for name in edits} == edits
