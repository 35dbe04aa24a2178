"""`run-tests`: the whole suite, and how each locked test fared in it."""

from dataclasses import asdict, dataclass
from functools import cached_property, reduce
from typing import TypedDict

from goldguard.core.artifacts import JsonFile, Workspace
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import Check
from goldguard.guard.suites import Case, Index, SuiteRun, run_suites
from goldguard.guard.suites.results import worse


class LockedOutcome(TypedDict):
    """How a locked test fared."""

    outcome: str
    message: str


class Failure(TypedDict):
    """A test, a file or a command that keeps the suite from being green."""

    id: str
    message: str


class TestsResult(TypedDict):
    """The content of `tests.json`."""

    feature: str
    verdict: str
    ran: int
    superseded_failures: int
    locked: dict[str, LockedOutcome]
    other_failures: list[Failure]
    suites: list[dict[str, object]]  # The fields of each `SuiteRun`.


TESTS = JsonFile[TestsResult]("tests.json", "run-tests")


@dataclass
class SuiteCache:
    """One run of each suite, made on first use and shared by all the features of a command."""

    ledger: Ledger

    @cached_property
    def runs(self) -> list[SuiteRun]:
        project, locks = self.ledger.project, [status.lock for status in self.ledger.in_force()]
        locked = {name for lock in locks if lock for name in lock.content.files}
        return run_suites(project, locked=sorted(locked))

    @cached_property
    def cases(self) -> dict[str, Case]:
        return {case.id: case for run in self.runs for case in run.cases}

    @cached_property
    def index(self) -> Index:
        return Index([case for run in self.runs for case in run.cases])

    @cached_property
    def may_fail(self) -> set[str]:
        """The tests whose criterion was superseded."""
        return self.ledger.released_tests()

    def outcome_of(self, name: str, check: Check) -> LockedOutcome:
        ids = [case.id for case in self.index.matching(name)] if check.get("declared") else [name]
        if not (cases := [self.cases[one] for one in ids if one in self.cases]):
            return {"outcome": "absent", "message": "it is not among the results"}
        worst = reduce(worse, cases)
        return {"outcome": worst.outcome, "message": worst.message}


def run_tests(workspace: Workspace, suites: SuiteCache) -> TestsResult:
    feature = workspace.feature
    lock = suites.ledger.status(feature).lock
    checks = lock.content.tests if lock else {}
    locked = {name: suites.outcome_of(name, check) for name, check in checks.items()}
    failures, superseded = [], 0
    for run in suites.runs:
        failures += [Failure(id=item.file or run.command, message=item.message) for item in run.problems]
        red = [case for case in run.cases if case.is_red]
        failures += [Failure(id=one.id, message=one.message) for one in red if one.id not in suites.may_fail]
        superseded += sum(case.id in suites.may_fail for case in red)
    verdict = "PASS" if suites.runs else "NOT_RUN"
    if failures or any(result["outcome"] != "passed" for result in locked.values()):
        verdict = "FAIL"
    result: TestsResult = {
        "feature": feature.name,
        "verdict": verdict,
        "ran": len(suites.cases),
        "superseded_failures": superseded,
        "locked": locked,
        "other_failures": [failure for failure in failures if failure["id"] not in locked],
        "suites": [asdict(run) for run in suites.runs],
    }
    inputs = workspace.hashes(feature.lock_file, feature.project.settings_file)
    workspace.write(TESTS, result, inputs | workspace.code_hashes())
    return result


def tests_summary(tests: TestsResult) -> str:
    if tests["verdict"] == "NOT_RUN":
        return "no test suite was found; set test_cmd if there is one"
    passed = sum(result["outcome"] == "passed" for result in tests["locked"].values())
    summary = f"{passed:,} of {len(tests['locked']):,} locked tests passed, {tests['ran']:,} ran in all"
    if tests["other_failures"]:
        summary += f"; {len(tests['other_failures']):,} other failures"
    if tests["superseded_failures"]:
        summary += f"; {tests['superseded_failures']:,} superseded ones fail, and can go"
    return summary


def tests_problems(tests: TestsResult) -> list[str]:
    problems = [f"{failure['id']}: {failure['message']}" for failure in tests["other_failures"]]
    return problems + [
        f"{name} {result['outcome']}: {result['message']}".removesuffix(": ")
        for name, result in tests["locked"].items()
        if result["outcome"] != "passed"
    ]
