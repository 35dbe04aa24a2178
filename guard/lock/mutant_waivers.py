"""Mutants that acceptance-tests.md calls equivalent. That file is locked, so only an amendment adds one."""

import json
from contextlib import suppress

from goldguard.core import markdown
from goldguard.core.artifacts import Workspace
from goldguard.core.project import Feature
from goldguard.guard.acceptance.document import read_acceptance
from goldguard.guard.acceptance.mentions import Mentions
from goldguard.guard.lock.model import Lock
from goldguard.guard.mutation.mutant import ID_PATTERN
from goldguard.guard.mutation.outcome import MutationResult
from goldguard.guard.mutation.outputs import MUTATION
from goldguard.guard.mutation.report import mutant_markdown
from goldguard.guard.repository.digests import has_digest

_INSTRUCTION = "Reject the amendment that waives one of these if any input could tell it from the code."


def read_waivers(feature: Feature, lock: Lock | None) -> tuple[dict[str, str], list[str]]:
    """The reasons by mutant id, and a note on each line that does not count."""
    document = feature.project.relative(feature.acceptance_file)
    reasons: dict[str, str] = {}
    notes = []
    for line, text in read_acceptance(feature.acceptance_file, Mentions([])).equivalent_mutants:
        ids, reason = ID_PATTERN.findall(text.lower()), ID_PATTERN.sub("", text).lstrip("`,:：|-–— ").strip()
        if ids and not reason:
            notes.append(f"{document}:{line}: {ids[0]} is not waived, because the line gives no reason.")
        elif not text.startswith("~~"):
            reasons |= dict.fromkeys(ids, reason)
    digest = lock.content.files.get(document) if lock else None
    if reasons and not (digest and has_digest(feature.acceptance_file, digest)):
        return {}, [f"{document} is not as it was locked, so its waivers wait for `goldguard amend`."]
    return reasons, notes


def waivers_to_judge(workspace: Workspace, lock: Lock) -> list[str]:
    """Sections for the review packet, while an amendment of acceptance-tests.md waits."""
    feature = workspace.feature
    document = feature.project.relative(feature.acceptance_file)
    is_waiting = any(document in entry.get("paths", []) for entry in lock.pending)
    reasons = read_waivers(feature, lock)[0] if is_waiting else {}
    known = {}
    # The amendment has made mutation.json stale, but an id still stands for the same change.
    with suppress(OSError, ValueError, LookupError):
        last: MutationResult = json.loads(workspace.path(MUTATION).read_bytes())
        known = {mutant["id"]: mutant for mutant in last["mutants"]}
    sections = ["### Mutants said to be equivalent", _INSTRUCTION] if reasons else []
    for name, reason in reasons.items():
        unknown = f"{name}, which the last `goldguard mutation` did not make. Reason: {reason}"
        mutant = known.get(name)
        sections += mutant_markdown(mutant | {"waiver": reason}) if mutant else [markdown.plain(unknown)]
    return sections
