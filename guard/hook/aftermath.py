"""What to tell the agent after a shell call."""

import os

from goldguard.core import layout
from goldguard.core.light.phase import MAIN
from goldguard.guard.hook import snapshot, watch
from goldguard.guard.hook.payload import Call


def report(call: Call, roots: list[str]) -> str:
    """Empty unless the call changed something that its role may not change."""
    key, reports = watch.key_of(call), []
    # The call may have left the agent's shell in another project than the one it began in.
    started_in = layout.find_root(os.path.realpath(os.environ.get("CLAUDE_PROJECT_DIR") or call.home))
    pending, seen = [*roots, started_in or ""], {""}
    while pending:
        root = pending.pop()
        before = None if root in seen else watch.finish(root, key)
        seen.add(root)
        if before is None:
            continue
        pending += before["roots"]
        if changes := snapshot.differences(root, before["files"]):
            reports.append(_explain(root, before, changes))
    return "\n".join(filter(None, reports))


def _explain(root: str, before: dict[str, object], changes: dict[str, str]) -> str:
    from goldguard.guard.hook import excuses, messages, zones

    project = zones.Zones(root)
    changes = excuses.unexcused(project, before, changes)
    restorable = before["role"] == MAIN and any(project.zone(name) != zones.SETTINGS for name in changes)
    return messages.changed(changes, restorable) if changes else ""
