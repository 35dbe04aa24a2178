"""Definitions that were typed on one line, as in `**FR-1**: It pays. **FR-2**: It refunds.`"""

import re
from collections.abc import Iterator
from dataclasses import replace

from goldguard.core.spec.blocks import CODE_SPAN, END_STRONG, STRONG, Block, count_breaks, walk
from goldguard.core.spec.ids import Label, leading_label, split_label
from goldguard.core.spec.vocabulary import OBLIGES, any_of, fold

_NAME = rf"[A-ZＡ-Ｚ][^\d\n{END_STRONG}.:：]{{0,20}}\d[^\s{END_STRONG}:：]{{0,12}}"
_COLON = rf"{END_STRONG}?(?:\s?[(\[（][^()\[\]\n]{{1,20}}[)\]）]{END_STRONG}?)?\s?[:：]"
_AFTER_SENTENCE = rf"(?:(?<=[.!?;])\s|(?<=[。！？；]))\s?(?:[-*•]\s)?(?P<next>(?={STRONG}?{_NAME}{_COLON}))"
_IN_SENTENCE = rf"\s(?:[-*•]\s)?(?P<unstopped>(?={STRONG}{_NAME}{_COLON}))"
_BREAK = re.compile(f"{CODE_SPAN.pattern}|{_AFTER_SENTENCE}|{_IN_SENTENCE}")
_REFERRING = any_of(r"""
    see, also, cf, e\.g, i\.e, vs, per, as, in, of, by, to, with, from, under, like, unlike, and, or,
    voir, selon, ver, segun, vedi, siehe
""")
_REFERS = re.compile(rf"(?:{_REFERRING}\.?|[:,])\s*$|\([^()]*$")


def separate(blocks: list[Block]) -> list[Block]:
    """The blocks, split where an id is defined in mid-line. One that is defined elsewhere is a mention."""
    if not any(next(_breaks(block, set()), None) for block in walk(blocks)):
        return blocks
    labels = [split_label(block)[0] for block in walk(blocks) if block.kind == "row"]
    for block in walk(blocks):
        if block.kind != "code":
            labels += map(leading_label, block.text.split("\n"))
    return _separate(blocks, {label.id for label in labels if label and label.firm and label.rest})


def _separate(blocks: list[Block], defined: set[str]) -> list[Block]:
    result: list[Block] = []
    for block in blocks:
        start, line = 0, block.line
        for end, next_start in _breaks(block, defined):
            text = block.text[start:end]
            end_line = line + count_breaks(text)
            result.append(replace(block, line=line, end_line=end_line, text=text, children=[]))
            start, line = next_start, line + count_breaks(block.text[start:next_start])
        if start or block.children:
            children = _separate(block.children, defined)
            block = replace(block, line=line, text=block.text[start:], children=children)
        result.append(block)
    return result


def _breaks(block: Block, defined: set[str]) -> Iterator[tuple[int, int]]:
    """Where one definition ends and the next one starts."""
    text = block.text
    may_break = block.kind in ("item", "paragraph") and _BREAK.search(text)
    first = leading_label(text) if may_break else None
    if not first:
        return
    for match in _BREAK.finditer(text, len(text) - len(first.rest) + 1):
        label = None if match.lastgroup is None else leading_label(text[match.end() : match.end() + 400])
        if not label or label.id in defined or not (label.kind or label.prefix == first.prefix):
            continue
        if _REFERS.search(fold(text[max(0, match.start() - 80) : match.start()])):
            continue
        if match.lastgroup == "next" or _states_something(label):
            yield match.span()


def _states_something(label: Label) -> bool:
    rest = label.rest.lstrip()
    return not rest[:1].islower() and (label.kind == "success" or bool(OBLIGES.search(fold(rest))))
