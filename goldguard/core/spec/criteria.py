"""The criteria of a spec, each with an id that edits elsewhere leave alone."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from goldguard.core.spec.blocks import Document, wording
from goldguard.core.spec.candidates import Candidate, Kind, find_candidates
from goldguard.core.spec.document import read_document
from goldguard.core.spec.outline import outline

_STEMS = {"edge": "EDGE-", "requirement": "REQ-", "success": "SUCCESS-"}
_NORMATIVE = re.compile(r"\b(?:must|shall|should|doit|debe|deve|muss)\b|必[须須]|해야", re.I)


@dataclass(frozen=True)
class Criterion:
    id: str
    kind: Kind
    line: int
    end_line: int
    text: str


def read_criteria(path: Path) -> list[Criterion]:
    return find_criteria(read_document(path))


def find_criteria(document: Document) -> list[Criterion]:
    candidates = sorted(find_candidates(outline(document)), key=lambda candidate: candidate.blocks[0].line)
    candidates = _without_remarks(_without_mentions(candidates))
    return [
        Criterion(name, c.kind, c.blocks[0].line, c.blocks[-1].end_line, wording(c.blocks))
        for name, c in zip(_names(candidates), candidates, strict=True)
    ]


def _standing(candidate: Candidate) -> tuple[bool, bool, bool, bool]:
    """How surely a candidate defines its id. Of two with one id, a lesser one only mentions it."""
    assert candidate.label
    role = candidate.section.role
    return role == candidate.kind, role != "aside", candidate.label.firm, candidate.blocks[0].kind != "row"


def _without_mentions(candidates: list[Candidate]) -> list[Candidate]:
    best: dict[str, tuple[bool, bool, bool, bool]] = {}
    at_home = set()
    for candidate in candidates:
        if candidate.label:
            standing = _standing(candidate)
            best[candidate.label.id] = max(standing, best.get(candidate.label.id, standing))
            if candidate.section.role != "aside":
                at_home.add(candidate.kind)

    def defines(candidate: Candidate) -> bool:
        if not candidate.label or candidate.kind in ("scenario", "edge"):
            return True
        if candidate.section.role == "aside" and candidate.kind in at_home:
            return False
        return _standing(candidate) == best[candidate.label.id] and bool(wording(candidate.blocks))

    return list(filter(defines, candidates))


def _without_remarks(candidates: list[Candidate]) -> list[Candidate]:
    """Where requirements or success criteria have ids, an item without one counts only among them."""
    numbered = {c.kind for c in candidates if c.label} & {"requirement", "success"}
    return [
        c
        for c in candidates
        if c.label or c.kind not in numbered or (c.beside_ids and _NORMATIVE.search(wording(c.blocks)))
    ]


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
