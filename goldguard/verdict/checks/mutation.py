"""The check that the tests and vectors notice faults in the feature's code."""

from goldguard.guard.lock.written_code import ScopeOptions
from goldguard.guard.mutation.outcome import KILLED, UNTRIED
from goldguard.guard.mutation.report import headline, mutation_summary, mutation_tasks, shortfall
from goldguard.guard.mutation.score import survivors_in
from goldguard.guard.stages.mutation import MutationOptions, minimum_for, run_mutation
from goldguard.verdict.checks.base import MOST_PROBLEMS, CheckResult, Verification


def check(run: Verification) -> CheckResult:
    options, base = run.options, run.constraints.base
    if not run.holds_so_far():
        return CheckResult("NOT_RUN", "it runs once all else holds")
    if not options.mutation:
        least = minimum_for(run.workspace.feature, run.ledger, options.min_score)
        problems = [] if least is None else [f"There is no score, and the minimum is {least:g}."]
        return CheckResult("NOT_RUN", "left out by --no-mutation", problems)
    scope = ScopeOptions(base.fork_commit if base else None, (), options.among_all)
    result = run_mutation(run.workspace, run.ledger, MutationOptions(scope, options.min_score, run.budget))
    shown = [item for item in result["mutants"] if item["status"] not in (KILLED, UNTRIED)]
    run.mutation = result | {"mutants": shown}
    problems = [problem] if (problem := shortfall(result)) else []
    tasks = {}
    if result["verdict"] == "FAIL":
        problems += map(headline, survivors_in(result)[:MOST_PROBLEMS])
        tasks = mutation_tasks(result)
    summary = mutation_summary(result)
    return CheckResult(result["verdict"], summary, problems, tasks, is_excused=result["landed"])
