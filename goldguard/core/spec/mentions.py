"""Of several places that open with one id, telling those that define it from those that refer to it."""

from dataclasses import replace

from goldguard.core.spec.blocks import wording
from goldguard.core.spec.candidates import Candidate
from goldguard.core.spec.ids import Label
from goldguard.core.spec.vocabulary import OBLIGES, fold

_Standing = tuple[bool, bool, bool, bool, bool]


def obliges(candidate: Candidate) -> bool:
    return bool(OBLIGES.search(fold(wording(candidate.blocks))))


def without_mentions(candidates: list[Candidate]) -> list[Candidate]:
    best: dict[str, _Standing] = {}
    for candidate in candidates:
        if label := candidate.label:
            standing = _standing(candidate, label)
            best[label.id] = max(standing, best.get(label.id, standing))
    kinds_at_home = {c.kind for c in candidates if c.label and c.section.role != "aside"}

    kept = []
    for candidate in candidates:
        label, section = candidate.label, candidate.section
        if not label or not label.kind:
            kept.append(candidate)
        elif not wording(candidate.blocks):
            continue
        elif _standing(candidate, label) == best[label.id]:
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


def _standing(candidate: Candidate, label: Label) -> _Standing:
    """How surely a place defines its id: in the right section, set off from its text, not in a summary."""
    section = candidate.section
    is_row = candidate.blocks[0].kind == "row"
    return section.role != "aside", section.role == label.kind, label.firm, not candidate.nested, not is_row


def _is_second_definition(candidate: Candidate, label: Label) -> bool:
    is_summary = candidate.section.role == "aside" or candidate.blocks[0].kind == "row"
    return label.firm and not is_summary and obliges(candidate)
