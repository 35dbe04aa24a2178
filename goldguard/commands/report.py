"""`goldguard report`."""

import sys
from pathlib import Path

from goldguard.commands.features import feature_ledger, project_ledger
from goldguard.commands.results import refuse_all_with_selection
from goldguard.core.artifacts import Workspace, open_workspace, remember_output
from goldguard.core.errors import InputError
from goldguard.core.files import write_atomic
from goldguard.core.project import find_project
from goldguard.core.terminal import note
from goldguard.report.comment import comment_markdown
from goldguard.report.junit import junit_xml
from goldguard.report.latest import current_report, latest_report
from goldguard.report.model import UNVERIFIED, severity
from goldguard.report.page import html_page
from goldguard.scope import features_to_verify
from goldguard.verdict.outputs import LEFT_OUT, LeftOut


def run_report(wanted: str, every: bool, html: str, junit: str, markdown: str) -> None:
    if not (html or junit or markdown):
        raise InputError("No report was asked for.", "Add --html FILE, --junit FILE or --markdown FILE.")
    refuse_all_with_selection(every, wanted)
    features = features_to_verify(project_ledger()) if every else [feature_ledger(wanted)[0]]
    reports, left_out, verdicts = [], [], set()
    for feature in features:
        with open_workspace(feature) as workspace:
            if every and (why := _left_out(workspace)):
                left_out.append(f"{feature.name}: {why['reason']}")
                verdicts.add("PASS" if why.get("by_verify") else UNVERIFIED)
            else:
                reports.append(latest_report(workspace))
                verdicts.add(reports[-1].verdict)
    verdict = min(verdicts, key=severity, default="FAIL")
    if html:
        _write(html, html_page(reports, verdict, left_out))
    if junit:
        _write(junit, junit_xml(reports))
    if markdown:
        _write(markdown, comment_markdown(reports, verdict, left_out))


def _write(name: str, text: str) -> None:
    if name == "-":
        sys.stdout.buffer.write(text.encode())
        return
    write_atomic(Path(name), text)
    remember_output(find_project().root, Path(name))
    note(f"Wrote {name}", "dim")


def _left_out(workspace: Workspace) -> LeftOut | None:
    """Return why the feature was not run, unless it has results that say more."""
    why = workspace.read_if_fresh(LEFT_OUT)
    report = current_report(workspace) if why else None
    is_excused = why and why.get("by_verify") and report and report.verdict == UNVERIFIED
    return why if report is None or is_excused else None
