"""The places in an outline that may each be one criterion."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from goldguard.core.spec.blocks import STRONG, Block, plain
from goldguard.core.spec.ids import REQUIREMENT_PREFIXES, SUCCESS_PREFIXES, Label, split_label
from goldguard.core.spec.layout import FIELD, regroup
from goldguard.core.spec.outline import LABEL_LEVEL, Section
from goldguard.core.spec.steps import (
    gherkin_scenarios,
    has_steps,
    has_then,
    looks_like_steps,
    opening_step,
    whole_text,
)
from goldguard.core.spec.vocabulary import fold, role_of

Kind = Literal["scenario", "requirement", "success", "edge"]

_PREFIX_KINDS: dict[str, Kind] = {
    **dict.fromkeys(REQUIREMENT_PREFIXES, "requirement"),
    **dict.fromkeys(SUCCESS_PREFIXES, "success"),
}
_NOTHING = re.compile(
    r"\W*(?:none|n/?a|tbd|todo|not applicable|none identified|aucun|ninguno|nenhum|nessuno|keine|无|無|なし|없음)?\W*"
)
_NOTE = re.compile(r"\W*(?:note|nota|hinweis|注|참고)\W*:")
_ANSWER = re.compile(
    r"\W*(?:a|answer|r|expected|expected behaviou?r|behaviou?r|handling|resolution|response)\s*:|\s*(?:→|->|=>)"
)
_NUMBERED_CASE = re.compile(r"\W*(?:edge case|case|ec)[ #-]*\d")


@dataclass(frozen=True, slots=True)
class Candidate:
    kind: Kind
    label: Label | None
    blocks: list[Block]
    section: Section
    beside_ids: bool = False


def find_candidates(section: Section) -> Iterator[Candidate]:
    if whole := _whole_section(section):
        yield whole
        yield from _inside(section, whole.kind)
        return
    if section.level >= LABEL_LEVEL and _title_is_content(section):
        yield from _from_blocks([section.title, *section.blocks], section)
    else:
        yield from _from_blocks(section.blocks, section)
    for child in section.sections:
        yield from find_candidates(child)


def _title_is_content(section: Section) -> bool:
    if section.is_story or section.own_role:
        return has_steps(section.title.text) and section.own_role == "scenario"
    return has_steps(section.title.text)


def _inside(section: Section, kind: Kind) -> Iterator[Candidate]:
    """Criteria within a section that is itself one: other ids, and a requirement's own scenarios."""
    if kind in ("scenario", "edge"):
        return
    for part in [
        *_from_blocks(section.blocks, section),
        *(c for s in section.sections for c in find_candidates(s)),
    ]:
        if part.label or (part.kind == "scenario" and has_steps("\n".join(map(whole_text, part.blocks)))):
            yield part


def _whole_section(section: Section) -> Candidate | None:
    """The section as one criterion, if its title is an id, a scenario's name or an edge case."""
    kind: Kind | None = None
    if section.label:
        kind = _kind_of_label(section.label, section, section.title)
    elif section.role == "edge":
        kind = "edge" if _is_one_edge_case(section) else None
    elif section.is_scenario and section.role != "aside":
        kind = "scenario" if _is_one_scenario(section) else None
    if kind is None:
        return None
    title = replace(section.title, text=section.label.rest) if section.label else section.title
    return Candidate(kind, section.label, [title, *section.body()], section)


def _is_one_scenario(section: Section) -> bool:
    parts = list(_from_blocks(section.body(), section))
    texts = ["\n".join(map(whole_text, part.blocks)) for part in parts]
    if sum(map(has_steps, texts)) > 1 or any(
        s.own_role == "scenario" and s is not section for s in section.walk()
    ):
        return False
    return section.role in ("scenario", "stories") or any(map(has_steps, texts))


def _is_one_edge_case(section: Section) -> bool:
    title = fold(plain(section.title.text))
    if _NUMBERED_CASE.match(title) or section.is_scenario:
        return True
    if section.own_role or _NOTE.match(title):
        return False
    if "?" in title:
        return True
    has_items = any(block.kind in ("list", "table") for block in section.body())
    if section.level > LABEL_LEVEL + 1:
        return not has_items and not section.beside_list
    return (
        not has_items
        and bool(section.body())
        and not any(s.level <= LABEL_LEVEL + 1 for s in section.sections)
    )


def _kind_of_label(label: Label, section: Section, block: Block) -> Kind | None:
    known = _PREFIX_KINDS.get(label.prefix)
    role = section.role
    if role == "edge":
        return (
            known
            if known == "requirement" and label.firm and label.rest and block.kind == "heading"
            else "edge"
        )
    if role in ("scenario", "stories") and has_steps(whole_text(block)):
        return "scenario"
    if known and (label.firm or role == known or block.kind == "heading"):
        return known
    if not label.firm or role == "aside":
        return None
    if label.prefix in ("EC", "EDGE"):
        return "edge"
    if role == "scenario" or (label.prefix in ("AC", "AS") and role == "stories"):
        return "scenario"
    if role in ("requirement", "success") and label.prefix != "US":
        return role
    return "scenario" if label.prefix == "AC" else None


