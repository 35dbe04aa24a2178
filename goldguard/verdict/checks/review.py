"""The check that the review of this code, if there is one, has no objection."""

from goldguard.guard.review.binding import current_review
from goldguard.guard.review.outputs import REVIEW, Review, objections_in
from goldguard.verdict.checks.base import CheckResult, Verification


def check(run: Verification) -> CheckResult:
    run.review = current_review(run.workspace, run.lock)
    if run.review:
        return review_result(run.review)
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
