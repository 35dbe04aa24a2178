"""Whether checks that were red at the lock pass because of the code, and not of their surroundings."""

from dataclasses import dataclass, field

from goldguard.core.project import Feature
from goldguard.core.terminal import counted
from goldguard.guard.lock.code_state import code_digest
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import Content
from goldguard.guard.lock.proof import BY_KNOCK_OUT
from goldguard.guard.repository.commits import head_commit
from goldguard.guard.suites.causes import is_from_a_stub

UNCHANGED = "the code is just as it was when this check was red"
PASSES_WITHOUT_CODE = "it passes with the feature's code knocked out"


@dataclass(frozen=True)
class Recheck:
    """What the repeated proof found. `unproven` says why a check is no evidence, by its name."""

    unproven: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def recheck_proof(feature: Feature, content: Content, ledger: Ledger) -> Recheck:
    """Repeat the proof of red where it is in doubt, for a lock whose checks all pass now."""
    red = {name: check for name, check in content.checks.items() if check["red"]}
    if any("code" in check for check in red.values()) and head_commit(feature.root):
        code = code_digest(feature, content.files)
        if unchanged := [name for name, check in red.items() if check.get("code") == code]:
            return Recheck(dict.fromkeys(unchanged, UNCHANGED))
    doubtful = [
        name
        for name, check in red.items()
        if check["criteria"]
        and not (check["proof"].startswith(BY_KNOCK_OUT) or is_from_a_stub(feature.project, check["proof"]))
    ]
    if not doubtful:
        return Recheck()
    from goldguard.guard.lock.knock_out import knock_out  # Slow to load, and most proofs are beyond doubt.

    trials = knock_out(feature, ledger, content, content.files, doubtful)
    unproven = {name: PASSES_WITHOUT_CODE for name in doubtful if trials[name].outcome == "passed"}
    if not (left := [name for name in doubtful if trials[name].outcome not in ("passed", "failed")]):
        return Recheck(unproven)
    why = trials[left[0]].message.rstrip(".")
    note = f"The proof of red was not repeated for {counted(len(left), 'check')}, such as {left[0]}: {why}."
    return Recheck(unproven, [f"{note} The one made at the lock stands."])
