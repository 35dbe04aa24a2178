"""`goldguard verify`."""

from goldguard.commands.changed import choose
from goldguard.commands.features import FeatureOptions
from goldguard.commands.results import conclude, on_github_actions, overall_result
from goldguard.core.artifacts import open_workspace
from goldguard.core.errors import shown_path
from goldguard.core.files import write_atomic
from goldguard.core.project import Feature
from goldguard.core.task_list import is_built
from goldguard.core.terminal import note
from goldguard.golden.model.outputs import DRIFT
from goldguard.guard.stages.mutation_budget import Budget
from goldguard.guard.stages.run_tests import SuiteCache
from goldguard.report.annotations import annotate
from goldguard.report.model import verdict_report
from goldguard.report.terminal import print_report
from goldguard.report.verification import verification_markdown
from goldguard.scope import features_to_verify
from goldguard.verdict.checks.base import Options, Verification
from goldguard.verdict.outputs import Verdict
from goldguard.verdict.remediation import tasks_for
from goldguard.verdict.tasks_file import append_tasks, tick_ours, ticked_too_soon
from goldguard.verdict.verify import verify


def run_verify(
    scope: FeatureOptions, changed: bool, options: Options, check_only: bool, as_json: bool
) -> None:
    features, ledger, constraints = scope.resolve(features_to_verify)
    # An expected digest that does not hold concerns every lock, and so does --complete.
    narrows = changed and not (constraints.wrong_digest or options.complete)
    chosen = choose(features, ledger, narrows, scope.base, by_verify=True)
    suites, verdicts = SuiteCache(ledger), {}
    budget = Budget(chosen.features)
    for feature in chosen.features:
        with open_workspace(feature) as workspace:
            run = Verification(
                workspace, ledger, ledger.status(feature).lock, suites, constraints, options, budget
            )
            verdict = verdicts[feature.name] = verify(run)
            if not as_json:
                print_report(verdict_report(verdict))
            if on_github_actions():
                annotate(verdict_report(verdict, workspace.read_if_fresh(DRIFT)), feature.root)
            if not check_only and feature.folder.is_dir() and verdict["verdict"] != "WAITING":
                _write_into_specs(feature, verdict)
    if scope.every:
        left_out = [ledger.status(feature).lock for feature in features if feature not in chosen.features]
        result = overall_result(verdicts, as_json, "No feature has a lock or vectors", chosen.left_out)
        if not features and any(map(is_built, ledger.project.features())):
            note("For features that are built already, begin with `goldguard audit --all`.")
        is_complete = all(one["complete"] and one["verdict"] != "WAITING" for one in verdicts.values())
        conclude(
            result | {"complete": is_complete and not any(one and one.content.deferred for one in left_out)},
            as_json,
        )
    else:
        conclude(verdicts[features[0].name], as_json)


def _write_into_specs(feature: Feature, verdict: Verdict) -> None:
    write_atomic(feature.verification_file, verification_markdown(verdict_report(verdict)))
    note(f"Report: {shown_path(feature.verification_file)}", "dim")
    tasks, shown = tasks_for(verdict), shown_path(feature.tasks)
    if verdict["verdict"] == "PASS" and (closed := tick_ours(feature.tasks)):
        note(f"Ticked in {shown}: {', '.join(closed)}")
    if tasks and (added := append_tasks(feature.tasks, tasks)):
        note(f"Added to {shown}: {', '.join(added)}")
    if tasks and (ticked := ticked_too_soon(feature.tasks, tasks)):
        note(f"[!] Ticked in {shown}, but still open: {', '.join(ticked)}", "yellow")
