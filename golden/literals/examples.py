"""The literal pairs of a spec or a plan. A miss is better than a wrong vector."""

import re
from collections.abc import Iterator

from goldguard.core.spec.blocks import HIDDEN_BREAK, Block, Document, walk
from goldguard.core.spec.regrouping import regroup
from goldguard.core.spec.steps import gherkin_scenarios, opening_step
from goldguard.core.spec.vocabulary import any_of, fold, word_pattern
from goldguard.golden.literals.grammar import DOUBT, EXPECTED, INPUT, NEGATION, OUTPUT
from goldguard.golden.literals.outline import outline_of
from goldguard.golden.literals.pairs import Example, casts_doubt, pairs_in_passage, pairs_in_table

_UNWANTED_SECTION = re.compile(
    any_of("""
        out[ -]of[ -]scope, non[ -]?goals?, not (?:in scope|supported), must not, counter-? ?examples?,
        anti-?patterns?,
        (?:current|old|previous|actual|wrong|incorrect|buggy) (?:behaviou?r|outputs?|results?|examples?),
        known (?:bugs|issues), deprecated, rejected, alternatives, future, deferred, open questions,
        ^before$, ^bugs?$, steps to reproduce, hors (?:du )?perimetre, fuera del? alcance,
        fora d[eo] escopo, fuori ambito, nicht im umfang, [范範][围圍]外, 対象外, スコープ外,
        범위 ?(?:외|밖)
    """)
    + "|~~"
)
_INPUT_FIELD = re.compile(rf"\W*{INPUT}")
_OUTPUT_FIELD = re.compile(rf"\W*(?:{OUTPUT}|{EXPECTED})")
_STATUS = word_pattern("(?:exit|status|return|response) (?:codes?|status(?:es)?), http")


def find_examples(document: Document) -> list[Example]:
    found = list(_in_blocks(regroup(list(_wanted(document.blocks)))))
    # Examples all run on one target, so those of several named functions cannot all be meant for it.
    one_function = len({pair.function for pair in found} - {None}) < 2
    return [pair for pair in found if one_function or not pair.function]


def _wanted(blocks: list[Block]) -> Iterator[Block]:
    skipped_level = 0
    for block in blocks:
        if block.kind == "heading" and (not skipped_level or block.level <= skipped_level):
            is_unwanted = block.level > 1 and _UNWANTED_SECTION.search(fold(block.text))
            skipped_level = block.level if is_unwanted else 0
        if not skipped_level:
            yield block


def _in_blocks(blocks: list[Block]) -> Iterator[Example]:
    is_excluded = False
    for block in _joined_fields(blocks):
        if not is_excluded:
            yield from _in_block(block)
        is_lead_in = block.text.rstrip("\x03 ").endswith((":", "：")) or block.text.endswith(("\x03", "e.g."))
        if block.kind == "heading":
            is_excluded = bool(_STATUS.search(fold(block.text)))
        else:
            is_excluded = block.kind == "paragraph" and is_lead_in and _excludes(block.text)


def _in_block(block: Block) -> Iterator[Example]:
    if block.kind == "list":
        for item in _joined_fields(block.children):
            yield from _in_block(item)
    elif block.kind == "table":
        yield from pairs_in_table(block)
    elif block.kind == "code":
        for scenario in gherkin_scenarios(block):
            if not scenario.children:
                steps = re.sub(r"\A[^\n]*[:：][^\n]*\n", HIDDEN_BREAK, scenario.text)
                steps = re.sub("`([^`\n]+)`", "\x04\\1\x05", steps)
                yield from pairs_in_passage(steps, scenario.line)
    elif block.kind != "heading":
        yield from _in_item(block)


def _in_item(block: Block) -> Iterator[Example]:
    nested = [part for part in walk(block.children) if part.kind != "list"]
    is_given = opening_step(block.text) == "given"
    if is_given and any(opening_step(part.text) in ("when", "then", "and") for part in nested):
        text, children = _joined([block, *nested]), []
    else:
        text, children = block.text, block.children
    pairs = pairs_in_passage(text, block.line)
    if pairs and children and any(_limits(part) for part in nested):
        return
    yield from pairs
    if children and not _excludes(block.text) and (pairs or not is_given):
        yield from _in_blocks(regroup(children))


def _joined_fields(blocks: list[Block]) -> Iterator[Block]:
    """The blocks, with an "Output" line joined to the "Input" line before it, and steps to their Given."""
    groups: list[list[Block]] = []
    for block in blocks:
        if not (groups and _continues(groups[-1], block)):
            groups.append([])
        groups[-1].append(block)
    return map(_as_one, groups)


def _continues(group: list[Block], block: Block) -> bool:
    first = group[0]
    is_alike = block.kind == first.kind and block.kind in ("item", "paragraph")
    if not is_alike or first.children or block.children:
        return False
    if opening_step(first.text) == "given":
        return block.kind == "paragraph" and opening_step(block.text) in ("when", "then", "and")
    if not _INPUT_FIELD.match(fold(first.text[:30])):
        return False
    if _INPUT_FIELD.match(fold(block.text[:30])):
        # A second input before any output: joined, they match nothing.
        last = group[-1].text
        return len(outline_of(last).pieces) == 1 and not _OUTPUT_FIELD.match(fold(last[:30]))
    return bool(_OUTPUT_FIELD.match(fold(block.text[:30])))


def _as_one(group: list[Block]) -> Block:
    first = group[0]
    return first if len(group) == 1 else Block(first.kind, first.line, group[-1].end_line, _joined(group))


def _joined(blocks: list[Block]) -> str:
    return " ".join(
        block.text.replace("\n", f" {HIDDEN_BREAK}").rstrip(".") + HIDDEN_BREAK for block in blocks
    )


def _limits(detail: Block) -> bool:
    return not pairs_in_passage(detail.text, 0) and casts_doubt(outline_of(detail.text).words.strip())


def _excludes(lead_in: str) -> bool:
    words = outline_of(lead_in).words
    return any(pattern.search(words) for pattern in (DOUBT, NEGATION, _UNWANTED_SECTION, _STATUS))
