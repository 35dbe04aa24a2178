"""The sections of a spec, and what each of them holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from goldguard.core.spec.blocks import Block, Document, plain
from goldguard.core.spec.ids import REQUIREMENT_PREFIXES, SUCCESS_PREFIXES, Label, leading_label
from goldguard.core.spec.layout import FIELD, regroup
from goldguard.core.spec.steps import opening_step
from goldguard.core.spec.vocabulary import SCENARIO, STORY, Role, fold, role_of

# A line such as `**Acceptance Scenarios**:` is a heading below all real ones. One that names no role is lower still.
LABEL_LEVEL = 8

_NUMBERING = re.compile(r"[\W_]*(?:\d+(?:\.\d+)*[.)、]? )?[\W_]*")
_STORY = re.compile(
    rf"(?:p\d\W+)?(?:{STORY}|(?:us|hu)(?=[- ]?\d))[\s#-]*(?:n[o°.]+ ?|us-?)?(\d{{1,4}}(?:\.\d+|[a-z](?![a-z]))?)?"
)
_PRIORITY = re.compile(r"[(\[](?:[^():]{1,20}: ?)?p\d\b[^()]{0,30}[)\]]")
_SCENARIO_TITLE = re.compile(rf"(?:[a-z]+ )?{SCENARIO}\s*(?:#?\d|[a-z]\d?\b|[:—–-])")
_REMARK = re.compile(r"\([^()]*\)")


@dataclass(eq=False)
class Section:
    title: Block
    role: Role | None = None
    own_role: Role | None = None
    story: str | None = None
    is_story: bool = False
    is_scenario: bool = False
    beside_list: bool = False
    label: Label | None = None
    blocks: list[Block] = field(default_factory=list)
    sections: list["Section"] = field(default_factory=list)

    @property
    def level(self) -> int:
        return self.title.level

    def walk(self) -> Iterator["Section"]:
        yield self
        for section in self.sections:
            yield from section.walk()

    def body(self) -> list[Block]:
        """Everything under the title."""
        return [*self.blocks, *(b for section in self.sections for b in (section.title, *section.body()))]


def outline(document: Document) -> Section:
    root = Section(Block("heading", 0, 0))
    open_sections = [root]
    blocks = regroup(document.blocks)
    top_headings = [block for block in blocks if block.kind == "heading" and block.level == 1]
    stories = 0
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        section = _section(block, following)
        if section is None:
            open_sections[-1].blocks.append(block)
            continue
        if block in top_headings[:1] and (len(top_headings) == 1 or re.search("[:：]", block.text)):
            section = (
                Section(block) if any(b.kind == "heading" and b is not block for b in blocks) else section
            )
        while open_sections[-1].level >= section.level:
            open_sections.pop()
        parent = open_sections[-1]
        _inherit(section, parent)
        if section.is_story:
            stories += 1
            section.story = section.story or str(stories)
        before = parent.sections[-1] if parent.sections else parent
        section.beside_list = (before is not parent and before.beside_list) or any(
            b.kind == "list" for b in before.blocks[-1:]
        )
        parent.sections.append(section)
        open_sections.append(section)
    _find_unnamed_edge_cases(root)
    return root


def _section(block: Block, following: Block | None) -> Section | None:
    if block.kind == "heading":
        return _titled(block)
    if block.kind != "paragraph" or block.quoted or opening_step(block.text) in ("given", "when", "then"):
        return None
    label = leading_label(block.text)
    if label and label.firm and label.prefix != "US":
        return None
    field_name = FIELD.match(block.text)
    text = plain(block.text)
    is_alone = bool(field_name and field_name.end() == len(block.text.rstrip()))
    if not field_name and (
        len(text) > 60
        or not (text.endswith((":", "：")) or (len(text) < 25 and following and following.kind == "list"))
    ):
        return None
    section = _titled(replace(block, level=LABEL_LEVEL), field_name["name"] if field_name else text)
    if section.is_story and section.story:
        section.title.level -= 1
    elif section.own_role is None or section.own_role == "aside" or section.is_story:
        if not field_name:
            return None
        section.is_story = False
        section.title.level += 1 if is_alone or section.is_scenario else 2
        if section.own_role == "aside" and not is_alone:
            section.own_role = None
    return section


def _titled(title: Block, name: str | None = None) -> Section:
    text = fold(plain((name or title.text)[:300]))
    numbering = _NUMBERING.match(text)
    text = text[numbering.end() if numbering else 0 :].rstrip(": ")
    section = Section(title)
    story = _STORY.match(text)
    label = leading_label(title.text)
    known = label and label.prefix in REQUIREMENT_PREFIXES | SUCCESS_PREFIXES
    role = role_of(_REMARK.sub("", text).strip()) or role_of(text)
    if story and (story[1] or not role):
        section.is_story, section.story = True, re.sub(r"^0+(?=\d)", "", story[1] or "") or None
        if re.fullmatch(r"[^—–:-]* (?:acceptance \w+)", text):
            section.own_role = "scenario"
    elif label and (known or label.firm):
        section.label = label
    elif _SCENARIO_TITLE.match(text) and not _PRIORITY.search(text):
        section.is_scenario = True
    elif _PRIORITY.search(text) and name is None and (number := re.match(r"\D{2,30}(\d{1,4})\b(?!\))", text)):
        section.is_story, section.story = True, number[1]
    else:
        section.own_role = role
    return section


def _inherit(section: Section, parent: Section) -> None:
    if (
        section.is_story
        and parent.role in ("requirement", "success", "edge", "aside")
        and not _PRIORITY.search(fold(section.title.text))
    ):
        # "User Story 1" over a group of requirements only says whose they are.
        section.role = parent.role
        return
    if section.is_story:
        section.role = section.own_role or "stories"
        return
    section.story = parent.story
    is_weak = section.level >= LABEL_LEVEL or section.own_role == "requirement"
    if parent.role == "aside" or (
        is_weak and parent.role in ("success", "edge") and section.own_role in ("requirement", "scenario")
    ):
        section.own_role = None
    section.role = section.own_role or parent.role
    if parent.role == "scenario" and section.level > LABEL_LEVEL + 1 and not section.own_role:
        # A field such as `**Independent Test**: ...` ends the scenarios before it.
        section.role = "stories"


def _find_unnamed_edge_cases(root: Section) -> None:
    """In the template, edge cases are the section right after the last story, whatever its title."""
    sections = list(root.walk())
    if any(section.role == "edge" for section in sections):
        return
    for parent in sections:
        if len(parent.sections) < 2:
            continue
        before, last = parent.sections[-2:]
        is_plain = not (last.is_story or last.own_role or last.label or last.is_scenario)
        asks = any(re.search("[?？]", item.text) for block in last.blocks for item in block.children)
        if (
            before.is_story
            and before.level == last.level
            and is_plain
            and (asks or not last.title.text.isascii())
        ):
            for section in last.walk():
                section.role = "edge"
