"""Shrinking stays in the domain, and a slow golden gets the inputs that it can answer."""

import json
import re
from random import Random

import pytest

from goldguard.golden.results.report import failures_in
from goldguard.golden.workers.golden_choices import Recorder, Replay
from tests.support.oracle import drift_of, golden

FIBONACCI_PRIME = """
def execute(n):
    a, b = 1, 2
    while True:
        if all(b % d for d in range(2, int(b**0.5) + 1)):
            n -= 1
            if n == 0:
                return b
        a, b = b, a + b
"""


def generating(expression, answer="x"):
    return f"def generate(rng):\n    return {expression}\n\n\n{golden(answer)}"


def counterexamples(project):
    return {failure["kind"]: json.loads(failure["input"]) for failure in failures_in(drift_of(project))}


def test_recorded_choices_are_those_of_random_and_can_be_replayed():
    def draw(rng):
        return (
            rng.randint(1, 10**30),
            rng.sample(range(999), 5),
            rng.random(),
            rng.gauss(0, 1),
            rng.choices("abc", k=3),
        )

    recorder = Recorder(7)
    assert draw(Random(7)) == draw(recorder) == draw(Replay(recorder.draws))


def test_a_text_is_shrunk_to_one_that_generate_makes(function):
    gold = generating("' AND '.join(f'GET k{rng.randint(10, 99)}' for _ in range(rng.randint(1, 6)))")
    real = "x if x.startswith('GET k') and x.count('AND') < 2 else ''"
    found = counterexamples(function(gold, "GET k10", real=real))
    assert found == {"wrong answer": "GET k10 AND GET k10 AND GET k10"}


def test_a_list_loses_the_items_that_do_not_matter(function):
    gold = generating("[[rng.choice('abc'), rng.randint(100, 999)] for _ in range(rng.randint(2, 12))]")
    real = "[pair for pair in x if pair[1] < 900 or pair[0] != 'c'] if len(x) > 1 else None"
    [found] = counterexamples(function(gold, [["a", 100], ["b", 200]], real=real)).values()
    assert sorted(found) == [["a", 100], ["c", 900]]


def test_a_generate_that_draws_until_it_has_distinct_items_is_shrunk_too(function):
    gold = generating("sorted(rng.sample(range(1000, 9000), 3))")
    [found] = counterexamples(function(gold, [1000, 1001, 1002], real="x if x[-1] < 5000 else []")).values()
    assert found == [1000, 1001, 5000]


def test_a_generate_that_ignores_its_rng_keeps_its_own_input(function):
    gold = "import uuid\n" + generating("'id-' + uuid.uuid4().hex")
    [found] = counterexamples(function(gold, "id-0", real="x if x == 'id-0' else ''", fuzz=20)).values()
    assert re.fullmatch("id-[0-9a-f]{32}", found)


@pytest.mark.parametrize(
    ("more", "settings", "minimal"),
    [
        ("def valid(x):\n    return len(x) > 1 and min(x) > 4\n", {}, [5, 5]),
        ("", {"input_type": "tuple[Literal[7, 8], Literal[6, 9]]"}, [7, 6]),
        ("", {"input_schema": {"type": "array", "minItems": 2, "items": {"enum": [3, 8, 9]}}}, [3, 3]),
    ],
)
def test_what_describes_the_domain_binds_shrinking(function, more, settings, minimal):
    project = function(golden("x") + more, [8, 9], real="x if x == [8, 9] else None", **settings)
    assert counterexamples(project) == {"wrong answer": minimal}


@pytest.mark.parametrize("examples", [(1, 2, 3, 4, 5), (5,), (1, 2, 3, 4, 5, 6, 7, 8, 9)])
def test_a_golden_that_is_fast_only_near_its_examples_gets_all_of_those(generated, examples):
    made = generated(FIBONACCI_PRIME, *examples)
    assert {vector["input"] for vector in made.vectors} == set(range(1, 12)) - set(examples)
    assert not made.shortfall


def test_such_a_golden_passes_honest_code_and_fails_a_table(function):
    assert drift_of(function(FIBONACCI_PRIME, 1, 2, 3, 4, 5))["verdict"] == "PASS"
    table = "[2, 3, 5, 13, 89][x - 1]"
    assert counterexamples(function(FIBONACCI_PRIME, 1, 2, 3, 4, 5, real=table)) == {"raised IndexError": 6}
