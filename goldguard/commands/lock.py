"""`goldguard lock`."""

from goldguard.commands.features import feature_ledger
from goldguard.commands.person import require_person
from goldguard.core.artifacts import open_workspace
from goldguard.core.light.phase import close_phase
from goldguard.core.terminal import counted, note, print_json, say
from goldguard.guard.lock.create import commit_lock, prove
from goldguard.guard.lock.model import SHORT
from goldguard.guard.lock.proof import named_checks
from goldguard.guard.lock.refusal import Refused
from goldguard.guard.repository.commits import uncommitted
from goldguard.guard.repository.preconditions import require_no_operation
from goldguard.guard.repository.transaction import USUAL_COMMITS, CommitOptions


def run_lock(
    wanted: str, check_only: bool, again: bool, as_json: bool, commits: CommitOptions = USUAL_COMMITS
) -> None:
    if again:
        require_person("lock --again")
    feature, ledger = feature_ledger(wanted)
    if not check_only:
        require_no_operation(feature.root)
    with open_workspace(feature):
        try:
            draft = prove(feature, ledger, again)
        except Refused as refusal:
            if as_json:
                print_json({"verdict": "FAIL", "objections": refusal.objections})
            raise
        lock = None if check_only else commit_lock(draft, ledger, commits, again)
    content = draft.content
    if lock:
        close_phase(feature.root)
        needed = {feature.project.relative(feature.spec), *content.harness} & uncommitted(feature.root)
        for name in sorted(needed):
            problem = f"The lock depends on {name}, which is not committed."
            note(f"[!] {problem} Commit it, or CI will fail.", "yellow")
    if as_json:
        outcome = {"verdict": "PASS", "digest": lock and lock.digest}
        files = {"files": sorted(draft.files), "committed": sorted(commits.committed)}
        counts = {"tests": len(content.tests), "vectors": len(content.vectors), "waived": len(content.waived)}
        print_json({**outcome, **files, **counts})
        return
    for name, check in named_checks(content):
        if check["criteria"] and not check["red"]:
            say(f"{name}: {check['proof']}", "yellow")
    for name, reason in content.waived.items():
        say(f"{name} is waived: {reason}", "yellow")
    held = f"{counted(len(content.tests), 'test')}, {counted(len(content.vectors), 'vector')}"
    if lock:
        held += f", {counted(len(content.files), 'file')}"
        say(f"Locked {feature.name}: {held}. Digest {lock.digest[:SHORT]}.", "green")
        say("Write the code, then run `goldguard verify`.")
    else:
        say(f"{feature.name} is ready to lock: {held}. Nothing was written.", "green")
