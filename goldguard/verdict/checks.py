"""Each of verify's checks, as a status with a summary and the reasons for it."""

from dataclasses import dataclass, field

from goldguard.core.artifacts import Record
from goldguard.core.markdown import code
from goldguard.golden.results.report import failure_line, failures_in, summary
from goldguard.guard.lock.model import Content
from goldguard.guard.lock.report import lock_problems, lock_summary
from goldguard.guard.review.answer import is_objection
from goldguard.guard.stages.run_tests import tests_problems, tests_summary

_LISTED = 50


@dataclass(frozen=True)
class Checked:
    """`gaps` are the failures that no criterion's row shows, as tasks in Markdown, by key."""

    status: str
    summary: str
    problems: list[str] = field(default_factory=list)
    gaps: dict[str, str] = field(default_factory=dict)
    is_excused: bool = False  # There is nothing left for it to judge, so `require` does not ask for it.


def lock_checked(check: Record) -> Checked:
    return Checked(check["verdict"], lock_summary(check), lock_problems(check))


def tests_checked(tests: Record, content: Content | None) -> Checked:
    linked = {name for name, check in (content.tests if content else {}).items() if check["criteria"]}
    failing = [failure["id"] for failure in tests["other_failures"]]
    failing += [
        name
        for name, result in tests["locked"].items()
        if result["outcome"] != "passed" and name not in linked
    ]
    gaps = {"suite": f"Make the whole test suite green, starting with {code(failing[0])}"} if failing else {}
    return Checked(tests["verdict"], tests_summary(tests), tests_problems(tests)[:_LISTED], gaps)


def drift_checked(drift: Record) -> Checked:
    if not drift["vectors"]:
        return Checked("NOT_RUN", "the feature has no vectors")
    failures = failures_in(drift)
    stated = [result for result in failures if result["origin"] != "generated"]
    generated = {result["target"]: result for result in reversed(failures) if result["origin"] == "generated"}
    problems = [
        f"{result['id']} {result['status']}: {failure_line(result)}"
        for result in [*stated, *generated.values()]
    ]
    gaps = {
        result["id"]: f"Make the vector {code(result['id'])} pass"
        for result in stated
        if not result["covers"]
    }
    gaps |= {
        target: f"Make {code(target)} agree with its golden on all inputs: {code(failure_line(result))}"
        for target, result in generated.items()
    }
    return Checked(
        drift["verdict"],
        summary(drift),
        problems[:_LISTED],
        gaps,
    )


def review_checked(review: Record | None, is_stale: bool) -> Checked:
    if review is None:
        return Checked(
            "NOT_RUN",
            "the last review judged other code" if is_stale else "no review; see `goldguard review`",
        )
    objections = [item for item in review["criteria"] + review["amendments"] if is_objection(item)]
    problems = [
        f"{item['id']} {item['verdict']}: {item['reason']} ({', '.join(item['evidence'])})"
        for item in objections
    ]
    return Checked(
        review["verdict"],
        f"{len(review['criteria'])} criteria judged, {len(objections)} objections",
        problems,
    )


def required(checked: Checked) -> Checked:
    """The setting `require` names this check."""
    if checked.status != "NOT_RUN" or checked.is_excused:
        return checked
    return Checked(
        checked.status, checked.summary, ["The setting `require` does not allow it to be left out."]
    )
