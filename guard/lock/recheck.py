"""Whether checks that were red at the lock pass because of the code, and not of their surroundings."""

from dataclasses import dataclass, field
from functools import cache

from goldguard.core.project import Feature
from goldguard.core.terminal import counted
from goldguard.guard.lock.code_state import code_digest, differs_from
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import Lock
from goldguard.guard.lock.proof import code_when_red, named_checks
from goldguard.guard.lock.skeleton import locked_trials_on_skeleton, skeleton_commit
from goldguard.guard.repository.commits import head_commit
from goldguard.guard.suites.causes import is_from_a_stub

UNCHANGED = "the code is just as it was when this check was red"
PASSES_ON_SKELETON = "it passes on the skeleton too, without the feature's code"
NO_SKELETON = "the skeleton's commit is not in this history"


@dataclass(frozen=True)
class Recheck:
    """What the repeated proof found. `unproven` says why a check is no evidence, by its name."""

    unproven: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def recheck_proof(feature: Feature, lock: Lock, ledger: Ledger) -> Recheck:
    """Repeat the proof of red where it is in doubt, for a lock whose checks all pass now."""
    content = lock.content
    red = {name: check for name, check in named_checks(content) if check["red"]}
    in_git = bool(red) and head_commit(feature.root) is not None
    skeleton = cache(lambda: skeleton_commit(feature, lock, ledger) if in_git else None)
    if in_git and (then := code_when_red(content)):
        is_unchanged = then == code_digest(feature, content.files)
    else:
        commit = skeleton()
        is_unchanged = commit is not None and not differs_from(commit, feature, content.files)
    if is_unchanged:
        return Recheck(dict.fromkeys(red, UNCHANGED))
    doubtful = [
        name
        for name, check in red.items()
        if check["criteria"] and not is_from_a_stub(feature.project, check["proof"])
    ]
    if not doubtful:
        return Recheck()
    commit = skeleton()
    trials = locked_trials_on_skeleton(feature, lock, commit, ledger, doubtful) if commit else {}
    outcomes = {name: trials[name].outcome if name in trials else "absent" for name in doubtful}
    unproven = {name: PASSES_ON_SKELETON for name, outcome in outcomes.items() if outcome == "passed"}
    left = [name for name, outcome in outcomes.items() if outcome not in ("passed", "failed")]
    if not left:
        return Recheck(unproven)
    why = f"{left[0]} cannot run on the skeleton" if commit else NO_SKELETON
    note = f"The proof of red was not repeated for {counted(len(left), 'check')}, because {why}."
    return Recheck(unproven, [f"{note} The one made at the lock stands."])
