"""A parsed Markdown file as a small tree, and the wording of its parts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

# Inline text keeps its mark-up as control characters, which no user's text can be mistaken for.
STRONG, END_STRONG, CODE, END_CODE = "\x02", "\x03", "\x04", "\x05"
# A line break inside a comment or a code span: it counts as a line and shows as nothing.
HIDDEN_BREAK = "\x06"

CODE_SPAN = re.compile(f"{CODE}([^{END_CODE}]*){END_CODE}")
UNSPACED_SCRIPT = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_SPACE_FROM_WRAPPING = re.compile(f"(?<=[{UNSPACED_SCRIPT}]) (?=[{UNSPACED_SCRIPT}])")
_MARKS = re.compile(f"[{STRONG}{END_STRONG}{HIDDEN_BREAK}]")

BlockKind = Literal["heading", "paragraph", "list", "item", "table", "row", "code"]


@dataclass(slots=True, eq=False)
class Block:
    """A node of the tree. `level` is a heading's level, or a list's indent.

    An item's `text` is its first paragraph. A table's `cells` are its header; rows are children.
    """

    kind: BlockKind
    line: int
    end_line: int
    text: str = ""
    children: list["Block"] = field(default_factory=list)
    cells: tuple[str, ...] = ()
    level: int = 0
    ordered: bool = False
    quoted: bool = False
    language: str = ""


@dataclass(frozen=True)
class Document:
    """A Markdown file's top-level blocks."""

    path: Path
    blocks: list[Block]


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from walk(block.children)


def count_breaks(text: str) -> int:
    return text.count("\n") + text.count(HIDDEN_BREAK)


def unmarked(text: str) -> str:
    """The text without its emphasis."""
    return _MARKS.sub("", text)


def plain(text: str) -> str:
    """The text on one line, without emphasis. Code spans get their backticks and keep their spaces."""
    text = unmarked(text)
    if text.isascii() and CODE not in text:
        return " ".join(text.split())
    pieces = CODE_SPAN.split(text)
    pieces[::2] = [_SPACE_FROM_WRAPPING.sub("", re.sub(r"\s+", " ", prose)) for prose in pieces[::2]]
    pieces[1::2] = [f"`` {code} ``" if "`" in code else f"`{code}`" for code in pieces[1::2]]
    return "".join(pieces).strip()


def wording(blocks: Iterable[Block]) -> str:
    """All that the blocks say, on one line."""
    return " ".join(filter(None, map(_own_wording, walk(blocks))))


def _own_wording(block: Block) -> str:
    if block.kind == "code":
        return " ".join(["```", *block.text.split(), "```"])
    if block.cells:
        return " | ".join(map(plain, block.cells)).strip()
    return plain(block.text)


def whole_text(*blocks: Block) -> str:
    """The marked text of the blocks and of all in them, without code blocks."""
    return "\n".join(part.text or " ".join(part.cells) for part in walk(blocks) if part.kind != "code")
