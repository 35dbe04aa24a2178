"""The red proof, and what an amendment may take away."""

from dataclasses import replace

import pytest

from goldguard.guard.lock.draft import Draft
from goldguard.guard.lock.model import Content
from goldguard.guard.lock.proof import UNPROVED, Proof, proof_table, record_proof, trials_of
from goldguard.guard.lock.weakening import lost_checks, weakenings
from goldguard.guard.oracle import Trial
from goldguard.guard.suites import Case

TEST = "t.py::test_a"
CRITERIA = {"X": "1"}


def check(*criteria, proof="red: it failed", **more):
    return {"criteria": list(criteria), "red": True, "proof": proof, **more}


def draft(content, *cases, **more):
    return Draft(None, content, set(), {case.id: case for case in cases}, **more)


@pytest.mark.parametrize(
    ("outcome", "criteria", "already_green", "written", "proof"),
    [
        ("failed", "X", {}, "red: said", Proof()),
        ("failed", "X", {TEST: "old"}, "red: said", Proof()),
        ("passed", "X", {}, UNPROVED, Proof(green=[TEST])),
        ("passed", "", {}, UNPROVED, Proof()),
        ("passed", "X", {TEST: "old"}, "already green: old", Proof()),
        ("skipped", "X", {TEST: "old"}, UNPROVED, Proof(broken={TEST: "said"})),
        ("broken", "X", {}, UNPROVED, Proof(broken={TEST: "said"})),
    ],
)
def test_only_a_failure_is_red(outcome, criteria, already_green, written, proof, project):
    feature = project.write({"specs/001-a/spec.md": ""}).feature()
    content = Content("amended", tests={TEST: check(*criteria)})
    trials = trials_of([Case(TEST, "t.py", "test_a", outcome, "said", cause="said")], {})
    assert record_proof(Draft(feature, content, set(), {}, already_green), trials, [TEST]) == proof
    assert content.tests[TEST] == check(*criteria, proof=written, red=outcome == "failed")


def test_a_vector_must_be_red_whatever_it_covers_and_must_have_run():
    content = Content(vectors={"green": check(), "absent": check()})
    proof = record_proof(draft(content), trials_of([], {"green": Trial("passed")}), content.checks)
    assert proof == Proof(green=["vector:green"], broken={"vector:absent": "it did not run"})


@pytest.mark.parametrize(
    ("had", "after", "is_lost"),
    [
        (check("X"), Content(criteria=CRITERIA, tests={TEST: check("X")}), False),
        (check("X"), Content(criteria=CRITERIA), True),
        (check("X", "Y"), Content(criteria=CRITERIA), True),
        (check(), Content(criteria=CRITERIA), True),
        (check("X"), Content(), False),
        (check("X"), Content(criteria=CRITERIA, superseded={"X": {}}), False),
        (check("X", literal=True), Content(criteria=CRITERIA), False),
    ],
)
def test_a_check_may_go_only_with_its_criteria(had, after, is_lost):
    lost = lost_checks(Content(tests={TEST: had}), draft(after))
    assert [line.split()[0] for line in lost] == [TEST] * is_lost


@pytest.mark.parametrize("declared", [True, False])
def test_only_a_test_named_from_its_source_lives_on_in_its_variants(declared):
    case = Case(f"{TEST}[1]", "t.py", "test_a[1]", "passed")
    after = draft(Content(criteria=CRITERIA, tests={case.id: check("X")}), case)
    assert bool(lost_checks(Content(tests={TEST: check("X", declared=declared)}), after)) != declared


BEFORE = Content(
    criteria=CRITERIA,
    tests={TEST: check("X"), "old": check("X", proof="already green: old")},
    vectors={"v": check(literal=True), "w": check("X"), "bare": check(), "named": check(declared=True)},
    waived={"W": ""},
    superseded={"S": {}},
    settings={"require": ["drift"], "review_cmd": "r", "min_score": 1, "fuzz": 1},
)


@pytest.mark.parametrize(
    ("changed", "reason"),
    [
        ({"settings": BEFORE.settings | {"fuzz": 2}, "vectors": {"v": check(), "bare": check()}}, None),
        ({"criteria": {"X": "2"}}, "X changed in the spec"),
        ({"waived": {"W": "", "X": ""}}, "X is newly waived"),
        ({"superseded": {"X": {}}}, "X is superseded"),
        ({"vectors": {"bare": check()}}, "the spec's example vector:v is gone"),
        ({"vectors": {"v": check()}}, "vector:bare is gone"),
        ({"tests": {TEST: check(proof="already green: x")}}, f"{TEST} is newly excused as already green"),
        (
            {"tests": {"new": check("Y", proof="already green: x", red=False)}},
            "new is newly excused as already green",
        ),
        ({"tests": {"new": check("X", proof="already green: x", red=False)}}, None),
        ({"deferred": {"X": ""}}, "X was locked, and is deferred"),
        *(
            ({"settings": BEFORE.settings | {key: None}}, f"the setting {key} changed")
            for key in ("require", "review_cmd", "min_score")
        ),
    ],
)
def test_a_change_to_what_is_asked_needs_a_person(changed, reason):
    assert weakenings(BEFORE, BEFORE, replace(BEFORE, **changed)) == ([reason] if reason else [])


def test_the_proof_table_has_every_vector_and_the_tests_that_are_evidence():
    content = Content(tests={TEST: check("X", "Y"), "t.py::test_b": check()}, vectors={"v": check()})
    assert proof_table(content).splitlines() == [
        "| Check | Covers | Without the code |",
        "| --- | --- | --- |",
        f"| `{TEST}` | X, Y | red: it failed |",
        "| `vector:v` |  | red: it failed |",
    ]
