"""A criterion's text is locked: layout must not change it, and meaning must."""

import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldguard.core.spec import Criterion, find_criteria, parse_document

ITEM = "- [ ] **FR-001**: It MUST *round* `a  b` to 2*3:\n  - up\n  - down\n"


def criteria(body):
    return find_criteria(parse_document("## Requirements\n\n" + body, Path("spec.md")))


def text(body):
    return criteria(body)[0].text


def test_a_criterion_has_its_lines_and_its_whole_wording():
    assert criteria(ITEM + "\n\n") == [
        Criterion("FR-001", "requirement", 3, 5, "It MUST round `a  b` to 2*3: up down")
    ]


@pytest.mark.parametrize(
    "same",
    [
        ITEM.replace("[ ]", "[x]"),
        ITEM.replace("[ ] ", ""),
        ITEM.replace("- ", "* "),
        ITEM.replace("*round*", "_round_").replace("**", "__").replace("2*3", "2\\*3"),
        ITEM.replace("**FR-001**:", "**FR-001:**"),
        ITEM.replace("**FR-001**:", "FR-001 -"),
        ITEM.replace("MUST ", "MUST\n      "),
        ITEM.replace("MUST ", "MUST <!-- why? -->  \n"),
        ITEM.replace("\n  -", "\n\n    1."),
    ],
)
def test_layout_leaves_the_text_alone(same):
    assert text(same) == text(ITEM)


@pytest.mark.parametrize(
    "other",
    [
        ITEM.replace("up", "left"),
        ITEM.replace("a  b", "a b"),
        ITEM.replace("2*3", "23"),
        ITEM.replace("**FR-001**", "~~**FR-001**").replace("3:", "3:~~"),
        ITEM.replace("**FR-001**", "~~**FR-001**~~"),
        ITEM.replace("down", "<del>down</del>"),
        ITEM.replace("down", "down <name>"),
        ITEM + "\n  | a |\n  |-|\n  | 1 |\n",
        ITEM + "\n```\nx\n```\n",
    ],
)
def test_meaning_changes_the_text(other):
    assert text(other) != text(ITEM)


@pytest.mark.parametrize(
    "body",
    [
        "### FR-1: Pay\n\nSoon.\n\n**Limits**:\n\n- {}\n",
        "**FR-1**: Pay\n\n**Limits**:\n\n- {}\n",
        "### 受け入れシナリオ\n\n- 前提: 籠\n- 操作: 支払う\n- 期待: {}\n",
        "**FR-1**: Pay\n**Rationale**: {}\n",
        "| ID | Text |\n|-|-|\n| FR-1 | `a|{}` |\n",
        "- **FR-1**: See [the list](https://example.org/{})\n",
        "```gherkin\nBackground:\n  Given {}\nScenario: x\n  Then b\n```\n",
    ],
)
def test_every_part_of_a_criterion_is_in_its_text(body):
    assert "ten" in text(body.format("ten"))


def test_wrapping_chinese_adds_no_space():
    assert text("- **FR-1**：系统必须\n  保存") == text("- **FR-1**：系统必须保存")


WORDS = [
    "it",
    "MUST",
    "`a b`",
    "**very bold**",
    "FR-002",
    "when",
    "Given",
    "then",
    "(x)",
    "系统",
    "a_b",
    "é,",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=25), st.integers(12, 60))
def test_any_wrapping_gives_the_same_text(words, width):
    line = "- **FR-001**: The " + " ".join(words)
    wrapped = textwrap.fill(
        line, width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    assert [(c.id, c.text) for c in criteria(wrapped)] == [("FR-001", text(line))]
