"""The score, from what became of each mutant."""

import pytest

from goldguard.guard.mutation.score import scored, survivors_in, verdict_of


def mutants(*statuses, **more):
    return [
        {"id": f"m{at}", "file": "a.py", "line": at, "status": status, "criteria": ["X"], **more}
        for at, status in enumerate(statuses)
    ]


def test_only_what_a_check_could_judge_is_in_the_score():
    found = mutants(
        "killed", "killed", "killed", "survived", "not_covered", "timed_out", "out_of_memory", "invalid"
    )
    result = scored(found[::-1], [], {})
    assert (result["score"], result["reason"], result["mutants"]) == (3 / 5, "", found)
    assert result["criteria"] == {"X": {"killed": 3, "survived": 2}}
    assert (result["counts"]["killed"], result["counts"]["waived"]) == (3, 0)
    assert survivors_in(result) == found[3:5]


@pytest.mark.parametrize(
    ("found", "failures", "reason"),
    [
        ([], [], "the tools made no mutants"),
        (mutants("timed_out", "out_of_memory"), [], "every mutant hit a limit"),
        (mutants("killed", "not_run"), [], "1 mutant did not run"),
        (mutants("not_covered", "timed_out", "untried"), [], "mutation_budget was spent"),
        (mutants("killed"), ["red", "crashed"], "red; crashed"),
    ],
)
def test_a_doubtful_run_has_no_score(found, failures, reason):
    result = scored(found, failures, {})
    assert (result["score"], result["criteria"]) == (None, {})
    assert result["reason"].startswith(reason)


def test_an_untried_mutant_counts_neither_for_nor_against():
    result = scored(mutants("killed", "survived", "timed_out", "untried", "untried"), [], {})
    assert (result["score"], result["tried"], len(survivors_in(result))) == (0.5, 3, 1)
    assert result["criteria"] == {"X": {"killed": 1, "survived": 1}}


def test_a_waiver_holds_only_for_a_mutant_that_nothing_tells_from_the_code():
    waivers = {"m0": "why", "m1": "why"}
    killed, waived, other = scored(mutants("killed", "survived", "survived"), [], waivers)["mutants"]
    assert [killed["status"], waived["status"], other["status"]] == ["killed", "waived", "survived"]
    assert waived["waiver"] == "why"
    assert scored(mutants("survived", vector="- id: v"), [], waivers)["score"] == 0


@pytest.mark.parametrize(
    ("score", "least", "verdict"),
    [(None, 0, "NOT_RUN"), (0, None, "PASS"), (0.8, 0.8, "PASS"), (0.799, 0.8, "FAIL")],
)
def test_the_minimum_is_reached_at_the_minimum(score, least, verdict):
    assert verdict_of(score, least) == verdict
