from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldguard.core.errors import InputError
from goldguard.core.values import canonical
from goldguard.core.yamlfile import parse_yaml
from goldguard.golden.vectors.edits import with_keys
from goldguard.golden.vectors.schema import VECTORS_SCHEMA
from tests.support.strategies import json_values

PATH = Path("vectors.yaml")
# «» stands around what is added.
LAYOUTS = [
    "vectors:\n- id: a  # note\n«  output: 3\n»\n# after\n- id: b\n",
    "vectors:\n    -   input:\n          - 1\n«        output: 3\n»settings: {fuzz: 0}\n",
    "vectors:\n  - {id: a«, output: 3», }  # note\n",
    "\ufeffVectors:\r\n  - id: a\r\n«    output: 3\r\n»",
    "vectors:\n  - id: a«\n    output: 3\n»",
    "vectors:\n  - id: a\n    «output: 3\n    »stdin: |\n      text",
    "vectors:\n  - description: &d text\n    «output: 3\n    »input: *d\n",
    '{"vectors": [{"id": "a"«, output: 3»}]}',
    "vectors: [{«output: 3»}]",
]


def without(marked):
    return marked[: marked.index("«")] + marked[marked.index("»") + 1 :]


def within(marked):
    return marked.replace("«", "").replace("»", "")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_adding_a_key_keeps_every_other_byte(layout):
    assert with_keys(without(layout), PATH, {0: {"output": 3}}) == within(layout)


@pytest.mark.parametrize(
    "layout",
    [
        "vectors:\n  - id: a\n«    draft: true\n»    # why\n    input: 1\n",
        "vectors:\r\n  - id: a\r\n«    Draft: true\r\n»",
        "vectors:\n  - «draft: true\n    »id: a\n",
        "vectors: [{id: a, «draft: true, »input: 1}]",
        '{"vectors": [{"id": "a"«, "draft": true»}]}',
    ],
)
def test_accepting_a_draft_deletes_only_its_key(layout):
    assert with_keys(within(layout), PATH, {0: {"draft": False}}) == without(layout)


def test_a_comment_on_the_draft_key_stays():
    saved = "vectors:\n  - draft: true  # ask Ana\n    id: a\n"
    assert with_keys(saved, PATH, {0: {"draft": False}}) == saved.replace("true", "false")


def test_an_edit_that_an_alias_would_spread_is_refused():
    saved = "vectors:\n  - &base {id: a, draft: true}\n  - {<<: *base, id: b}\n"
    with pytest.raises(InputError, match="cannot edit"):
        with_keys(saved, PATH, {0: {"draft": False}})
    assert with_keys(saved, PATH, {1: {"draft": False}}).endswith("id: b, draft: false}\n")


@settings(max_examples=15)
@given(json_values(), st.sampled_from(LAYOUTS))
def test_any_value_reads_back(value, layout):
    edited = with_keys(without(layout), PATH, {0: {"output": value}}).removeprefix("\ufeff")
    assert canonical(parse_yaml(edited, PATH, VECTORS_SCHEMA).data["vectors"][0]["output"]) == canonical(
        value
    )
