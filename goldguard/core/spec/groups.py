"""Lines with an id that only group requirements, such as `**NFR-2: Security**` above NFR-2.1 and NFR-2.2."""

import re
from itertools import pairwise
from pathlib import Path

from goldguard.core import layout
from goldguard.core.light.lock_summary import read_summary
from goldguard.core.spec.blocks import END_STRONG, STRONG, plain
from goldguard.core.spec.candidates import Candidate
from goldguard.core.spec.ids import Label, split_label
from goldguard.core.spec.vocabulary import OBLIGES, fold

_SENTENCE = re.compile(r"[.。!]$|\b(?:can|cannot|may|will|never|is|are)\b|(?: \S+){7}")
_NUMBERED = re.compile(r"(.*\D)(\d+)")


def without_groups(candidates: list[Candidate], feature: Path) -> list[Candidate]:
    """The candidates without such lines. Releases differ, so in doubt the feature's files decide."""
    ids = {candidate.label.id for candidate in candidates if candidate.label}
    groups = set()
    for title, member in pairwise(candidates):
        if not (title.label and member.label and title.kind in ("requirement", "success")):
            continue
        if title.is_over_ids:
            locked = _locked_ids(feature)
            is_group = member.label.id in locked and title.label.id not in locked
        else:
            is_group = (
                _is_bare_title(title, title.label)
                and _leads(title, title.label, member, member.label, ids)
                and not _is_in_use(title.label.id, feature)
            )
        if is_group:
            groups.add(id(title))
    return [candidate for candidate in candidates if id(candidate) not in groups]


def _is_bare_title(candidate: Candidate, label: Label) -> bool:
    """Whether it is bold from end to end, no sentence, and has nothing under it but other ids."""
    first, *body = candidate.blocks
    text = first.text.rstrip(":： ")
    inner = [split_label(part)[0] for block in first.children for part in block.children or [block]]
    return (
        (first.kind == "heading" or (text.endswith(END_STRONG) and STRONG not in text[1:]))
        and not (body or OBLIGES.search(fold(plain(text))) or _SENTENCE.search(fold(plain(text))))
        and all(part and part.prefix == label.prefix for part in inner)
    )


def _leads(title: Candidate, label: Label, member: Candidate, next_label: Label, ids: set[str]) -> bool:
    """Whether the next id belongs under this one: it is indented, extends it, or follows a round number."""
    if title.blocks[0].children or re.match(rf"{re.escape(label.id)}[.-]\d", next_label.id):
        return True
    if not (numbered := _NUMBERED.fullmatch(label.id)) or int(numbered[2]) % 10:
        return False
    before, after = (f"{numbered[1]}{int(numbered[2]) + step:0{len(numbered[2])}}" for step in (-1, 1))
    return next_label.id == after and before not in ids and not _is_bare_title(member, next_label)


def _is_in_use(name: str, feature: Path) -> bool:
    if locked := _locked_ids(feature):
        return name in locked
    files = [feature / layout.VECTORS, feature / layout.ACCEPTANCE]
    mention = re.compile(rb"(?<![\w-])%s(?![.-]?\w)" % re.escape(name.encode()), re.IGNORECASE)
    return any(file.is_file() and mention.search(file.read_bytes()) for file in files)


def _locked_ids(feature: Path) -> set[str]:
    lock = read_summary(str(feature / layout.LOCK))
    return set(lock.criteria) if lock else set()
