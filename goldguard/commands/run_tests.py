"""`goldguard run-tests`."""

from goldguard.commands.results import conclude
from goldguard.commands.selecting import feature_ledger
from goldguard.core.artifacts import open_workspace
from goldguard.core.terminal import say
from goldguard.guard.stages.run_tests import WholeSuite, run_tests, tests_problems, tests_summary


def run_suite(wanted: str, as_json: bool) -> None:
    feature, ledger = feature_ledger(wanted)
    with open_workspace(feature) as workspace:
        tests = run_tests(workspace, WholeSuite(feature.project, ledger))
    if not as_json:
        for problem in tests_problems(tests):
            say(f"- {problem}")
        say(
            f"{tests['verdict']}  {feature.name}: {tests_summary(tests)}",
            "green" if tests["verdict"] == "PASS" else "red",
        )
    conclude(tests, as_json)
