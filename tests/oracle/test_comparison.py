import math
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldguard.golden.comparison.matchers import BadMatcher, check_matchers
from goldguard.golden.comparison.printed import TooDeep, printed_value
from goldguard.golden.comparison.values import Tolerance, compare
from tests.support.strategies import json_values

UUID = "123e4567-e89b-42d3-a456-426614174000"


@pytest.mark.parametrize(
    ("expected", "actual", "match"),
    [
        ([1, {"a": None}], [1, {"a": None}], "exact"),
        (math.nan, math.nan, "exact"),
        (6, 6.0, "numeric_tolerance"),
        (6, 6.000000000000001, "numeric_tolerance"),
        ({"a": [0.3]}, {"a": [0.1 + 0.2]}, "numeric_tolerance"),
        (0.0, 1e-13, "numeric_tolerance"),
        ({"$contains": "ell"}, "hello", "matcher"),
        ({"$contains": {"id": {"$any": "number"}}}, [{"id": "x"}, {"id": 1}], "matcher"),
        ({"$contains": {"a": 1}}, {"a": 1, "b": 2}, "matcher"),
        ({"$regex": r"^\d+$"}, "123", "matcher"),
        ([{"id": {"$any": "uuid"}}], [{"id": UUID}], "matcher"),
        ({"$any": "datetime"}, "2026-01-31T10:00:00Z", "matcher"),
        ({"$unordered": [{"$any": "string"}, {"$regex": "a"}]}, ["a", "b"], "matcher"),
        ({"$literal": {"$any": "uuid"}}, {"$any": "uuid"}, "exact"),
    ],
)
def test_agreement(expected, actual, match):
    comparison = compare(expected, actual)
    assert (comparison.drift, comparison.match) == (0, match)


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (True, 1),
        (0, False),
        ("6", 6),
        (None, "null"),
        ([], {}),
        ({"a": None}, {}),
        ({}, {"a": None}),
        ([None], []),
        (2**53 + 1, 2**53),
        (2**53 + 1, float(2**53)),
        (10**12, 10**12 + 0.5),
        (10**400, 1e308),
        (1.0, 1.00001),
        (math.inf, -math.inf),
        (math.nan, 0),
        ({"$contains": 1}, [True]),
        ({"$contains": "1"}, 1),
        ({"$contains": "a"}, ["abc"]),
        ({"$any": "number"}, True),
        ({"$any": "uuid"}, UUID + "\n"),
        ({"$any": "datetime"}, "2026-02-30T10:00"),
        ({"$any": "datetime"}, "2026-01-31"),
        ({"a": {"$any": "string"}}, {}),
        ({"$unordered": [1, 1, 2]}, [1, 2, 2]),
        ({"$unordered": [1]}, [1, 1]),
        ({"$unordered": [[1, 2]]}, [[2, 1]]),
        ({"$unordered": [{"$any": "uuid"}]}, [{"$any": "uuid"}]),
    ],
)
def test_difference(expected, actual):
    comparison = compare(expected, actual)
    assert comparison.drift > 0
    assert comparison.differences


def test_drift_is_the_share_that_differs_and_each_difference_has_a_path():
    assert round(compare([1, 2, 3], [1, 2, 4]).drift, 2) == 0.33
    comparison = compare({"items": [{"price": 1}], "a b": 1}, {"items": [{"price": 2}]})
    assert comparison.differences == [
        {"path": "$.items[0].price", "expected": "1", "actual": "2"},
        {"path": '$["a b"]', "expected": "1", "actual": "nothing"},
    ]


def test_a_stated_tolerance_is_for_floats_only():
    assert compare(3.14, 3.1416, Tolerance.of(0.01)).drift == 0
    assert compare(1000.0, 1005.0, Tolerance.of(0.01)).drift == 1
    assert compare(1000, 1005.0, Tolerance.of({"relative": 0.01})).drift == 0
    assert compare(1000, 1001, Tolerance.of(5)).drift == 1


def test_a_goldens_answer_is_never_a_matcher():
    assert compare({"$literal": {"$any": "string"}}, "x").drift == 1


@pytest.mark.parametrize(
    "expected",
    [
        {"$contain": "a"},
        [{"$any": "date"}],
        {"$regex": "("},
        {"$contains": ""},
        {"$unordered": 1},
        {"$any": "uuid", "a": 1},
    ],
)
def test_a_bad_matcher_is_refused(expected):
    with pytest.raises(BadMatcher):
        check_matchers(expected)


def typed(value):
    if isinstance(value, list):
        return [typed(item) for item in value]
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    return (isinstance(value, bool), value)


@given(json_values(), json_values())
def test_drift_is_zero_exactly_for_equal_values(one, other):
    assert compare(one, one).drift == 0
    drift = compare(one, other, Tolerance.of(0)).drift
    assert 0 <= drift <= 1
    assert (drift == 0) == (typed(one) == typed(other))


@given(
    st.lists(
        st.sampled_from(["a", "ab", 1, {"$any": "string"}, {"$contains": "a"}, {"$contains": "b"}]),
        max_size=5,
    ),
    st.data(),
)
def test_unordered_passes_exactly_if_some_order_does(expected, data):
    size = len(expected)
    actual = data.draw(st.lists(st.sampled_from(["a", "ab", "b", 1]), min_size=size, max_size=size))
    some_order_fits = any(compare(expected, list(order)).drift == 0 for order in permutations(actual))
    assert (compare({"$unordered": expected}, actual).drift == 0) == some_order_fits


def test_unordered_handles_long_lists_of_near_floats():
    expected = [number / 7 for number in range(1, 20_000)]
    assert (
        compare({"$unordered": expected}, [number * (1 + 1e-12) for number in reversed(expected)]).drift == 0
    )


@pytest.mark.parametrize(
    ("stdout", "value"),
    [
        ('{"a": [1, null]}\r\n', {"a": [1, None]}),
        ("{1: ('a', True, None, -2.5)}\n", {"1": ["a", True, None, -2.5]}),
        ("[inf]\n", [math.inf]),
        ("'a'\n", "a"),
        ("False\n", False),
        ("007\n", "007"),
        ("0x10\n", "0x10"),
        ("1,000\n", "1,000"),
        ("  padded \n", "  padded "),
        ('{"a": 1, "a": 2}', '{"a": 1, "a": 2}'),
        ("[open('x')]", "[open('x')]"),
        ("", ""),
    ],
)
def test_stdout_is_json_else_a_python_literal_else_text(stdout, value):
    assert typed(printed_value(stdout)) == typed(value)


@given(json_values())
def test_a_printed_python_container_reads_back(value):
    assert typed(printed_value(repr([value]))) == typed([value])


@pytest.mark.parametrize("depth", [150, 100_000])
def test_output_past_the_nesting_limit_is_refused(depth):
    with pytest.raises(TooDeep):
        printed_value("[" * depth + "]" * depth)
