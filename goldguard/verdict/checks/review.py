"""The check that the review of this code, if there is one, has no objection."""

from goldguard.guard.review.outputs import REVIEW, Review, binding_of, objections_in
from goldguard.verdict.checks.base import CheckResult, Verification


def check(run: Verification) -> CheckResult:
    review = run.workspace.read_if_fresh(REVIEW)
    if review and review["packet"] == binding_of(run.workspace, run.lock):
        run.review = review
        return review_result(review)
    if run.workspace.path(REVIEW).exists():
        return CheckResult("NOT_RUN", "the last review judged other code")
    return CheckResult("NOT_RUN", "no review; see `goldguard review`")


def review_result(review: Review) -> CheckResult:
    problems = [
        f"{item['id']} {item['verdict']}: {item['reason']} ({', '.join(item['evidence'])})"
        for item in objections_in(review)
    ]
    summary = f"{len(review['criteria'])} criteria judged, {len(problems)} objections"
    return CheckResult(review["verdict"], summary, problems)
