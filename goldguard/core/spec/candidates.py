"""The places in an outline that may each be one criterion."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from goldguard.core.spec.blocks import STRONG, Block, plain, whole_text
from goldguard.core.spec.ids import Kind, Label, split_label
from goldguard.core.spec.kinds import kind_of_item, kind_of_label, kind_of_section, kind_of_title
from goldguard.core.spec.outline import Section
from goldguard.core.spec.regrouping import FIELD, regroup
from goldguard.core.spec.steps import gherkin_scenarios, has_steps, opening_step
from goldguard.core.spec.vocabulary import ANSWER, asks, is_remark, opening, role_of


@dataclass(frozen=True, slots=True)
class Candidate:
    """A possible criterion. `blocks` are without the label. `is_over_ids` marks a title that is a rule."""

    kind: Kind
    label: Label | None
    blocks: list[Block]
    section: Section
    beside_ids: bool = False
    nested: bool = False
    is_over_ids: bool = False


def find_candidates(section: Section) -> Iterator[Candidate]:
    title = section.title
    first = replace(title.block, text=title.label.rest) if title.label else title.block
    if title.label and (kind := kind_of_title(title.label, section)):
        yield Candidate(kind, title.label, [first], section, is_over_ids=True)
    if kind := kind_of_section(section):
        yield Candidate(kind, title.label, [first, *section.body()], section)
        # Within a requirement, only other ids and whole scenarios are criteria of their own.
        for part in _parts(section, section.blocks):
            is_scenario = part.kind == "scenario" and has_steps(whole_text(*part.blocks))
            if (part.label and part.label.kind) or (kind in ("requirement", "success") and is_scenario):
                yield part
    elif title.block.kind == "paragraph" and (has_steps(title.block.text) or _is_one_line(section)):
        yield from _parts(section, [title.block, *section.blocks])
    else:
        yield from _parts(section, section.blocks)


def _is_one_line(section: Section) -> bool:
    """Whether all there is to a section is a line such as `**Acceptance Criteria**: it is fast`."""
    text = section.title.block.text
    field = FIELD.match(text)
    if not field or section.title.role not in ("scenario", "edge") or section.blocks or section.sections:
        return False
    return not is_remark(text[field.end() :]) and not opening(text[field.end() :]).startswith(("(", "see "))


def _parts(section: Section, blocks: list[Block]) -> Iterator[Candidate]:
    yield from _from_blocks(blocks, section)
    for child in section.sections:
        yield from find_candidates(child)


def _from_blocks(blocks: list[Block], section: Section) -> Iterator[Candidate]:
    only_prose = not section.sections and not any(map(_holds_criteria, blocks))
    current: Candidate | None = None
    in_answer = False
    for block in blocks:
        if opened := _from_paragraph(block, section, only_prose and not in_answer):
            current, in_answer = opened, asks(block.text)
            yield current
        elif current and _continues(current, block):
            current.blocks.append(block)
            yield from _nested_ids([block], section)
        elif block.kind in ("list", "table"):
            current = None
            yield from _from_items(block, section)
        elif block.kind == "code" and section.role != "aside":
            kind: Kind = "edge" if section.role == "edge" else "scenario"
            yield from (Candidate(kind, None, [scenario], section) for scenario in gherkin_scenarios(block))


def _holds_criteria(block: Block) -> bool:
    if block.kind == "code":
        return bool(gherkin_scenarios(block))
    return block.kind != "paragraph" or opening_step(block.text) == "given" or has_steps(block.text)


def _from_paragraph(block: Block, section: Section, stands_alone: bool) -> Candidate | None:
    if block.kind != "paragraph":
        return None
    label, rest = split_label(block)
    if label and (kind := kind_of_label(label, section, [block])):
        return Candidate(kind, label, [rest], section, nested=not label.firm)
    if section.role == "aside" or is_remark(block.text) or ANSWER.match(opening(block.text)):
        return None
    stands_alone = stands_alone and not block.quoted and block.text[-1] not in ":："
    if stands_alone and section.title.role == "scenario":
        return Candidate("scenario", None, [block], section)
    if section.role == "edge":
        is_case = asks(block.text) or has_steps(block.text) or stands_alone
        return Candidate("edge", None, [block], section) if is_case and not block.quoted else None
    is_marked = section.role == "scenario" or STRONG in block.text[:40]
    if is_marked and (opening_step(block.text) == "given" or has_steps(block.text)):
        return Candidate("scenario", None, [block], section)
    return None


def _continues(current: Candidate, block: Block) -> bool:
    """Whether a block adds to the criterion that a paragraph before it opened."""
    if current.kind != "scenario":
        return True
    if block.kind == "paragraph":
        return bool(opening_step(block.text))
    if block.kind == "code":
        return not gherkin_scenarios(block)
    return not has_steps(whole_text(block.children[0]))


def _from_items(container: Block, section: Section) -> Iterator[Candidate]:
    labelled = [(item, *split_label(item)) for item in container.children]
    beside_ids = any(label and label.firm for _, label, _ in labelled)
    previous: Candidate | None = None
    for item, label, rest in labelled:
        if label and (kind := kind_of_label(label, section, [item])):
            previous = Candidate(kind, label, [rest], section)
        elif inner := _group(item, section):
            yield from _from_blocks(regroup(item.children), inner)
            continue
        elif previous and section.role == "edge" and ANSWER.match(opening(item.text)):
            previous.blocks.append(item)
            continue
        elif kind := kind_of_item(item, container, section):
            is_numbered = item.cells and re.fullmatch(r"\d+\.?", plain(item.cells[0]))
            unnumbered = replace(item, cells=item.cells[1:]) if is_numbered else item
            previous = Candidate(kind, None, [unnumbered], section, beside_ids)
        else:
            yield from _from_blocks(regroup(item.children), section)
            continue
        yield previous
        yield from _nested_ids(item.children, section)


def _group(item: Block, section: Section) -> Section | None:
    """The context for an item's children, if the item is only their title."""
    children = [child for block in item.children for child in block.children]
    if not children or has_steps(item.text) or opening_step(item.text) == "given" or section.role == "aside":
        return None
    title = opening(item.text).rstrip(": ")
    role = role_of(title) if len(title) < 40 else None
    if role in ("scenario", "edge") and section.role in ("stories", "scenario", None):
        return replace(section, role=role, sections=[])
    if section.role == "edge":
        is_title = FIELD.fullmatch(item.text) and not asks(item.text)
        return section if is_title and len(children) > 1 and all(asks(c.text) for c in children) else None
    has_ids = any(label and label.firm for label, _ in map(split_label, children))
    return section if has_ids or sum(has_steps(whole_text(child)) for child in children) > 1 else None


def _nested_ids(blocks: list[Block], section: Section) -> Iterator[Candidate]:
    for block in regroup(blocks):
        label, rest = (None, block) if block.kind == "code" else split_label(block)
        kind = kind_of_label(label, section, [block]) if label and label.firm else None
        if kind in ("requirement", "success"):
            yield Candidate(kind, label, [rest], section, nested=True)
        yield from _nested_ids(block.children, section)
