import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from goldguard.core import markdown
from goldguard.core.files import write_atomic
from goldguard.core.terminal import printable

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKUP = st.text("ab `*_[]()<>|~\\&#!\n", max_size=20)


def inline_tokens(text):
    return [child for token in PARSER.parse(text) for child in token.children or []]


@given(MARKUP)
def test_plain_text_renders_as_it_reads(text):
    tokens = inline_tokens(markdown.table(["x"], [[markdown.plain(text)]]))[1:]
    assert {token.type for token in tokens} <= {"text"}
    assert "".join(token.content for token in tokens) == " ".join(text.split())


@given(MARKUP)
def test_code_stays_in_its_cell_and_its_fence(text):
    tokens = inline_tokens(markdown.table(["x", "y"], [[markdown.code_cell(text), "end"]]))[2:]
    assert [token.type for token in tokens] == ["code_inline", "text"]
    assert [token.type for token in PARSER.parse(markdown.fenced(text))] == ["fence"]


@pytest.mark.parametrize(
    "text", ["\x1b[2J", "a\rb", "\u202e", "::error::x", "a\n  ::stop-commands::x", "x ##[error]"]
)
def test_output_cannot_steer_a_terminal_or_a_ci_log(text):
    safe = printable(text)
    assert safe.replace("\n", "").isprintable()
    assert "##[" not in safe
    assert not any(line.lstrip().startswith("::") for line in safe.splitlines())


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def pieces():
        yield "new"
        raise KeyboardInterrupt

    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_atomic(tmp_path / "file", pieces())
    assert os.listdir(tmp_path) == ["file"]
    assert (tmp_path / "file").read_text() == "old"
