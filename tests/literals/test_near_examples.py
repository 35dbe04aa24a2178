"""Drafts for scenarios that come close to an example."""

import pytest

from goldguard.core.spec import Criterion
from goldguard.golden.literals import find_near_examples


def guesses(text):
    return [near.fields for near in find_near_examples([Criterion("US1/AC1", "scenario", 1, 1, text)])]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (
            "When I run `cart load 'a b.csv'`, Then it exits with code 2 and says \"not found\"",
            {"args": ["load", "a b.csv"], "exit": 2, "stderr": {"$contains": "not found"}},
        ),
        (
            "When I run `python -m cart total`, Then it prints `Total due: {amount}`",
            {"args": ["total"], "stdout": {"$contains": "Total due:"}},
        ),
        ("When I run it without `--all`, Then it exits successfully", {"args": [], "exit": 0}),
        ("Quand je lance `cart x`, Alors le code de sortie est 1", {"args": ["x"], "exit": 1}),
        ("Given `2` and `3`, When added, Then the result is `5`", {"input": [2, 3], "output": 5}),
        ("`add(2, 'x')` raises `TypeError`", {"input": [2, "x"], "raises": "TypeError"}),
        ("Given a quantity of -1, When totalled, Then ValueError", {"input": -1, "raises": "ValueError"}),
        ("Given a bad cart, When totalled, Then it raises CartError", {"raises": "CartError"}),
        (
            'Given a map with `{"a": 1}`, When `size` is called, Then return `1`',
            {"input": {"a": 1}, "output": 1},
        ),
    ],
)
def test_guesses(text, fields):
    assert guesses(text) == [fields]


@pytest.mark.parametrize(
    "text",
    [
        "Given `[1,2]`, returns `3`",
        "Given a cart, When I pay, Then it is empty",
        "Given 100 users, When they pay, Then the page is shown within 2 seconds",
        "Given 2 carts, When the API is called, Then it returns 404",
        "Given `1` and `2`, When added, Then it never returns `4`",
        "Given `1`, When totalled, Then no ValueError is raised",
        "When I run `cart list`, Then the carts are listed",
        "When I run `cart list | wc`, Then it exits with 0",
        "~~Given `2` and `3`, Then the result is `5`~~",
    ],
)
def test_no_draft(text):
    assert guesses(text) == []
