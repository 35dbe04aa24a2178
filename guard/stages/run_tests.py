"""`run-tests`: the whole suite, and how each locked test fared in it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from goldguard.core.artifacts import JsonFile, Record, Workspace
from goldguard.core.project import Project
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import Check
from goldguard.guard.oracle import Trial
from goldguard.guard.suites import Index, SuiteRun, has_suites, run_suites

TESTS = JsonFile[Record]("tests.json", "run-tests")
_WORST_FIRST = ("broken", "failed", "skipped", "passed")


@dataclass
class WholeSuite:
    """One run of each suite, shared by all the features of a command."""

    project: Project
    ledger: Ledger

    @cached_property
    def runs(self) -> list[SuiteRun]:
        locked = {
            name
            for standing in self.ledger.in_force()
            if standing.lock
            for name in standing.lock.content.files
        }
        return run_suites(self.project, locked=sorted(locked)) if has_suites(self.project) else []

    @cached_property
    def trials(self) -> dict[str, Trial]:
        return {case.id: Trial(case.outcome, case.message) for run in self.runs for case in run.cases}

    @cached_property
    def index(self) -> Index:
        return Index([case for run in self.runs for case in run.cases])

    @cached_property
    def failures(self) -> list[Record]:
        """What keeps the suite from being green. A test whose criterion was superseded may fail."""
        return _failures(self.runs, self.ledger.released_tests())

    def trial_of(self, name: str, check: Check) -> Trial | None:
        if not check.get("declared"):
            return self.trials.get(name)
        found = [self.trials[case.id] for case in self.index.matching(name)]
        return min(found, key=lambda trial: _WORST_FIRST.index(trial.outcome), default=None)


def run_tests(workspace: Workspace, suite: WholeSuite) -> Record:
    """Returns the content of `tests.json`."""
    lock = suite.ledger.standing(workspace.feature).lock
    locked = {}
    for name, check in (lock.content.tests if lock else {}).items():
        trial = suite.trial_of(name, check)
        absent = {"outcome": "absent", "message": "it is not among the results"}
        locked[name] = {"outcome": trial.outcome, "message": trial.message} if trial else absent
    failed = suite.failures or any(result["outcome"] != "passed" for result in locked.values())
    result = {
        "feature": workspace.feature.name,
        "verdict": "FAIL" if failed else "PASS" if suite.runs else "NOT_RUN",
        "ran": len(suite.trials),
        "superseded_failures": len(_failures(suite.runs, ())) - len(suite.failures),
        "locked": locked,
        "other_failures": [failure for failure in suite.failures if failure["id"] not in locked],
        "suites": [run.to_record() for run in suite.runs],
    }
    inputs = workspace.hashes(workspace.feature.lock_file, workspace.feature.project.settings_file)
    workspace.write(TESTS, result, inputs | workspace.code_hashes())
    return result


def _failures(runs: Sequence[SuiteRun], released: Collection[str]) -> list[Record]:
    failures = []
    for run in runs:
        failures += [
            {"id": problem.file or run.command, "message": problem.message} for problem in run.problems
        ]
        failures += [
            {"id": case.id, "message": case.message}
            for case in run.cases
            if case.outcome in ("failed", "broken") and case.id not in released
        ]
    return failures


def tests_summary(tests: Record) -> str:
    if tests["verdict"] == "NOT_RUN":
        return "no test suite was found; set test_cmd if there is one"
    passed = sum(result["outcome"] == "passed" for result in tests["locked"].values())
    others = f"; {len(tests['other_failures']):,} other failures" if tests["other_failures"] else ""
    others += f"; {tests['superseded_failures']:,} superseded ones fail, and can go" * bool(
        tests["superseded_failures"]
    )
    return f"{passed:,} of {len(tests['locked']):,} locked tests passed, {tests['ran']:,} ran in all{others}"


def tests_problems(tests: Record) -> list[str]:
    problems = [f"{failure['id']}: {failure['message']}" for failure in tests["other_failures"]]
    return problems + [
        f"{name} {result['outcome']}: {result['message']}".removesuffix(": ")
        for name, result in tests["locked"].items()
        if result["outcome"] != "passed"
    ]
