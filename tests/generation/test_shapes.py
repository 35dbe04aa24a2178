"""Shapes, without a golden."""

import re
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldguard.golden.generation.domain import Domain, check_declaration
from goldguard.golden.generation.hints import Hints, is_sendable
from goldguard.golden.generation.inferred import Inference
from goldguard.golden.generation.leaves import compact, leaves_of
from goldguard.golden.generation.patterns import matching_text
from goldguard.golden.generation.randomness import RandomSource
from goldguard.golden.generation.schemas import shape_of_schema
from goldguard.golden.generation.type_names import schema_of_type
from goldguard.golden.model.targets import Target
from goldguard.golden.shrinking.candidates import smaller, weight

HINTS = Hints(numbers=[7, 2.5, -40, 300], texts=["", "car"], patterns=[r"[a-c]{2}\d+"], names={"a", "car"})
TEXTS = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r"), max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXTS,
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["a", "b", "7"]), inner, max_size=3)
    ),
    max_leaves=10,
)


def drawn(shape, count=150):
    rng = RandomSource(1, HINTS)
    for _ in range(count):
        rng.begin()
        value = shape.fresh(rng, 0)
        yield value
        yield shape.vary(value, rng, 0) if shape.holds(value) else value


@settings(max_examples=120)
@given(st.lists(VALUES, min_size=1, max_size=3), st.booleans(), st.booleans())
def test_any_examples_give_a_shape_that_holds_varies_and_shrinks_them(examples, spread, fixed):
    shape = Inference(HINTS, spread, lambda *_: fixed).shape(examples)
    for example in examples:
        assert shape.holds(example)
        shape.learn(example)
    rng = RandomSource(3, HINTS)
    for example in examples:
        for value in [
            shape.vary(example, rng, 0),
            *islice(shape.edges(example, rng), 12),
            *drawn(shape, 4),
        ]:
            assert all(is_sendable(leaf) for leaf in leaves_of(value, keys=True) if isinstance(leaf, str))
        assert all(weight(step) < weight(example) for step in islice(smaller(example, Domain(shape, [])), 20))


@pytest.mark.parametrize(
    ("name", "fits"),
    [
        ("int", lambda x: type(x) is int and -(2**31) <= x < 2**31),
        ("type:List[float]", lambda x: all(type(item) is float for item in x)),
        (
            "tuple[str, int | None]",
            lambda x: len(x) == 2 and type(x[0]) is str and type(x[1]) in (int, type(None)),
        ),
        ("tuple[bool, ...]", lambda x: all(type(item) is bool for item in x)),
        ("set[int]", lambda x: len(set(x)) == len(x)),
        ("dict[int, list[str]]", lambda x: all(str(int(key)) == key and type(x[key]) is list for key in x)),
        ("Optional[Literal['a', 3]]", lambda x: x in ("a", 3, None)),
    ],
)
def test_a_type_gives_only_its_own_values(name, fits):
    values = list(drawn(shape_of_schema(schema_of_type(name))))
    assert all(map(fits, values))
    assert len(set(map(compact, values))) >= 3


def test_a_small_domain_is_listed_in_full():
    assert len(shape_of_schema(schema_of_type("tuple[bool, Literal[1, 2, 3] | None]")).every()) == 8
    assert shape_of_schema(
        {"type": "integer", "exclusiveMinimum": 0, "maximum": 11, "multipleOf": 5}
    ).every() == [5, 10]
    assert shape_of_schema(schema_of_type("int")).every() is None


@pytest.mark.parametrize("pattern", [r"[A-Z]{3}-\d{4}", r"(ab|c)+\.?\w*", r"^[^@\s]?x{0,2}$"])
def test_a_pattern_mostly_gives_texts_that_match_it(pattern):
    rng = RandomSource(5, HINTS)
    assert sum(bool(re.fullmatch(pattern, matching_text(pattern, rng))) for _ in range(100)) >= 85


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"input_type": "list[itn]"}, "no type 'itn'"),
        ({"input_type": "list[int"}, "not written like"),
        ({"input_type": "print('ran')"}, "not a type"),
        ({"input_type": "list[" * 1000}, "characters long"),
        ({"input_schema": {"type": "whole"}}, "Unknown type"),
        ({"input_schema": {"$ref": "other.json"}}, "into the schema itself"),
        ({"input_schema": {"type": "integer", "minimum": 5, "maximum": 1}}, "above its maximum"),
        ({"input_schema": {"type": "array", "minItems": 10**9}}, "over the limit"),
        ({"input_schema": {"properties": 5}}, "not a valid"),
        ({"input_schema": {}, "input_type": "int"}, "also has"),
    ],
)
def test_a_declaration_that_cannot_be_used_says_why(keys, reason):
    with pytest.raises(ValueError, match=reason):
        check_declaration(Target("t", **keys))
