"""Approval in a locked feature: an amendment that holds what was approved, and no other check."""

from collections.abc import Iterator

from goldguard.commands.person import is_run_by_person
from goldguard.core.errors import CheckFailed
from goldguard.core.files import write_atomic
from goldguard.core.interrupts import uninterrupted
from goldguard.core.project import Feature
from goldguard.core.terminal import clipped, say
from goldguard.core.values import canonical
from goldguard.core.yamlfile import parse_yaml
from goldguard.golden.authoring.pending import Offer, Pending
from goldguard.golden.model.goldens import is_vacant
from goldguard.golden.vectors.file import vector_ids
from goldguard.golden.vectors.schema import VECTORS_SCHEMA
from goldguard.guard.lock.amend import amend
from goldguard.guard.lock.amend_plan import Request
from goldguard.guard.lock.decisions import accept
from goldguard.guard.lock.ledger import Ledger, LockStatus
from goldguard.guard.lock.locked_versions import locked_text
from goldguard.guard.lock.model import SHORT, Lock
from goldguard.guard.repository.undo import content_of, undo_write


class _OneLock(Ledger):
    """A ledger with one lock in force, so that `amend` leaves the others' changes alone."""

    def __init__(self, ledger: Ledger, feature: Feature):
        super().__init__(ledger.project, ledger.oracle, [feature], ledger.commits)
        self._only = feature

    def in_force(self) -> list[LockStatus]:
        return [self.status(self._only)]


def amend_with(pending: Pending, chosen: list[Offer], ledger: Ledger, reason: str) -> None:
    feature = pending.workspace.feature
    edited = pending.text_with(chosen)
    refuse_other_changes(pending, chosen, _OneLock(ledger, feature))
    names = clipped(", ".join(" ".join(offer.vector["id"].split()) for offer in chosen), 300)
    saved = content_of(feature.vectors_file)
    try:
        write_atomic(feature.vectors_file, edited)
        request = Request(f"{reason}: {names}", commits=ledger.commits, must_be_read=True)
        [lock] = amend(request, _OneLock(ledger, feature)).values()
    except BaseException:
        with uninterrupted():
            undo_write(feature.vectors_file, saved, edited.encode(), feature.root)
        raise
    entry = lock.history[-1]
    # That it is unproved is news to the person, who is asked about it with the other amendments.
    if is_run_by_person() and not entry.get("needs_person"):
        accept({feature: [entry]}, "person", _OneLock(ledger, feature))
        say(f"Amended {feature.name} ({entry['link'][:SHORT]}), and accepted the amendment.")
    else:
        say(f"Amended {feature.name} ({entry['link'][:SHORT]}). `verify` fails until that is accepted.")


def refuse_other_changes(pending: Pending, offers: list[Offer], ledger: Ledger) -> None:
    feature = pending.workspace.feature
    status = ledger.status(feature)
    others = []
    for change in ledger.changes(status):
        if change.kind != "file" or status.lock is None:
            others.append(change.description)
        elif feature.root / change.path == feature.vectors_file:
            others += _other_edits(pending, {offer.vector["id"] for offer in offers}, status.lock)
        elif change.path in status.lock.content.files or not _came_with_drafts(pending, change.path):
            others.append(change.description)
    if others:
        raise CheckFailed(
            f"Nothing was approved in {feature.name}. It is locked, and the amendment would also take in:"
            + "".join(f"\n- {other}" for other in others)
            + "\nUndo that first, or record it with `goldguard amend --reason TEXT`."
        )


def _came_with_drafts(pending: Pending, added: str) -> bool:
    """What `scaffold` adds beside its drafts, and no locked vector uses: their fixtures, an empty golden."""
    feature, authored = pending.workspace.feature, pending.sources.authored
    path = feature.root / added
    if path.parent == feature.goldens:
        return path.stem in authored.targets and path.suffix == ".py" and is_vacant(path)
    users = [
        vector
        for vector in authored.vectors + authored.drafts
        if "fixture" in vector and path.is_relative_to(feature.fixtures / vector["fixture"])
    ]
    return bool(users) and all(vector in authored.drafts for vector in users)


def _other_edits(pending: Pending, approved: set[str], lock: Lock) -> Iterator[str]:
    """How `vectors.yaml` differs from the locked one, but for these vectors and for drafts."""
    feature = pending.workspace.feature
    name = feature.project.relative(feature.vectors_file)
    locked = locked_text(feature, name, lock.content)
    if locked is None:
        yield f"{name} was changed, and this clone does not have its locked version"
        return
    before = parse_yaml(locked, feature.vectors_file, VECTORS_SCHEMA).data
    now = pending.sources.authored.file.data
    for key in ("settings", "targets", "literals"):
        if canonical(before.get(key, {})) != canonical(now.get(key, {})):
            yield f"a change to `{key}:` in {name}"
    old, new = (
        {
            vector_id: canonical(entry)
            for vector_id, entry in zip(vector_ids(data), data.get("vectors", []), strict=True)
            if not entry.get("draft")
        }
        for data in (before, now)
    )
    for vector_id in old | new:
        if vector_id not in old and vector_id not in approved:
            yield f"the new vector {vector_id}, which is not approved"
        elif vector_id in old and old[vector_id] != new.get(vector_id):
            yield f"a change to the locked vector {vector_id}"
