"""Parsing a Markdown file into its tree of blocks."""

import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from goldguard.core.errors import InputError, errors_in
from goldguard.core.files import read_text
from goldguard.core.spec.blocks import Block, Document, walk
from goldguard.core.spec.inline import marked_text
from goldguard.core.spec.parser import BLOCK_PARSER, tidy

MAX_SPEC_BYTES = 4 * 2**20

_CHECKBOX = re.compile(r"\[[ xX]\](?:\s+|$)")
_SENTENCE_OR_FIELD = re.compile(r"[\n.。]|: |：")
_HEADING_LINE = re.compile(r"^#{2,6} ", re.M)


def read_document(path: Path) -> Document:
    return parse_document(read_text(path, MAX_SPEC_BYTES), path)


def parse_document(text: str, path: Path) -> Document:
    """Parse text with LF line ends. The path is for messages."""
    with errors_in(path):
        return Document(path, _TreeBuilder(tidy(text)).blocks())


class _TreeBuilder:
    def __init__(self, text: str):
        self.lines = text.split("\n")
        self.tokens = _drain(BLOCK_PARSER.parse(text))

    def blocks(self) -> list[Block]:
        """The blocks up to the end of the open container."""
        blocks: list[Block] = []
        for token in self.tokens:
            if token.nesting < 0:
                break
            if token.type == "blockquote_open":
                blocks += self._quote()
            elif token.type != "hr":
                block = self._block(token)
                if block.text.strip() or block.children:
                    blocks.append(block)
        return blocks

    def _quote(self) -> list[Block]:
        blocks = self.blocks()
        for block in walk(blocks):
            block.quoted = True
        return blocks

    def _block(self, token: Token) -> Block:
        start, end = token.map or (0, 0)
        if token.type == "fence":
            self._require_closed(token, start, end)
            language = "".join(token.info.lower().split()[:1])
            return Block("code", start + 1, end, token.content, language=language)
        if token.type == "table_open":
            return self._table(start, end)
        if token.type == "list_item_open":
            return self._item(start)
        if token.type.endswith("list_open"):
            items = self.blocks()
            indent = len(self.lines[start]) - len(self.lines[start].lstrip())
            end = items[-1].end_line if items else end
            return Block("list", start + 1, end, children=items, level=indent, ordered=token.tag == "ol")
        text = marked_text(next(self.tokens).content, start + 1)
        next(self.tokens)
        # A rule typed right under a sentence does not make it a heading.
        if token.type == "paragraph_open" or (
            token.markup == "-" and _SENTENCE_OR_FIELD.search(text.lstrip("0123456789. "))
        ):
            return Block("paragraph", start + 1, end - 1 if token.markup == "-" else end, text)
        return Block("heading", start + 1, end, text, level=int(token.tag[1]))

    def _item(self, start: int) -> Block:
        children = self.blocks()
        item = Block("item", start + 1, children[-1].end_line if children else start + 1, children=children)
        if children and children[0].kind in ("paragraph", "heading"):
            text = children.pop(0).text.lstrip(" ")
            checkbox = _CHECKBOX.match(text)
            item.text = text[checkbox.end() :] if checkbox else text
        return item

    def _table(self, start: int, end: int) -> Block:
        rows: list[Block] = []
        for token in self.tokens:
            if token.type == "table_close":
                break
            if token.type == "tr_open":
                line, sources = (token.map or [start])[0], []
            elif token.type == "inline":
                sources.append(token.content)
            elif token.type == "tr_close":
                # GFM drops the cells that the header has no column for.
                surplus = escapedSplit(self.lines[line].strip("> \t").removeprefix("|"))[len(sources) :]
                sources += filter(str.strip, surplus)
                cells = tuple(marked_text(source, line + 1) for source in sources)
                rows.append(Block("row", line + 1, line + 1, cells=cells))
        return Block("table", start + 1, end, children=rows[1:], cells=rows[0].cells)

    def _require_closed(self, fence: Token, start: int, end: int) -> None:
        closed = end - 1 > start and self.lines[end - 1].strip("> \t").startswith(fence.markup)
        if not closed and _HEADING_LINE.search(fence.content):
            problem = "this code block is never closed, so it hides the sections after it."
            raise InputError(problem, f"End it with a line of {fence.markup[:10]}.", line=start + 1)


def _drain(tokens: list[Token]) -> Iterator[Token]:
    """Hand the tokens over one by one, so that their memory is free as the tree grows."""
    tokens.reverse()
    while tokens:
        yield tokens.pop()
