"""Regrouping blocks as their author meant them, where Markdown's rules say otherwise."""

import re
from collections.abc import Iterator
from dataclasses import replace

from goldguard.core.spec.blocks import END_STRONG, STRONG, Block, count_breaks, unmarked, whole_text
from goldguard.core.spec.ids import leading_label, split_label
from goldguard.core.spec.steps import gherkin_scenarios, has_steps, has_then, opening_step, states_result

_REMARK = rf"(?: ?{STRONG}?(?:[(（][^()\n]{{1,80}}[)）]|\[P\d\]){END_STRONG}?)?"
# An emphasised name at the start of a line, which a colon or the line's end follows.
FIELD = re.compile(
    rf"{STRONG}(?P<name>[^{END_STRONG}\n]{{1,200}})"
    rf"(?:[:：?？] ?{END_STRONG}|{END_STRONG}{_REMARK}(?: ?[:：]|(?=\n|$)))"
)


def regroup(blocks: list[Block]) -> list[Block]:
    """Split paragraphs that hold several statements, and give stray details to the item before them."""
    result: list[Block] = []
    for block in blocks:
        if block.kind == "paragraph":
            result += statements(block)
        elif result and result[-1].kind == "list" and _belongs_to(result[-1], block):
            owner = result[-1]
            owner.children[-1].children.append(block)
            owner.children[-1].end_line = owner.end_line = block.end_line
        elif block.kind == "list":
            result.append(replace(block, children=_items(block)))
        else:
            result.append(block)
    return result


def statements(block: Block) -> Iterator[Block]:
    """The parts of a paragraph that each start on a line of their own with an id, a label or a new Given."""
    lines: list[str] = []
    start = number = block.line
    concluded = False
    for line in block.text.split("\n"):
        concluded = concluded or bool(lines and has_then(lines[-1]))
        if lines and _starts_statement(line, lines[-1], concluded, block):
            yield replace(block, line=start, end_line=number - 1, text="\n".join(lines), children=[])
            lines, start, concluded = [], number, False
        lines.append(line)
        number += 1 + count_breaks(line)
    yield replace(block, line=start, text="\n".join(lines), children=list(block.children))


def _starts_statement(line: str, previous: str, concluded: bool, block: Block) -> bool:
    if label := leading_label(line):
        is_set_off = line.startswith(STRONG) or line[len(label.id) :].lstrip()[:1] in ":："
        return label.firm and bool(label.rest) and is_set_off
    if block.kind == "item":
        return False
    if step := opening_step(line):
        return step == "given" and (concluded or bool(FIELD.fullmatch(previous))) and not line[0].islower()
    return bool(FIELD.match(line))


def _items(block: Block) -> list[Block]:
    """The items of a list, with steps that were typed as items of their own joined into scenarios."""
    items: list[Block] = []
    in_steps = concluded = False
    for item in (part for child in block.children for part in statements(child)):
        step = opening_step(item.text)
        if in_steps and (step in ("and", "then") or (step == "when" and not concluded)):
            items[-1].children.append(item)
            items[-1].end_line = item.end_line
            concluded = concluded or step == "then"
        else:
            items.append(item)
            in_steps = step in ("given", "when") and not has_then(whole_text(item))
            in_steps = in_steps and (step == "given" or item.text.startswith(STRONG))
            concluded = in_steps and states_result(item.text)
    return items


def _belongs_to(owner: Block, block: Block) -> bool:
    """Whether a block is a detail of the list's last item, though it is not indented far enough."""
    last = owner.children[-1]
    head = last.text[:2000]
    announced = unmarked(last.text[-10:]).rstrip().endswith((":", "："))
    if block.kind == "code":
        return announced or not gherkin_scenarios(block)
    if block.kind == "heading" or split_label(block.children[0])[0] or has_steps(block.children[0].text):
        return False
    if block.kind == "table":
        return announced or bool(leading_label(head)) or has_steps(head)
    if announced and leading_label(head):
        return True
    return owner.ordered and not block.ordered and (announced or block.level > owner.level or has_steps(head))
