"""The criteria of a spec, each with an id that edits elsewhere leave alone."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from goldguard.core.spec.blocks import UNSPACED_SCRIPT, Block, Document, wording
from goldguard.core.spec.candidates import Candidate, find_candidates
from goldguard.core.spec.document import read_document
from goldguard.core.spec.groups import without_groups
from goldguard.core.spec.ids import Kind
from goldguard.core.spec.mentions import obliges, without_mentions
from goldguard.core.spec.outline import Section, outline
from goldguard.core.spec.struck import is_struck
from goldguard.core.spec.vocabulary import OBLIGES, fold, is_remark, word_pattern

_STEMS = {"edge": "EDGE-", "requirement": "REQ-", "success": "SUCCESS-"}
_IN_A_STORY = re.compile(r"US[1-9][\w.]*(?=/)")
_PRIORITY = re.compile(r"(?<![A-Za-z0-9])[Pp]([1-9]\d?)(?![A-Za-z0-9])")
_SENTENCE = re.compile(rf"\S+ \S+ \S|[{UNSPACED_SCRIPT}]{{6}}")
_ABSOLUTE = word_pattern("never, always, cannot, may not, jamais, nunca, niemals, 不得, 禁止")


@dataclass(frozen=True)
class Criterion:
    """One thing that the spec asks for, with its wording on one line.

    `story` is the user story that it belongs to, such as US2, or empty. One that is `struck` needs no check.
    """

    id: str
    kind: Kind
    line: int
    end_line: int
    text: str
    story: str = ""
    struck: bool = False
    priority: int = 0  # Of its story: 1 for P1, and 0 if it states none.


def read_criteria(path: Path) -> list[Criterion]:
    return find_criteria(read_document(path))


def find_criteria(document: Document) -> list[Criterion]:
    root = outline(document)
    listed, _ = _sorted_out(root, document)
    titles = {f"US{one.story}": wording([one.title.block]) for one in root.walk() if one.title.is_story}
    struck_stories = {story for story, title in titles.items() if is_struck(title)}
    priorities = {
        story: int(found[1]) for story, title in titles.items() if (found := _PRIORITY.search(title))
    }
    # Requirements that only follow the last story are not that story's.
    places = {(c.kind, c.section.story) for c in listed if c.section.story}
    by_story = {
        "scenario",
        *(kind for kind, count in Counter(kind for kind, _ in places).items() if count > 1),
    }
    criteria = []
    for name, c in zip(_names(listed), listed, strict=True):
        own, text = _IN_A_STORY.match(name), wording(c.blocks)
        story = f"US{c.section.story}" if c.section.story and c.kind in by_story else own[0] if own else ""
        struck = is_struck(text) or story in struck_stories
        lines = c.blocks[0].line, c.blocks[-1].end_line
        criteria.append(Criterion(name, c.kind, *lines, text, story, struck, priorities.get(story, 0)))
    return criteria


def stories_of(criteria: Iterable[Criterion]) -> dict[str, list[str]]:
    """The ids of each story's criteria."""
    stories: dict[str, list[str]] = {}
    for criterion in criteria:
        if criterion.story:
            stories.setdefault(criterion.story, []).append(criterion.id)
    return stories


def find_unlisted(document: Document) -> list[int]:
    """The lines that read like requirements, but are no criteria for lack of an id."""
    root = outline(document)
    listed, left_out = _sorted_out(root, document)
    lines = {item.blocks[0].line for item in left_out if _is_statement(item)}
    lines.update(block.line for block in _rules_in_prose(root))
    for criterion in listed:
        lines.difference_update(range(criterion.blocks[0].line, criterion.blocks[-1].end_line + 1))
    return sorted(lines)


def _sorted_out(root: Section, document: Document) -> tuple[list[Candidate], list[Candidate]]:
    """The criteria, and the rest: where its kind has ids, one without counts only in a list with them."""
    candidates = without_mentions(sorted(find_candidates(root), key=lambda c: c.blocks[0].line))
    candidates = without_groups(candidates, document.path.parent)
    numbered = {c.kind for c in candidates if c.label} & {"requirement", "success"}
    listed: list[Candidate] = []
    unlisted: list[Candidate] = []
    for c in candidates:
        counts = c.label or c.kind not in numbered or (c.beside_ids and obliges(c))
        (listed if counts else unlisted).append(c)
    return listed, unlisted


def _names(candidates: list[Candidate]) -> list[str]:
    has_stories = any(c.section.story for c in candidates if c.kind == "scenario")
    own_ids = Counter(c.label.id for c in candidates if c.label)
    positions: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    names = []
    for candidate in candidates:
        story = candidate.section.story or ("0" if has_stories else "1")
        if candidate.label:
            name = candidate.label.id
            if candidate.kind == "scenario" and own_ids[name] > 1 and has_stories:
                name = f"US{story}/{name}"
        else:
            stem = _STEMS.get(candidate.kind, f"US{story}/AC")
            positions[stem] += 1
            while f"{stem}{positions[stem]}" in own_ids:
                positions[stem] += 1
            name = f"{stem}{positions[stem]}"
        uses[name] += 1
        names.append(name if uses[name] == 1 else f"{name}~{uses[name]}")
    return names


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
