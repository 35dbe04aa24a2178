"""What a heading, or a line that acts as one, says about the text under it."""

import re
from dataclasses import dataclass
from enum import IntEnum

from goldguard.core.spec.blocks import Block, plain
from goldguard.core.spec.ids import Label, leading_label
from goldguard.core.spec.regrouping import FIELD
from goldguard.core.spec.steps import has_steps, opening_step
from goldguard.core.spec.vocabulary import ANSWER, SCENARIO, STORY, Role, asks, fold, role_of

_NUMBERING = re.compile(r"^[\W_]*(?:\d+(?:\.\d+)*[.)、]? )?[\W_]*")
_STORY = re.compile(
    rf"(?:p\d\W+)?(?:{STORY}|(?:us|hu)(?=[- ]?\d))[\s#-]*(?:n[o°.]+ ?|us-?)?"
    r"(?:0*(\d{1,4}(?:\.\d+|[a-z](?![a-z]))?))?"
)
_PRIORITY = re.compile(r"[(\[](?:[^():]{1,20}: ?)?p\d\b[^()]{0,30}[)\]]")
_NUMBERED = re.compile(r"\D{2,30}(?<!p)(\d{1,4})(?![\d)])")
_SCENARIO_TITLE = re.compile(rf"(?:[a-z]+ |[验驗]收)?{SCENARIO}\s*(?:#?\d|[a-z]\d?\b|[:—–-])")
_EDGE_TITLE = re.compile(r"(?:edge(?: case)?|case|ec?)[ #-]*\d")
_REMARK = re.compile(r"\([^()]*\)")


class Rank(IntEnum):
    """The levels of lines that act as headings, below Markdown's six."""

    STORY = 7  # **User Story 2**
    ROLE = 8  # **Acceptance Scenarios**:
    GROUP = 9  # **Selection**, or a line that opens one criterion
    FIELD = 10  # **Why this priority**: some text


@dataclass(slots=True)
class Title:
    """A heading, or a line that acts as one. `names_case` is true for one like "Scenario 2"."""

    block: Block
    level: int
    role: Role | None = None
    is_story: bool = False
    story: str | None = None
    has_priority: bool = False
    label: Label | None = None
    names_case: bool = False

    @property
    def opens_criterion(self) -> bool:
        return bool(self.label or self.names_case)


def title_of(block: Block, before_list: bool) -> Title | None:
    if block.kind == "heading":
        return _read(block, block.text, block.level)
    if block.kind != "paragraph":
        return None
    label = leading_label(block.text)
    if label and label.firm and label.prefix != "US":
        return Title(block, Rank.GROUP, label=label)
    if block.quoted or _is_step(block.text):
        return None
    if field := FIELD.match(block.text):
        return _from_field(block, field["name"], is_alone=field.end() == len(block.text.rstrip()))
    text = plain(block.text[:100])
    if len(text) <= 60 and (text.endswith((":", "：")) or (before_list and len(text) < 25)):
        title = _read(block, text, Rank.ROLE)
        return title if title.role else None
    return None


def _is_step(text: str) -> bool:
    """Whether the line starts with a step's keyword, and not with a title that happens to begin like one."""
    field = FIELD.match(text)
    return bool(opening_step(text)) and not (field and len(field["name"]) > 16)


def _from_field(block: Block, name: str, is_alone: bool) -> Title:
    title = _read(block, name, Rank.ROLE)
    if title.story:
        title.level = Rank.STORY
        return title
    title.is_story = False
    # `**Requirements**: FR-001, FR-002` and `**Notes**: ...` are fields, and open no section.
    if not is_alone and title.role != "edge" and not (title.role == "scenario" and has_steps(block.text)):
        is_cut_off = title.role == "scenario" or block.text[len(name) :].lstrip("\x02\x03:： ")[:1] == "("
        title.role = title.role if is_cut_off else None
    if not title.role:
        is_question = asks(block.text) and not ANSWER.match(fold(name) + ":")
        title.level = Rank.GROUP if is_alone or is_question or title.opens_criterion else Rank.FIELD
    return title


def _read(block: Block, name: str, level: int) -> Title:
    text = _NUMBERING.sub("", fold(plain(name[:300]))).rstrip(": ")
    title = Title(block, level, has_priority=bool(_PRIORITY.search(text)))
    story = _STORY.match(text)
    label = leading_label(block.text)
    role = role_of(_REMARK.sub("", text).strip()) or role_of(text)
    if story and (story[1] or not role):
        title.is_story, title.story = True, story[1]
        title.role = "scenario" if re.fullmatch(r"[^—–:]* acceptance \w+", text) else None
    elif label and (label.kind or label.firm) and (label.kind or not title.has_priority):
        title.label = label
    elif title.has_priority and block.kind == "heading" and (number := _NUMBERED.match(text)):
        # Whatever the language, "<words> 2 ... (<word>: P1)" is the template's title for a story.
        title.is_story, title.story = True, number[1]
    elif _SCENARIO_TITLE.match(text) or _EDGE_TITLE.match(text):
        title.names_case = True
    elif "?" not in text:
        title.role = role
    return title
