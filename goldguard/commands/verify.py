"""`goldguard verify`."""

from goldguard.commands.narrowing import narrowed
from goldguard.commands.results import BY_VERIFY, conclude, on_github_actions, over_features
from goldguard.commands.selecting import Scope
from goldguard.core.artifacts import Record, open_workspace
from goldguard.core.errors import shown_path
from goldguard.core.files import write_atomic
from goldguard.core.project import Feature
from goldguard.core.terminal import note
from goldguard.golden.model.outputs import DRIFT
from goldguard.report.annotations import annotate
from goldguard.report.model import verdict_report
from goldguard.scope import features_to_verify
from goldguard.verdict.outputs import LEFT_OUT
from goldguard.verdict.remediation import gaps_in
from goldguard.verdict.report import print_verdict, verification_markdown
from goldguard.verdict.tasks_file import append_tasks, tick_ours
from goldguard.verdict.verify import Options as Options
from goldguard.verdict.verify import Verification, verify


def run_verify(scope: Scope, changed: bool, options: Options, check_only: bool, as_json: bool) -> None:
    features, ledger, anchors = scope.resolve(features_to_verify)
    shared = Verification(ledger, anchors, options)
    # An expected digest that does not hold concerns every lock.
    chosen = narrowed(features, ledger, changed and not anchors.unexpected, scope.base)
    for feature in (feature for feature in features if feature.name in chosen.left_out):
        with open_workspace(feature) as workspace:
            record = workspace.read(LEFT_OUT)
            workspace.write(LEFT_OUT, record | {BY_VERIFY: True}, record["inputs"])
    verdicts = {}
    for feature in chosen.features:
        with open_workspace(feature) as workspace:
            verdict = verdicts[feature.name] = verify(workspace, shared)
            if not as_json:
                print_verdict(verdict)
            if on_github_actions():
                annotate(verdict_report(verdict, workspace.read_if_fresh(DRIFT)), feature.root)
            if not check_only and feature.folder.is_dir():
                _write_into_specs(feature, verdict)
    if scope.every:
        conclude(
            over_features(verdicts, as_json, "No feature has a lock or vectors", chosen.left_out), as_json
        )
    else:
        conclude(verdicts[features[0].name], as_json)


def _write_into_specs(feature: Feature, verdict: Record) -> None:
    write_atomic(feature.verification_file, verification_markdown(verdict))
    tasks = append_tasks(feature.tasks, gaps) if (gaps := gaps_in(verdict)) else None
    note(f"Report: {shown_path(feature.verification_file)}", "dim")
    if verdict["verdict"] == "PASS" and (closed := tick_ours(feature.tasks)):
        note(f"Ticked in {shown_path(feature.tasks)}: {', '.join(closed)}")
    if tasks and tasks.added:
        note(f"Added to {shown_path(feature.tasks)}: {', '.join(tasks.added)}")
    if tasks and tasks.ticked:
        note(
            f"[!] Ticked in {shown_path(feature.tasks)}, but still open: {', '.join(tasks.ticked)}", "yellow"
        )
