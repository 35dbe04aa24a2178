import io
import json
import re
from contextlib import suppress
from pathlib import Path

import pytest

from goldguard.commands.auto_golden import run_auto_golden
from goldguard.core.errors import CheckFailed, InputError
from goldguard.golden.authoring.holdout import holdout_for
from goldguard.golden.model.goldens import TEMPLATE
from goldguard.golden.stages.extract import read_sources
from tests.authoring.support import GOLDEN, KEY, SUGGESTIONS, VECTORS, at_terminal, completion, failure
from tests.scenarios import support as scenarios
from tests.support.oracle import ARTIFACTS, demo, drift_of, golden, program
from tests.support.scratch import FEATURE

EXAMPLES = [{"id": f"v{n}", "input": [n, 10], "output": n + 10} for n in range(1, 5)]
SUM = completion({"code": golden("sum(x)")})


@pytest.fixture
def adder(project, monkeypatch, server):
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    server.answers(SUM)
    return demo(project, real=program("sum(x)", "# a private remark"), vectors=EXAMPLES)


@pytest.fixture
def auto_golden(capsys):
    def run(again=False):
        capsys.readouterr()
        with suppress(CheckFailed):
            run_auto_golden("", "", again, as_json=True)
        return json.loads(capsys.readouterr().out)["targets"]["default"]

    return run


def test_a_passing_golden_is_written_from_the_spec_alone_and_marked(adder, server, auto_golden):
    snapshot = {"id": "now", "input": [7000, 1], "output": 7001, "snapshot": True}
    adder.write({VECTORS: {"vectors": [*EXAMPLES, snapshot]}, GOLDEN: TEMPLATE.read_text()})
    assert auto_golden()["status"] == "WRITTEN"
    assert "FR-001" in server.requests[0].prompt
    assert not re.search("private remark|7000|7001", server.requests[0].prompt)
    assert adder.read(GOLDEN).startswith("# goldguard: model-written")
    drift = drift_of(adder, fuzz=0)
    assert (drift["verdict"], drift["model_written"]) == ("PASS", ["default"])
    assert "model-written" in adder.read(f"{ARTIFACTS}/drift-report.md")


@pytest.mark.parametrize("vectors", [[], EXAMPLES[:1], EXAMPLES])
def test_a_table_of_all_that_the_prompt_shows_fails(adder, server, auto_golden, vectors):
    def table(request):
        lists = re.findall(r"\[[\d, ]+\]", request.prompt)
        known = {str(json.loads(text)): sum(json.loads(text)) for text in lists}
        return completion({"code": golden(f"{known}.get(str(x))")})

    server.answers(table)
    adder.write({VECTORS: {"vectors": vectors}})
    assert auto_golden()["status"] == "SKIPPED"
    assert "## SKIPPED" in adder.read(SUGGESTIONS)
    assert not (adder.root / GOLDEN).exists()


@pytest.mark.parametrize(
    "example",
    [
        "- It doubles. Input: 4711 -> Output: 9422",
        "- It doubles. Given `{'n': 4711, 'on': True}`, returns `9422`",
        "It doubles.\n\n| Input | Output |\n|---|---|\n| `[4711]` | `9422` |",
        'It doubles.\n\n1. **Given** the input `"4711"`,\n   **When** run,\n   **Then** it returns `9422`',
    ],
)
def test_a_withheld_example_is_taken_out_of_the_spec_and_its_rule_stays(project, example):
    text = f"# Doubling\n\n{example}\n"
    sources = read_sources(demo(project, files={f"{FEATURE}/spec.md": text}).feature())
    holdout = holdout_for(sources.authored.targets["default"], sources.vectors, text, Path("spec.md"))
    assert len(holdout.withheld) == 1
    assert "It doubles." in holdout.spec
    assert not re.search("4711|9422", holdout.spec)


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        (golden("0"), "expected 6, got 0"),
        ("def execute(x:", "SyntaxError"),
        ("print('no function')", "execute"),
        ("def execute(x):\n    while True: pass", "golden"),
        ("import real\n" + golden("sum(x)"), "No module named 'real'"),
        ("open('mess.txt', 'w')\n" + golden("1 / 0"), "ZeroDivisionError"),
    ],
)
def test_a_failing_golden_is_skipped_and_leaves_the_project_alone(adder, server, auto_golden, code, problem):
    server.answers(completion({"code": code}))
    adder.write({VECTORS: {"vectors": EXAMPLES, "settings": {"timeout": 1}}})
    assert problem in auto_golden()["problems"][0]
    assert code.strip() in adder.read(SUGGESTIONS)
    assert not (adder.root / GOLDEN).exists()
    assert not (adder.root / "mess.txt").exists()


