"""Telling the places that define an id from those that open with it and only refer to it."""

from dataclasses import replace

from goldguard.core.spec.blocks import wording
from goldguard.core.spec.candidates import Candidate
from goldguard.core.spec.ids import Label
from goldguard.core.spec.vocabulary import OBLIGES, fold

_Certainty = tuple[bool, bool, bool, bool, bool]


def obliges(candidate: Candidate) -> bool:
    return bool(OBLIGES.search(fold(wording(candidate.blocks))))


def without_mentions(candidates: list[Candidate]) -> list[Candidate]:
    best: dict[str, _Certainty] = {}
    for candidate in candidates:
        if label := candidate.label:
            certainty = _certainty(candidate, label)
            best[label.id] = max(certainty, best.get(label.id, certainty))
    kinds_at_home = {c.kind for c in candidates if c.label and c.section.role != "aside"}

    kept = []
    for candidate in candidates:
        label, section = candidate.label, candidate.section
        if not label or not label.kind:
            kept.append(candidate)
        elif not wording(candidate.blocks):
            continue
        elif _certainty(candidate, label) == best[label.id]:
            is_foreign = section.role == "aside" and section.home is None and candidate.kind in kinds_at_home
            if not is_foreign or obliges(candidate):
                kept.append(candidate)
        elif section.role in ("scenario", "edge") and not candidate.nested:
            # A scenario or an edge case that is tagged with the requirement it illustrates.
            kept.append(replace(candidate, kind=section.role, label=None))
        elif candidate.kind == "scenario":
            kept.append(replace(candidate, label=None))
        elif _is_second_definition(candidate, label):
            kept.append(candidate)
    return kept


def _certainty(candidate: Candidate, label: Label) -> _Certainty:
    """How surely a place defines its id: in the right section, set off from its text, not in a summary."""
    section = candidate.section
    is_row = candidate.blocks[0].kind == "row"
    return section.role != "aside", section.role == label.kind, label.firm, not candidate.nested, not is_row


def _is_second_definition(candidate: Candidate, label: Label) -> bool:
    is_summary = candidate.section.role == "aside" or candidate.blocks[0].kind == "row"
    return label.firm and not is_summary and obliges(candidate)
