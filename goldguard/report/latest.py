"""The choice of the stored results that a report is made from."""

import dataclasses
import json
from contextlib import suppress

from goldguard import __version__
from goldguard.core.artifacts import Workspace
from goldguard.golden.model.outputs import DRIFT
from goldguard.report.model import Report, drift_report, verdict_report
from goldguard.verdict.outputs import VERDICT, Verdict


def current_report(workspace: Workspace) -> Report | None:
    """Report the `verify` of today's code, unless only a later `drift` fails. Otherwise report `drift`."""
    verdict, drift = _verdict_on_this_code(workspace), workspace.read_if_fresh(DRIFT)
    is_contradicted = verdict and verdict["verdict"] == "PASS" and not (drift and drift["verdict"] == "PASS")
    if verdict and (not is_contradicted or workspace.read_if_fresh(VERDICT)):
        return verdict_report(verdict, drift)
    return drift_report(drift) if drift else None


def latest_report(workspace: Workspace) -> Report:
    """Return the current report, or raise the error of the newest results: they are missing or stale."""
    if report := current_report(workspace):
        return report
    drift = dataclasses.replace(DRIFT, stage="drift")
    present = [artifact for artifact in (VERDICT, drift) if workspace.path(artifact).exists()]
    latest = max(present, key=lambda artifact: workspace.path(artifact).stat().st_mtime_ns, default=VERDICT)
    return drift_report(workspace.read(drift)) if latest == drift else verdict_report(workspace.read(VERDICT))


def _verdict_on_this_code(workspace: Workspace) -> Verdict | None:
    """Read `verdict.json` if it is fresh but for `drift.json`, which every `drift` writes anew."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(workspace.path(VERDICT).read_bytes())
        verdict: Verdict = stored
        inputs = workspace.hashes(*(workspace.feature.root / name for name in stored["inputs"]))
        is_same = inputs == stored["inputs"] | workspace.hashes(DRIFT)
        if is_same and (stored["goldguard"], verdict["listing"]) == (__version__, workspace.listing()):
            return verdict
    return None
