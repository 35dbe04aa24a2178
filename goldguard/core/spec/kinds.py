"""Whether a section, an id or an item is a criterion, and of which kind."""

import re

from goldguard.core.spec.blocks import END_STRONG, STRONG, Block, plain, walk, whole_text
from goldguard.core.spec.ids import Kind, Label, split_label
from goldguard.core.spec.outline import Section
from goldguard.core.spec.steps import gherkin_scenarios, has_steps, looks_like_steps, opening_step
from goldguard.core.spec.titles import Rank
from goldguard.core.spec.vocabulary import ANSWER, OBLIGES, SHUTS_OUT, asks, fold, is_remark, opening


def kind_of_section(section: Section) -> Kind | None:
    """The kind of a section that is one criterion as a whole."""
    title = section.title
    if title.label:
        is_group = _only_groups_ids(title.label, section)
        return None if is_group else kind_of_label(title.label, section, [title.block, *section.body()])
    if section.role == "edge":
        return "edge" if _is_one_edge_case(section) else None
    if title.names_case and section.role != "aside" and _is_one_scenario(section):
        return "scenario"
    return None


def kind_of_title(label: Label, section: Section) -> Kind | None:
    """The kind of a title that has only other ids under it, and yet is a rule: "FR-1: Names MUST differ"."""
    text = fold(plain(label.rest))
    if not OBLIGES.search(text) or text.endswith((":", "：")) or not _only_groups_ids(label, section):
        return None
    kind = kind_of_label(label, section, [section.title.block])
    return kind if kind in ("requirement", "success") else None


def _only_groups_ids(label: Label, section: Section) -> bool:
    """Whether a title such as "NFR-2: Security" has nothing of its own above NFR-2.1 and NFR-2.2."""
    title = section.title.block
    if title.kind != "heading" and not title.text.rstrip(":： ").endswith(END_STRONG):
        return False
    parts = [item for block in section.blocks for item in block.children or [block]]
    labels = [split_label(part)[0] for part in parts] + [part.title.label for part in section.sections]
    return bool(labels) and all(inner and inner.prefix == label.prefix for inner in labels)


def _is_one_scenario(section: Section) -> bool:
    if any(part.title.role == "scenario" for part in section.walk()):
        return False
    count = 0
    for block in [section.title.block, *section.body()]:
        if block.kind == "code":
            count += len(gherkin_scenarios(block))
        else:
            count += sum(has_steps(whole_text(part)) for part in block.children or [block])
    starts = any(opening_step(block.text) == "given" for block in walk(section.body()))
    return count == 1 or (count == 0 and (starts or section.role in ("scenario", "stories")))


def _is_one_edge_case(section: Section) -> bool:
    title = section.title
    if title.role or is_remark(title.block.text):
        return False
    if title.names_case or asks(title.block.text):
        return True
    body = section.body()
    parts = [part for block in body for part in block.children or [block]]
    answers = sum(bool(ANSWER.match(opening(part.text))) for part in parts)
    if answers == 1 and not any(asks(part.text) for part in parts[1:]):
        return True
    if any(block.kind in ("list", "table") for block in body):
        return False
    if title.level == Rank.FIELD:
        return not section.follows_list
    is_group = len(section.sections) > 1 or sum(asks(block.text) for block in body) > 1
    return not is_group and (bool(body) or "\n" in title.block.text)


def kind_of_label(label: Label, section: Section, blocks: list[Block]) -> Kind | None:
    role = section.role
    if label.kind == "success" and role in ("scenario", "stories") and has_steps(whole_text(*blocks)):
        return "scenario"
    if label.kind and (label.firm or role == label.kind or blocks[0].kind == "heading"):
        return label.kind
    if not label.firm or role == "aside" or label.kind:
        return None
    if role == "edge" or label.prefix in ("EC", "EDGE"):
        return "edge"
    if label.prefix == "US" and not re.search("A[CS]", label.id):
        return None
    if role in ("requirement", "success") and label.prefix != "AC":
        return role
    is_scenario = role == "scenario" or label.prefix == "AC" or (label.prefix == "AS" and role == "stories")
    return "scenario" if is_scenario or has_steps(whole_text(*blocks)) else None


def kind_of_item(item: Block, container: Block, section: Section) -> Kind | None:
    """The kind of a list item or table row that has no id."""
    text = whole_text(item)
    if is_remark(text):
        return None
    if section.role == "aside":
        # Among scenarios, a title such as "Dependencies" names a group of them.
        is_group = section.home == "scenario" and not SHUTS_OUT.search(opening(section.title.block.text))
        return "scenario" if (section.story or is_group) and has_steps(text) else None
    if section.role in ("edge", "scenario"):
        return section.role
    if has_steps(text) or has_steps(" ".join(STRONG + opening(c) + END_STRONG for c in container.cells[:9])):
        return "scenario"
    if section.role in ("requirement", "success"):
        return section.role
    is_numbered_step = container.ordered and (looks_like_steps(text) or opening_step(text) == "given")
    return "scenario" if section.role == "stories" and is_numbered_step else None
