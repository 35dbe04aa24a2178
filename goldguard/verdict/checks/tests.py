"""The check that every locked test passes, and that the rest of the suite is green."""

from collections import defaultdict

from goldguard.core.errors import InputError
from goldguard.core.markdown import code
from goldguard.guard.lock.model import Content
from goldguard.guard.stages.run_tests import LockedOutcome, run_tests, tests_problems, tests_summary
from goldguard.verdict.checks.base import MOST_PROBLEMS, CheckResult, Verification
from goldguard.verdict.criteria import Evidence, EvidenceByCriterion, proof_caveat


def check(run: Verification) -> CheckResult:
    try:
        tests = run_tests(run.workspace, run.suites)
    except InputError as error:
        return run.could_not_run(error, evidence_of({}, run.content))
    failing = [failure["id"] for failure in tests["other_failures"]]
    failing += [
        name
        for name, result in tests["locked"].items()
        if result["outcome"] != "passed" and not run.content.tests[name]["criteria"]
    ]
    tasks = {"suite": f"Make the whole test suite green, starting with {code(failing[0])}"} if failing else {}
    problems, evidence = tests_problems(tests)[:MOST_PROBLEMS], evidence_of(tests["locked"], run.content)
    return CheckResult(tests["verdict"], tests_summary(tests), problems, tasks, evidence)


def evidence_of(outcomes: dict[str, LockedOutcome], content: Content) -> EvidenceByCriterion:
    evidence = defaultdict(list)
    for name, locked in content.tests.items():
        result = outcomes.get(name, {"outcome": "not run", "message": ""})
        detail = result["message"] or proof_caveat(locked["proof"])
        item = Evidence(kind="test", id=name, outcome=result["outcome"], detail=detail)
        for criterion in locked["criteria"]:
            evidence[criterion].append(item)
    return evidence
