"""Lines that read like requirements, though the rules make no criteria of them."""

import re
from collections.abc import Iterator

from goldguard.core.spec.blocks import UNSPACED_SCRIPT, Block, wording
from goldguard.core.spec.candidates import Candidate
from goldguard.core.spec.kinds import is_remark
from goldguard.core.spec.mentions import obliges
from goldguard.core.spec.outline import Section
from goldguard.core.spec.vocabulary import OBLIGES, any_of, fold

_SENTENCE = re.compile(rf"\S+ \S+ \S|[{UNSPACED_SCRIPT}]{{6}}")
_ABSOLUTE = re.compile(any_of("never, always, cannot, may not, jamais, nunca, niemals, 不得, 禁止"))


def unlisted_lines(root: Section, listed: list[Candidate], left_out: list[Candidate]) -> list[int]:
    lines = {item.blocks[0].line for item in left_out if _is_statement(item)}
    lines.update(block.line for block in _rules_in_prose(root))
    for criterion in listed:
        lines.difference_update(range(criterion.blocks[0].line, criterion.blocks[-1].end_line + 1))
    return sorted(lines)


def _is_statement(item: Candidate) -> bool:
    """Whether an item is meant as a rule, even without a "must". A table may only hold data."""
    first = item.blocks[0]
    if obliges(item) or item.beside_ids:
        return True
    return first.kind == "item" and bool(_SENTENCE.search(wording([first])[:200]))


def _rules_in_prose(root: Section) -> Iterator[Block]:
    for section in root.walk():
        if section.role not in ("requirement", "success"):
            continue
        for block in [section.title.block, *section.blocks]:
            if block.kind != "paragraph" or is_remark(block.text):
                continue
            text = fold(wording([block]))
            if not text.endswith(":") and (OBLIGES.search(text) or _ABSOLUTE.search(text)):
                yield block
