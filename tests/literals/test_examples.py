"""Literal pairs: the forms that count, and the look-alikes that must not."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldguard.core.spec import parse_document
from goldguard.golden.literals import Example, find_examples, find_input_types

PAIR = "Given `[1,2]`, returns `3`"
TABLE = "| Input | Output |\n|-|-|\n"


def document(body):
    return parse_document("## Acceptance Criteria\n\n" + body + "\n", Path("spec.md"))


def pairs(body):
    return [(example.input, example.output) for example in find_examples(document(body))]


@pytest.mark.parametrize(
    "body",
    [
        f"- {PAIR}",
        f"{PAIR}.",
        f"> {PAIR}",
        f"- [x] **FR-001**: {PAIR} (FR-002)",
        f"- **Two numbers**: {PAIR}",
        f"- Example 2: {PAIR}",
        f"- {PAIR} <!-- or 4? -->",
        f"- Sums are exact. {PAIR}.",
        f"- {PAIR.upper()}",
        "- Given input [1,2], function returns 3.",
        "- Given\n  input [1, 2], the function MUST return 3",
        "- Given the list `[1,2]`, `total()` returns `3`",
        "- Given `[1,2]` → `3`",
        *(f"- Input: [1,2] {arrow} Output: 3" for arrow in ["->", "-->", "=>", "→", "⇒", "➡️", "&rarr;"]),
        "- **Input**: `[1,2]`, **Expected output**: `3`",
        "- Input: `[1,2]`\n- Output: `3`",
        "**Input**: `[1,2]`\n**Output**: `3`",
        "1. **Given** `[1,2]`, **When** summed,\n   **Then** it returns `3`",
        "1. **Given** `[1,2]`, **When** `total` is called, **Then** the result is `3`.",
        "1. Given [1,2] when summed then 3 is returned",
        "- **Given** `[1,2]`\n- **When** summed\n- **Then** it returns `3`",
        "**Given** `[1,2]`\n\n**When** summed\n\n**Then** it returns `3`",
        "```gherkin\nScenario: Sum\n  Given [1,2]\n  When summed\n  Then it returns 3\n```",
        TABLE + "| `[1,2]` | 3 |",
        "| # | Expected result | **Input** | Notes |\n|-|-|-|-|\n| 1 | `3` | [1,2] | no zeros |",
        "- **Étant donné** `[1,2]`, **Quand** on additionne, **Alors** la fonction renvoie `3`",
        "- Entrée : [1,2] → Sortie : 3",
        "- Dado `[1,2]`, cuando se suma, entonces devuelve `3`",
        "- Dada a lista `[1,2]`, então retorna `3`",
        "- Dato `[1,2]`, allora restituisce `3`",
        "- Gegeben sei `[1,2]`, wenn summiert wird, dann wird `3` zurückgegeben",
        "- 给定 `[1,2]`，当求和时，那么返回 `3`。",
        "- 输入：[1,2] → 输出：3",
        "- **前提** `[1,2]`、**もし** 合計する、**ならば** `3` を返す",
        "- 입력: `[1,2]` → 출력: `3`",
        "- **Given** `[1,2]`, **When** 합산하면, **Then** `3`을 반환한다.",
    ],
)
def test_forms(body):
    assert pairs(body) == [([1, 2], 3)]


@pytest.mark.parametrize(
    "body",
    [
        f"<!-- {PAIR} -->",
        f"- Text <!-- one.\n  {PAIR}. -->",
        f"[//]: # ({PAIR})",
        f"- ~~{PAIR}~~",
        f"- ~~Old. {PAIR}. Gone.~~",
        f"- <del>{PAIR}</del>",
        f"- e.g. {PAIR}",
        f"- For example: {PAIR}",
        f"For example:\n\n- {PAIR}",
        f"- Must not happen:\n  - {PAIR}",
        f"- Bug: {PAIR}",
        f"- In strict mode: {PAIR}",
        f"- With `--abs`: {PAIR}",
        f"- {PAIR}. This is wrong.",
        f"- {PAIR}; it should return `4`.",
        f"- {PAIR}\n  - only for members",
        f"- Given a discount.\n  {PAIR}",
        f"## Out of Scope\n\n### Sums\n\n- {PAIR}",
        f"## Current behaviour\n\n- {PAIR}",
        f"```python\n# {PAIR}\n```",
        *(f"- {PAIR}{more}" for more in [" items", " or `4`", " if it can", "?", "...", "%", " (roughly)"]),
        *(
            f"- Given `[1,2]`, {result} `3`"
            for result in [
                "it never returns",
                "it doesn't return",
                "MUST NOT return",
                "it may return",
                "returns at least",
                "returns about",
                "returns e.g.",
                "returns >",
                "returns ~",
                "the result contains",
                "the result ≠",
                "↛",
                "the length is",
                "it exits with",
                "returns exit code",
                "returns HTTP",
                "ne renvoie pas",
                "不返回",
            ]
        ),
        "- Given `1` and `2`, returns `3`",
        "- Given `(1, 2)`, returns `3`",
        "- Given 2 apples, returns 3",
        "- Given a limit of `2`, returns `3`",
        "- Given `1`, When `2` is added, Then it returns `3`",
        "- Given `[1]`, When sorted by `name`, Then it returns `[1]`",
        "- Given `[1]`, When I run `ls`, Then it returns `0`",
        "- Given `[1]`, When it is not sorted, Then it returns `0`",
        '- Given `"a"`, When the endpoint is called, Then it returns `404`',
        '- Given `"/users"`, returns `200`',
        "- Input: `1`\n- Input: `2`\n- Output: `3`",
        "- Given `1`, `double` returns `2`\n- Given `1`, `halve` returns `0.5`",
        '- Given "a*b*c", returns 5',
        "| Input | Mode | Output |\n|-|-|-|\n| 1 | 2 | 3 |",
        "| Input | Exit code |\n|-|-|\n| 1 | 2 |",
        "| Input | Output | Notes |\n|-|-|-|\n| 1 | 2 | a known bug |",
        TABLE + "| 1 | 2 items |\n| ~~1~~ | ~~2~~ |\n| None | 0 |\n| 1 | |\n| 1 | 2 | 3 |",
    ],
)
def test_look_alikes(body):
    assert pairs(body) == []


@pytest.mark.parametrize(
    "literal",
    [
        *["1,000", "1.000", "007", "2026-01-31", "1.2.3", "12:30", "1/2", "1_000", "0x1F", "NaN", "1e999"],
        *["[1,000]", "[1, ...]", "{1, 2}", '{"a": 1, "a": 2}', "'a' 'b'", '"Error: ..."', "name", "1 + 2"],
        pytest.param("[" * 200 + "]" * 200, id="deep"),
        # Past Python's own limit on digits, and past the higher one that every command sets.
        pytest.param("9" * 100_001, id="long"),
    ],
)
def test_a_literal_with_no_single_meaning_is_skipped(literal):
    assert pairs(f"- Given `{literal}`, returns `1`\n- Input: 1 -> Output: {literal}") == []


@pytest.mark.parametrize(
    ("literal", "value"),
    [
        ("`{'a': (True, None), 1: -2.5}`", {"a": [True, None], "1": -2.5}),
        ('{"a": "]. Given 1", "b": [null]}', {"a": "]. Given 1", "b": [None]}),
        ('`"not  e.g. ~~x~~ <!-- y -->"`', "not  e.g. ~~x~~ <!-- y -->"),
        ('`"type:int"`', "type:int"),
        ('``"a`b"``', "a`b"),
        ("“hi”", "hi"),
        ('""', ""),
        ("NULL", None),
        ("−5", -5),
    ],
)
def test_spellings(literal, value):
    assert pairs(f"- Input: {literal} -> Output: {literal}") == [(value, value)]


SCALARS = st.none() | st.booleans() | st.integers() | st.text("aé 系*_\\\"'|<&\n", max_size=8)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text("ab"), inner), max_leaves=6
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(VALUES, st.sampled_from([json.dumps, repr]))
def test_a_value_in_a_code_span_arrives_whole(value, spell):
    assert json.dumps(pairs(f"- Given `{spell(value)}`, returns `{spell(value)}`")) == json.dumps(
        [[value, value]]
    )


def test_each_pair_of_a_paragraph_has_its_own_line():
    body = "Given `[1,\n2]`, returns `3` <!-- a\nb -->\n"
    body += "Given 4, returns 4. Given 5,\nreturns 5\nGiven 6, returns 6"
    assert [example.line for example in find_examples(document(body))] == [3, 6, 6, 8]


def test_a_type_annotation_is_found_and_spoils_no_example():
    found = document(
        f"- {PAIR} (type:list[int])\n- {PAIR}\n- {PAIR}\n  - `type:dict[str, list[int]]`\n\n"
        "<!-- type:int -->\nLabel it type:bug, with type: string."
    )
    assert find_examples(found) == [Example([1, 2], 3, 3), Example([1, 2], 3, 4), Example([1, 2], 3, 5)]
    assert find_input_types(found) == [(3, "list[int]"), (6, "dict[str, list[int]]")]


@pytest.mark.parametrize(
    "first",
    [PAIR, "Given input [1,2], the function returns 3.", "Given `[1,2]` → `3`", f"**{PAIR[:5]}**{PAIR[5:]}"],
)
@pytest.mark.parametrize(
    "then", ["When I run `sum -h`, Then it exits with `0`", "When it is empty, it fails"]
)
def test_a_whole_example_does_not_take_the_next_item_as_its_step(first, then):
    assert pairs(f"- {first}\n- {then}") == [([1, 2], 3)]
