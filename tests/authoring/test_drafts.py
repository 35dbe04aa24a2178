import pytest

from goldguard.commands.scaffold import run_scaffold
from tests.authoring.support import KEY, VECTORS, at_terminal, completion, entries, failure
from tests.support.oracle import demo, drift_of, spec
from tests.support.scratch import FEATURE

NEAR = (
    "\n### User Story 1 - Load (Priority: P1)\n\n**Acceptance Scenarios**:\n\n"
    "1. **Given** no file, **When** the user runs `shop load nope.csv`, **Then** it exits with code 2.\n"
)


def proposal(**fields):
    usual = {"name": "Two numbers", "covers": ["FR-001"], "target": "default", "input_json": "[2, 3]"}
    return usual | {"args": [], "output_json": "5", "raises": "", "exit": 0, "side_effects": []} | fields


@pytest.fixture
def shop(project, monkeypatch):
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return demo(project, files={f"{FEATURE}/spec.md": spec("It adds the numbers.", "It saves the sum.")})


def test_proposals_are_drafts_with_fixture_skeletons_until_a_person_accepts_them(shop, server):
    saving = proposal(name="../Saves", covers=["fr-002"], side_effects=["filesystem", "db"])
    server.answers(completion({"vectors": [proposal(), proposal(), saving]}))
    run_scaffold("", True, False)
    assert [(entry["id"], entry["covers"]) for entry in entries(shop)] == [
        ("two-numbers", ["FR-001"]),
        ("saves", ["FR-002"]),
    ]
    assert {"fs", "schema.sql"} <= {path.name for path in (shop.root / FEATURE / "fixtures/saves").iterdir()}
    assert (drift_of(shop)["drafts"], drift_of(shop)["vectors"]) == (2, [])
    saved = shop.read(VECTORS)
    screen = at_terminal(shop, "approve", ("[y/N]", "y"), ("[y/N]", "")).out
    assert "It adds the numbers." in screen
    assert "Proposed by the model" in screen
    assert shop.read(VECTORS) == saved.replace("    draft: true\n", "", 1)
    assert drift_of(shop)["counts"] == {"PASS": 1}
    run_scaffold("", True, False)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"covers": ["FR-099"]}, "no criterion 'FR-099'"),
        ({"covers": []}, "names no criterion"),
        ({"target": "invented"}, "no target"),
        ({"input_json": "two and three"}, "not JSON"),
        ({"input_json": "[" * 200 + "]" * 200}, "too deeply"),
        ({"output_json": ""}, "expects nothing"),
        ({"raises": "ValueError"}, "either output or raises"),
        ({"exit": 404}, "exit status"),
        ({"side_effects": ["email"]}, "no sandbox"),
        ({"output_json": f'"\\u0064{KEY[1:]}"'}, "repeats the API key"),
    ],
)
def test_a_faulty_proposal_is_dropped_alone(shop, server, capsys, fields, reason):
    server.answers(completion({"vectors": [proposal(name="bad", **fields), proposal()]}))
    run_scaffold("", True, False)
    assert reason in capsys.readouterr().err
    assert [entry["id"] for entry in entries(shop)] == ["two-numbers"]


@pytest.mark.parametrize(
    ("key", "reply", "reason"),
    [
        ("", None, "no API key"),
        (KEY, failure(503, "overloaded"), "overloaded"),
        (KEY, completion({"vectors": [{"name": "half"}]}), "wrong form"),
    ],
)
def test_without_an_answer_it_says_so_and_uses_the_patterns(
    shop, server, capsys, monkeypatch, key, reply, reason
):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    server.answers(reply)
    shop.write({f"{FEATURE}/spec.md": "# Shop\n" + NEAR})
    run_scaffold("", True, False)
    said = capsys.readouterr().err
    assert reason in said
    assert "Falling back" in said
    assert [entry["id"] for entry in entries(shop)] == ["us1-ac1"]


def test_a_draft_that_would_break_the_file_is_not_offered(shop):
    saved = "vectors:\n  - {id: a, draft: true, covers: [FR-777], input: 1}\n"
    ran = at_terminal(shop.write({VECTORS: saved}), "approve")
    assert (ran.status, "vectors.yaml:2" in ran.out, shop.read(VECTORS)) == (1, True, saved)
