import json
import shlex

import pytest

from goldguard.core.confinement.confined import ConfinedSupervisor, confinement_of
from goldguard.golden.generation.inputs import generate, target_info
from goldguard.golden.results.report import failures_in
from goldguard.golden.runners.choice import real_runner
from goldguard.golden.shrinking.shrinker import Shrinker
from goldguard.golden.stages.extract import read_sources
from goldguard.golden.vectors.entries import flow_yaml
from tests.support.in_process import call
from tests.support.oracle import ARTIFACTS, drift_of, golden
from tests.support.scratch import FEATURE


@pytest.mark.parametrize(
    ("gold", "real", "example", "minimal"),
    [
        ("sorted(x)", "sorted(set(x))", [3, 1], [0, 0]),
        ("x", "min(x, 130)", 10, 131),
        ("len(x)", "len(x.encode())", "hello", "é"),
        ("x['a'] <= x['b']", "x['a'] < x['b']", {"a": -5, "b": 40}, {"a": 0, "b": 0}),
        ("len(x)", "min(len(x), 1000)", [1, 2, 3], [0] * 1001),
    ],
)
def test_a_failure_is_shown_once_and_minimal(function, gold, real, example, minimal):
    [failure] = failures_in(drift_of(function(gold, example, real=real)))
    assert f"input: {flow_yaml(minimal)}\n" in failure["pin"]


def test_distinct_failures_are_kept_apart_and_stay_in_the_domain(function):
    schema = {"type": "integer", "minimum": 5}
    project = function("x", 20, real="1 // 0 if x > 30 else x + (x < 12)", input_schema=schema)
    found = {failure["kind"]: failure["input"] for failure in failures_in(drift_of(project))}
    assert found == {"wrong answer": "5", "raised ZeroDivisionError": "31"}


@pytest.mark.parametrize(("gold", "real"), [("sum(x)", "sum(map(abs, x))"), ("max(x)", "max(x, default=0)")])
def test_the_pinned_entry_fails_until_the_code_is_mended(function, gold, real):
    project = function(gold, [1, 2], real=real, errors="ValueError")
    [failure] = failures_in(drift_of(project))
    project.write({f"{FEATURE}/vectors.yaml": "vectors:\n" + failure["pin"]})
    assert drift_of(project, fuzz=0)["counts"] == {"FAIL": 1}
    assert drift_of(project.write({"real.py": golden(gold)}), fuzz=0)["counts"] == {"PASS": 1}


def test_the_printed_command_reproduces_a_failure_of_a_further_round(function):
    project = function("x", 5, real="x + (x > 9)", fuzz=0)
    drift = drift_of(project, fuzz=15, seeds=(42, 2**200))
    last = [result for result in drift["vectors"] if result["status"] == "FAIL"][-1]
    assert drift["vectors"].index(last) > 15
    again = project.goldguard(shlex.join(shlex.split(last["rerun"])[1:]) + " --json").json
    assert [(result["id"], result["status"]) for result in again["vectors"]] == [(last["id"], "FAIL")]
    assert again["counterexamples"][0]["input"] == "10"


def test_the_stages_run_one_by_one(function):
    project = function("x", 1, real="x + (x > 2)")
    assert "goldguard compare" in call(project, "shrink", status=2).err
    shown = call(
        project, "extract --fuzz 20 --seed 3 run-golden run-real compare shrink --mode strict", status=1
    ).out
    assert "20 inputs kept" in shown
    assert "\n    input: 3\n    output: 3\n" in shown
    _, record = map(json.loads, project.read(f"{ARTIFACTS}/counterexamples.jsonl").splitlines())
    assert (record["vector"]["input"], record["real"]["value"]) == (3, 4)
    assert project.read(f"{ARTIFACTS}/drift-report.md").count("### FAIL") == 1
    project.write({f"{FEATURE}/golden/default.py": golden("x + 0")})
    assert "goldguard extract" in call(project, "run-golden", status=2).err


@pytest.mark.parametrize(
    ("gold", "real", "blamed"),
    [
        ("[x]", "def execute(x, seen=[]):\n    seen.append(x)\n    return seen\n", "The code"),
        ("x", "import os\ndef execute(x):\n    return x if x == 5 else os.urandom(8).hex()\n", "The code"),
        ("import os\ndef execute(x):\n    return x if x == 5 else os.urandom(8).hex()\n", "x", "The golden"),
    ],
)
def test_two_answers_to_one_input_are_called_nondeterministic(function, gold, real, blamed):
    drift = drift_of(function(gold, 5, real=real, fuzz=20))
    [failure] = failures_in(drift)
    assert (drift["verdict"], failure["match"]) == ("FAIL", "nondeterministic")
    assert failure["reason"].startswith(blamed)
    assert "--vector" not in failure["rerun"]


def test_inputs_and_shrinking_serve_code_in_another_place(function, tmp_path):
    feature = function("abs(x)", 5, real_cmd="python real.py").feature()
    (tmp_path / "real.py").write_text("import sys\nprint(sys.argv[1])\n")
    sources = read_sources(feature)
    target = sources.authored.targets["default"]
    info = target_info(feature, target, sources.vectors)
    with (
        real_runner(feature, target) as runner,
        ConfinedSupervisor(confinement_of(feature.project)) as supervisor,
    ):
        runner.cwd = tmp_path
        vector, outcome = min(generate(info, 30, [1], supervisor).cases, key=lambda case: case[0]["input"])
        with info.explored([], supervisor) as (checker, domain):
            shrinker = Shrinker(checker, domain)
            smallest = shrinker.shrink(shrinker.run_alone(vector, outcome, runner), runner)
    assert vector["input"] < smallest.vector["input"] == -1