def _from_blocks(blocks: list[Block], section: Section) -> Iterator[Candidate]:
    has_items = any(block.kind in ("list", "table") for block in blocks)
    current: Candidate | None = None
    for block in blocks:
        if block.kind == "paragraph" and (opened := _from_paragraph(block, section, current, has_items)):
            current = opened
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


def _from_paragraph(
    block: Block, section: Section, current: Candidate | None, has_items: bool
) -> Candidate | None:
    label, rest = split_label(block)
    if label and label.firm and (kind := _kind_of_label(label, section, block)):
        return Candidate(kind, label, [rest], section)
    if block.quoted or section.role == "aside":
        return None
    text = fold(plain(block.text))
    if section.role == "edge":
        if _NOTE.match(text) or _NOTHING.fullmatch(text) or _ANSWER.match(text):
            return None
        answers = current is not None and "?" in fold(current.blocks[0].text)
        is_case = (
            "?" in text
            or has_steps(block.text)
            or not (has_items or answers or section.sections or text.endswith(":"))
        )
        return Candidate("edge", None, [block], section) if is_case else None
    opens = opening_step(block.text) == "given" and (
        section.role == "scenario" or block.text.startswith(STRONG)
    )
    if (opens or has_steps(block.text)) and section.role in ("scenario", "stories", None):
        return Candidate("scenario", None, [block], section)
    return None


def _continues(current: Candidate, block: Block) -> bool:
    """Whether a block adds to the criterion that a paragraph before it opened."""
    if block.kind == "paragraph":
        return current.kind != "scenario" or bool(opening_step(block.text)) or current.label is not None
    if block.kind == "code":
        return not gherkin_scenarios(block) or current.label is not None
    if block.kind == "heading":
        return False
    return (
        current.kind != "scenario"
        or current.label is not None
        or not has_steps(whole_text(block.children[0]))
    )


def _from_items(container: Block, section: Section) -> Iterator[Candidate]:
    labelled = [(item, *split_label(item)) for item in container.children]
    beside_ids = any(label and label.firm for _, label, _ in labelled)
    header = " ".join(f"{STRONG}{plain(cell)}\x03" for cell in container.cells)
    previous: Candidate | None = None
    for item, label, rest in labelled:
        if label and (kind := _kind_of_label(label, section, item)):
            is_own = kind in ("requirement", "success") or (
                label.firm and label.prefix not in REQUIREMENT_PREFIXES
            )
            yield Candidate(kind, label if is_own else None, [rest if is_own else item], section)
            yield from _nested_ids(item.children, section)
        elif inner := _group(item, section):
            yield from _from_blocks(regroup(item.children), inner)
        elif previous and section.role == "edge" and _ANSWER.match(fold(plain(item.text[:60]))):
            previous.blocks.append(item)
        elif kind := _kind_of_item(item, section, container.ordered, header):
            numbered = item.cells and re.fullmatch(r"\d+\.?", plain(item.cells[0]))
            previous = Candidate(
                kind, None, [replace(item, cells=item.cells[1:]) if numbered else item], section, beside_ids
            )
            yield previous
            yield from _nested_ids(item.children, section)
        else:
            yield from _from_blocks(regroup(item.children), section)


def _group(item: Block, section: Section) -> Section | None:
    """The context for an item's children, if the item is only their title."""
    children = [
        child for block in item.children if block.kind in ("list", "table") for child in block.children
    ]
    if not children or has_steps(item.text) or opening_step(item.text) == "given" or section.role == "aside":
        return None
    title = fold(plain(item.text))
    if (
        len(title) < 40
        and (role := role_of(title.rstrip(": "))) in ("scenario", "edge")
        and section.role in ("stories", "scenario", None)
    ):
        return replace(section, role=role)
    if section.role == "edge":
        is_title = FIELD.fullmatch(item.text) and "?" not in title
        return (
            section
            if is_title and len(children) > 1 and all(re.search("[?？]", c.text) for c in children)
            else None
        )
    if (
        any(split_label(child)[0] for child in children)
        or sum(has_steps(whole_text(child)) for child in children) > 1
    ):
        return section
    return None


def _kind_of_item(item: Block, section: Section, ordered: bool, header: str) -> Kind | None:
    text = whole_text(item)
    if (
        section.role == "aside"
        or _NOTHING.fullmatch(fold(plain(text[:40])))
        or _NOTE.match(fold(plain(text[:40])))
    ):
        return None
    if section.role in ("edge", "scenario"):
        return section.role
    if section.role in ("requirement", "success"):
        return section.role
    if has_steps(text) or (header and has_steps(header) and has_then(header)):
        return "scenario"
    if section.role == "stories" and ordered and (looks_like_steps(text) or opening_step(text) == "given"):
        return "scenario"
    return None


def _nested_ids(blocks: list[Block], section: Section) -> Iterator[Candidate]:
    for block in regroup(blocks):
        label, rest = split_label(block) if block.kind in ("item", "row", "paragraph") else (None, block)
        is_known = label and (label.prefix in _PREFIX_KINDS or section.role in ("requirement", "success"))
        if (
            label
            and label.firm
            and is_known
            and (kind := _kind_of_label(label, section, block)) in ("requirement", "success")
        ):
            yield Candidate(kind, label, [rest], section)
        yield from _nested_ids(block.children, section)
