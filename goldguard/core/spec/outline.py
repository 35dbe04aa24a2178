"""The sections of a spec, and what each of them holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from goldguard.core.spec.blocks import Block, Document
from goldguard.core.spec.ids import split_label
from goldguard.core.spec.regrouping import regroup
from goldguard.core.spec.run_ons import separate
from goldguard.core.spec.titles import Rank, Title, title_of
from goldguard.core.spec.vocabulary import NOT_A_GROUP, SHUTS_OUT, Role, asks, fold


@dataclass(eq=False, slots=True)
class Section:
    """A title and what is under it.

    `role` and `story` come from the title or from above. `home` is the nearest role that is no aside.
    """

    title: Title
    role: Role | None = None
    home: Role | None = None
    story: str | None = None
    follows_list: bool = False
    blocks: list[Block] = field(default_factory=list)
    sections: list["Section"] = field(default_factory=list)

    def walk(self) -> Iterator["Section"]:
        yield self
        for section in self.sections:
            yield from section.walk()

    def body(self) -> list[Block]:
        """Everything under the title."""
        return self.blocks + [block for part in self.sections for block in (part.title.block, *part.body())]


def outline(document: Document) -> Section:
    root = Section(Title(Block("heading", 0, 0), 0))
    open_sections = [root]
    blocks = regroup(separate(document.blocks))
    name = _name_of_feature(blocks)
    stories = 0
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        before_list = following is not None and following.kind == "list"
        title = Title(block, 1) if block is name else title_of(block, before_list)
        if title is None:
            open_sections[-1].blocks.append(block)
            continue
        if _is_detail(title, open_sections, following):
            title.level = Rank.FIELD
        while open_sections[-1].title.level >= title.level:
            open_sections.pop()
        section = _subsection(open_sections[-1], title)
        if title.is_story:
            stories += 1
            section.story = title.story or str(stories)
        open_sections[-1].sections.append(section)
        open_sections.append(section)
    _find_unnamed_edge_cases(root)
    return root


def _name_of_feature(blocks: list[Block]) -> Block | None:
    """The top heading, whose words say nothing about what follows."""
    headings = [block for block in blocks if block.kind == "heading"]
    top = [heading for heading in headings if heading.level == 1]
    if top and (re.search("[:：]", top[0].text) or len(top) == 1 < len(headings)):
        return top[0]
    return None


def _is_detail(title: Title, open_sections: list[Section], following: Block | None) -> bool:
    """Whether a line such as `**Steps**:` belongs to the criterion that an earlier line opened."""
    if title.level not in (Rank.ROLE, Rank.GROUP) or title.opens_criterion or following is None:
        return False
    owners = [s.title for s in open_sections if s.title.level == Rank.GROUP and s.title.opens_criterion]
    if not owners or title.role not in (None, "scenario") or asks(title.block.text):
        return False
    if title.role == "scenario" and not (owners[0].label and owners[0].label.kind):
        return False
    if following.kind in ("list", "table"):
        label = split_label(following.children[0])[0]
        return not (label and label.kind)
    next_title = title_of(following, False)
    return not (next_title and next_title.opens_criterion)


def _subsection(parent: Section, title: Title) -> Section:
    if title.is_story and parent.role in ("requirement", "success", "edge") and not title.has_priority:
        # "User Story 1" over a group of requirements only says whose they are.
        title.is_story = False
    if title.is_story:
        role = title.role or "stories"
        return Section(title, role, role)
    if not _may_change_role(parent, title):
        title.role = None
    section = Section(title, title.role or parent.role, story=parent.story)
    before = parent.sections[-1] if parent.sections else None
    ends_in_list = any(block.kind == "list" for block in (before or parent).blocks[-1:])
    section.follows_list = ends_in_list or bool(before and before.follows_list)
    is_plain_label = title.level >= Rank.GROUP and not (title.role or title.opens_criterion)
    has_own_list = any(block.kind == "list" for block in parent.blocks[:3])
    if parent.role == "scenario" and is_plain_label and (title.level == Rank.FIELD or has_own_list):
        # After the scenarios, a line such as `**Deliverables**:` starts something else.
        section.role = "stories"
    if title.role == "scenario" and before and before.title.is_story and before.title.level == title.level:
        is_one_of_many = len(parent.sections) > 1 and parent.sections[-2].title.is_story
        section.story = section.story if is_one_of_many else before.story
    section.home = parent.home if section.role == "aside" else section.role
    return section


def _may_change_role(parent: Section, title: Title) -> bool:
    """Whether the title's role counts. In most sections, one like "Dependencies" only names a group."""
    if parent.role == "aside":
        # A `## Clarifications` put in mid-file takes in the `### Edge Cases` that was there before it.
        is_template_title = title.role != "requirement" or "functional" in fold(title.block.text)
        is_closed = SHUTS_OUT.search(fold(parent.title.block.text))
        return title.level < Rank.STORY and is_template_title and not is_closed
    if parent.role in ("edge", "success") and title.role == "aside":
        return bool(NOT_A_GROUP.search(fold(title.block.text)))
    if parent.role in ("edge", "success"):
        return title.role != "requirement" and (title.role != "scenario" or title.level < Rank.STORY)
    return True


def _find_unnamed_edge_cases(root: Section) -> None:
    """Take the section after the last story for the edge cases, as in the template, whatever its title."""
    sections = list(root.walk())
    if any(section.role == "edge" for section in sections):
        return
    for parent in sections:
        if len(parent.sections) < 2:
            continue
        before, last = parent.sections[-2].title, parent.sections[-1]
        if not before.is_story or before.level != last.title.level:
            continue
        if last.title.is_story or last.title.role or last.title.opens_criterion or last.title.has_priority:
            continue
        has_question = any(asks(item.text) for block in last.blocks for item in block.children)
        if has_question or "user story" not in fold(before.block.text):
            for section in last.walk():
                section.role = "edge"
