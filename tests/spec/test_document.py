"""Files as people save them, and the limits on what is read."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldguard.core.errors import InputError
from goldguard.core.spec import find_criteria, parse_document, read_criteria
from goldguard.core.spec.inline import marked_text
from goldguard.golden.literals import find_examples, find_input_types, find_near_examples

SPEC = "# Cart\n\n## Requirements\n\n- **FR-001**: It MUST\n  add up.\n"


def read(tmp_path, text):
    path = tmp_path / "spec.md"
    path.write_bytes(text.encode())
    return read_criteria(path)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + SPEC.replace("\n", "\r\n"),
        SPEC.replace("\n", "\r"),
        SPEC.replace("\n", "  \n"),
        SPEC.replace(" ", "\xa0"),
        SPEC.rstrip(),
        SPEC.replace("## Requirements\n\n", "REQUIREMENTS\n---\n"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, SPEC)


@pytest.mark.parametrize("wrapped", ["---\ntitle: Edge cases\n---\n{}", "\n\n```markdown\n{}```\n"])
def test_front_matter_and_a_fence_around_the_file_are_skipped(tmp_path, wrapped):
    assert [(c.id, c.line) for c in read(tmp_path, wrapped.format(SPEC))] == [("FR-001", 8)]


def nested(depth):
    return SPEC + "".join(f"{'  ' * level}- level {level}\n" for level in range(1, depth))


def test_the_deepest_list_allowed_is_read_to_its_end(tmp_path):
    assert read(tmp_path, nested(20))[0].text.endswith("level 19")


@pytest.mark.parametrize(
    ("text", "problem", "line"),
    [
        (nested(30), "nested deeper", 27),
        (">" * 5000 + " x", "nested deeper", 1),
        ("x" * (4 * 2**20 + 1), "4 MB", None),
        ("\n" * 200_001, "200,000 lines", None),
        ("a " + "*" * 400_001, "pieces of mark-up", 1),
        ("text\n\n<!-- a note\n\n" + SPEC, "comment is never closed", 3),
        ("text\n\n```json\n{}\n\n" + SPEC, "code block is never closed", 3),
    ],
    ids=["lists", "quotes", "bytes", "lines", "marks", "comment", "fence"],
)
def test_what_cannot_be_read_in_full_is_refused(tmp_path, text, problem, line):
    with pytest.raises(InputError, match=problem) as refusal:
        read(tmp_path, text)
    assert refusal.value.line == line


PIECES = [
    *[
        "\n",
        "\n\n",
        "\n- ",
        "\n  - ",
        "\n1. ",
        "\n> ",
        "\n## ",
        "\n```\n",
        "\n---\n",
        "\n|a|b|\n|-|-|\n",
        "|",
    ],
    *["**", "`", "~~", ":", "?", " ", "[", "]", '"', "<!-- x -->", "1", "type:list[int]", "->", "\x11"],
    *["FR-1", "**FR-2**: ", "AC-1", "Edge Cases", "Acceptance Scenarios", "User Story 1", "Scenario 1"],
    *["Given ", "**Given** ", "**Then** ", " returns ", "Input: ", "Output: ", "`[1]`", " runs `a b` "],
]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_unique_ids_on_lines_of_the_file(text):
    try:
        document = parse_document(text, Path("spec.md"))
    except InputError:
        return
    criteria = find_criteria(document)
    last = text.count("\n") + 1
    assert len({c.id for c in criteria}) == len(criteria)
    assert all(1 <= c.line <= c.end_line <= last and "\n" not in c.text for c in criteria)
    assert all(1 <= example.line <= last for example in find_examples(document))
    assert all(1 <= line <= last for line, _ in find_input_types(document))
    assert all(near.fields for near in find_near_examples(criteria))


@given(st.lists(st.sampled_from(["**a**", " **FR-1**", "**", "*", " ", "\nb", "é", "中", "：", ":", "-"])))
def test_strong_text_reads_the_same_with_and_without_the_parser(pieces):
    source = f"a {''.join(pieces)} z"
    assert marked_text(source, 1) + "&" == marked_text(source + "&", 1)
