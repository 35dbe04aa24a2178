"""Mutation inside `verify`: the minimum, waivers and shards."""

import json
import shutil

import pytest

from tests.mutation import trees
from tests.mutation.tools import having, mutant_with, quick_mutation
from tests.support.in_process import call
from tests.support.oracle import ARTIFACTS
from tests.support.scratch import FEATURE

DOCUMENT = f"{FEATURE}/acceptance-tests.md"


def verify(project, options="", status=0):
    return call(project, f"verify --json {options}", status, SPECKIT_MUTATION_WORKERS="1").json


@pytest.fixture
def weakly_tested(planted):
    return planted(trees.WEAKLY_TESTED)


def test_survivors_are_shown_and_fail_only_below_a_minimum(weakly_tested):
    project = weakly_tested.write({f"{FEATURE}/tasks.md": "# Tasks\n"})
    verdict = verify(project, "--min-score 0.5")
    assert verdict["checks"]["mutation"] == "PASS"
    assert len(having(verdict["mutation"], "survived")) == 2
    assert trees.AT_THE_BOUNDARY in project.read(f"{FEATURE}/verification.md")
    call(project, "review", status=0)
    assert trees.AT_THE_BOUNDARY in project.read(f"{ARTIFACTS}/review-packet.md")
    assert project.read(f"{FEATURE}/tasks.md") == "# Tasks\n"

    project.write({".specify/goldguard.yml": "min_score: 0.51\n"})
    assert verify(project, status=1)["checks"]["mutation"] == "FAIL"
    assert "kill 2 surviving mutants in `shop.py`" in project.read(f"{FEATURE}/tasks.md")
    assert "minimum is 0.51" in verify(project, "--no-mutation", status=1)["problems"]["mutation"][0]


def test_it_waits_for_all_else_and_a_locked_minimum_cannot_be_lowered(project):
    project.write({".specify/goldguard.yml": "min_score: 0.9\n"})
    trees.WEAKLY_TESTED.plant(project).write({".specify/goldguard.yml": "min_score: 0.1\n"})
    checks = verify(project, status=1)["checks"]
    assert (checks["lock"], checks["mutation"]) == ("FAIL", "NOT_RUN")
    assert not (project.root / ARTIFACTS / "mutation.json").exists()


def test_a_red_baseline_under_confinement_blocks_only_a_minimum(project):
    verdict = verify(trees.WRITES_BESIDE_THE_PROJECT.plant(project))
    assert verdict["checks"]["mutation"] == "NOT_RUN"
    assert "test_fr_001 fails without any mutant" in verdict["summaries"]["mutation"]
    assert verify(project, "--min-score 0", status=1)["mutation"]["score"] is None


def test_a_tool_that_crashes_leaves_the_verdict_at_pass(weakly_tested):
    verdict = verify(weakly_tested.write({"draft.py": "def broken(:\n"}))
    assert (verdict["verdict"], verdict["checks"]["mutation"]) == ("PASS", "NOT_RUN")
    assert "mutmut failed: it cannot read draft.py" in verdict["summaries"]["mutation"]


def test_without_a_tool_it_says_how_to_get_one(project):
    project.write(
        {f"{FEATURE}/spec.md": trees.SPEC, "shop.js": "exports.fee = () => 5;\n", "shop.py": "FEE = 5\n"}
    )
    result = quick_mutation(project, "--path shop.js")
    assert (result["verdict"], result["inconclusive"]) == ("NOT_RUN", False)
    assert "npm init stryker" in result["reason"]
    result = quick_mutation(project, "--path . --min-score 0", status=1)
    assert "no mutants" in result["reason"]
    assert "Not mutated: shop.js" in result["notes"][0]


@pytest.mark.parametrize("options", ["--min-score 80", "--min-score nan", "--path gone.py", "--shard 3/2"])
def test_bad_options_are_refused(project, options):
    project.write({f"{FEATURE}/spec.md": trees.SPEC})
    assert options.split()[0] in call(project, f"mutation {options}", status=2).err


def test_an_equivalent_mutant_is_waived_by_an_amendment_only(project, planted):
    code = trees.FEE.replace("return 9", "return max(9, 0)")
    planted(trees.WELL_TESTED).write({"shop.py": code})
    equivalent = mutant_with(quick_mutation(project), "max(9, 1)")["id"]
    line = f"\n## Equivalent mutants\n\n- `{equivalent}`: 9 is the larger either way\n"
    project.write({DOCUMENT: project.read(DOCUMENT) + line})
    assert "goldguard amend" in quick_mutation(project, "--min-score 1", status=1)["notes"][0]

    call(project, "amend --reason 'an equivalent mutant'", status=0)
    verify(project, status=1)
    call(project, "review", status=0)
    assert "max(9, 1)" in project.read(f"{ARTIFACTS}/review-packet.md")
    call(project, "approve --amendments", status=0, TESTS_UNLOCKED="1")
    project.write({"shop.py": '"""Lines above it move the mutant."""\n\n' + code})
    [waived] = verify(project, "--min-score 1")["mutation"]["mutants"]
    assert (waived["id"], waived["status"]) == (equivalent, "waived")
    assert waived["waiver"] == "9 is the larger either way"


def test_shards_merge_into_the_result_of_one_run(weakly_tested):
    project = weakly_tested
    whole = quick_mutation(project)
    shutil.rmtree(project.root / ARTIFACTS)
    parts = [quick_mutation(project, "--shard 1/2")]
    assert "2/2" in call(project, "verify", status=2).err
    parts.append(quick_mutation(project, "--shard 2/2"))
    assert sum(len(part["result"]["mutants"]) for part in parts) == len(whole["mutants"])
    (project.root / ARTIFACTS / "mutation-memo.json").unlink()
    verify(project)
    assert whole.items() <= json.loads(project.read(f"{ARTIFACTS}/mutation.json")).items()
    assert not (project.root / ARTIFACTS / "mutation-memo.json").exists()

    refusal = call(project.write({"more.py": "X = 1\n"}), "verify", status=2).err
    assert "stale" in refusal
    assert "1/2" in refusal


def test_without_mutmut_the_verdict_stands(weakly_tested, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\n\nsys.modules['mutmut'] = None\n")
    verdict = weakly_tested.goldguard("verify --json", status=0, PYTHONPATH=str(tmp_path)).json
    assert verdict["checks"]["mutation"] == "NOT_RUN"
    assert "mutmut is missing" in verdict["summaries"]["mutation"]