def test_snapshots_alone_do_not_vouch_for_a_golden(adder, auto_golden):
    demo(adder, "It adds.", vectors=[example | {"snapshot": True} for example in EXAMPLES])
    assert "nothing vouches" in auto_golden()["problems"][0]


def test_a_failing_golden_is_shown_and_needs_a_yes_at_a_terminal(adder, server, auto_golden, monkeypatch):
    server.answers(completion({"code": golden("41 + 1")}))
    monkeypatch.setenv("TESTS_UNLOCKED", "1")
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert auto_golden()["status"] == "SKIPPED"
    ran = at_terminal(adder, "auto-golden", ("[y/N]", ""))
    assert (ran.status, "return 41 + 1" in ran.out, (adder.root / GOLDEN).exists()) == (1, True, False)
    assert at_terminal(adder, "auto-golden", ("[y/N]", "y")).status == 0
    assert "return 41 + 1" in adder.read(GOLDEN)
    assert not (adder.root / SUGGESTIONS).exists()


def test_a_failed_call_is_skipped_and_outlasts_a_drift_run(adder, server, auto_golden):
    server.answers(failure(404, "the model is retired"))
    assert auto_golden()["status"] == "SKIPPED"
    drift_of(adder)
    assert "the model is retired" in adder.read(SUGGESTIONS)


@pytest.mark.parametrize("text", [golden("sum(x)"), TEMPLATE.read_text() + "# my notes\n", "def broken("])
def test_a_persons_golden_is_never_replaced(adder, server, auto_golden, text):
    adder.write({GOLDEN: text})
    assert auto_golden(again=True)["status"] == "LEFT"
    assert (adder.read(GOLDEN), server.requests) == (text, [])


def test_a_models_golden_is_replaced_only_on_request_and_until_it_is_edited(adder, auto_golden):
    assert [auto_golden(again)["status"] for again in (False, False, True)] == ["WRITTEN", "LEFT", "WRITTEN"]
    adder.write({GOLDEN: adder.read(GOLDEN) + "# checked\n"})
    assert auto_golden(again=True)["status"] == "LEFT"


def test_a_golden_written_during_the_call_stays(adder, server, auto_golden):
    server.answers(lambda _: adder.write({GOLDEN: "# mine\n"}) and SUM)
    with pytest.raises(InputError, match="stays as it is"):
        auto_golden()
    assert adder.read(GOLDEN) == "# mine\n"


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        (scenarios.MODEL, ""),
        (scenarios.MODEL.replace("409", "400"), "expected status 409, got status 400"),
        ("class Model:\n    def execute(self, step):\n        pass", "it says nothing of POST /items"),
    ],
)
def test_a_model_is_written_if_it_answers_every_scenario(adder, server, capsys, code, problem):
    scenarios.plant(adder, {".specify/goldguard.yml": "{}"}, scenarios.KEEP, scenarios.REMOVE)
    server.answers(completion({"code": code}))
    with suppress(CheckFailed):
        run_auto_golden("", "it", False, as_json=True)
    assert problem in capsys.readouterr().out
    assert (adder.root / scenarios.MODEL_FILE).exists() == (not problem)
    assert server.requests[0].prompt.count("A scenario: ") == 1
