"""`goldguard run-tests`."""

from goldguard.commands.features import feature_ledger
from goldguard.commands.results import conclude
from goldguard.core.artifacts import open_workspace
from goldguard.core.terminal import say
from goldguard.guard.stages.run_tests import SuiteCache, run_tests, tests_problems, tests_summary


def run_suite(wanted: str, as_json: bool) -> None:
    feature, ledger = feature_ledger(wanted)
    with open_workspace(feature) as workspace:
        tests = run_tests(workspace, SuiteCache(ledger))
    if not as_json:
        for problem in tests_problems(tests):
            say(f"- {problem}")
        colour = "green" if tests["verdict"] == "PASS" else "red"
        say(f"{tests['verdict']}  {feature.name}: {tests_summary(tests)}", colour)
    conclude(tests, as_json)
