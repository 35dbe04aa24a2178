"""Mutation as one of verify's checks."""

from goldguard.core.artifacts import Record, Workspace
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.mutation.report import headline, mutation_summary, mutation_tasks, shortfall
from goldguard.guard.mutation.score import survivors_in
from goldguard.guard.stages.mutation import Request, minimum_for, run_mutation
from goldguard.verdict.checks import Checked

_LISTED = 50


def mutation_checked(
    workspace: Workspace, ledger: Ledger, request: Request, is_wanted: bool, all_else_holds: bool
) -> tuple[Checked, Record | None]:
    """The check, and the part of `mutation.json` that a reader of the verdict needs."""
    if not all_else_holds:
        return Checked("NOT_RUN", "it runs once all else holds"), None
    if not is_wanted:
        least = minimum_for(workspace.feature, ledger, request.min_score)
        problems = [] if least is None else [f"There is no score, and the minimum is {least:g}."]
        return Checked("NOT_RUN", "left out by --no-mutation", problems), None
    result = run_mutation(workspace, ledger, request)
    problems = [problem] if (problem := shortfall(result)) else []
    is_low = result["verdict"] == "FAIL"
    problems += [headline(mutant) for mutant in survivors_in(result)[:_LISTED] if is_low]
    gaps = mutation_tasks(result) if is_low else {}
    checked = Checked(result["verdict"], mutation_summary(result), problems, gaps, result["landed"])
    return checked, result | {"mutants": [item for item in result["mutants"] if item["status"] != "killed"]}
