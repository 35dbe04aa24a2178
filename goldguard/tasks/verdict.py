"""Tasks that judge a locked feature: `verify`, and its stages one by one."""

from goldguard.tasks.command import command, job_count, score_minimum


@command(
    check="Write nothing into specs/.",
    complete="Fail if anything is deferred, or a feature is not begun, as before a release.",
    no_mutation="Leave out mutation testing.",
)
def verify(
    feature: str,
    all: bool,
    changed: bool,
    check: bool,
    complete: bool,
    base: str,
    expect_lock: str,
    no_mutation: bool,
    min_score: str,
    jobs: str,
    json: bool,
) -> None:
    """Give each criterion a verdict, from the lock, the tests, the vectors and fresh inputs.

    It writes verification.md, adds a task to tasks.md for each gap, and exits 1 unless all is well.

    Example: goldguard verify --all --check --base origin/main
    """
    from goldguard.commands.features import FeatureOptions
    from goldguard.commands.verify import run_verify
    from goldguard.verdict.checks.base import Options

    options = Options(job_count(jobs), not no_mutation, score_minimum(min_score), all or changed, complete)
    run_verify(FeatureOptions(feature, all or changed, base, expect_lock), changed, options, check, json)


@command(pre_commit="Pass if there is no lock yet, or only an amendment waits.")
def verify_lock(feature: str, all: bool, base: str, expect_lock: str, pre_commit: bool, json: bool) -> None:
    """Check that nothing locked has changed. It needs only git.

    Example: goldguard verify-lock --all
    """
    from goldguard.commands.features import FeatureOptions
    from goldguard.commands.verify_lock import run_verify_lock

    run_verify_lock(FeatureOptions(feature, all, base, expect_lock), pre_commit, json)


@command()
def run_tests(feature: str, json: bool) -> None:
    """Run the test suites, into tests.json.

    Example: goldguard run-tests --feature 001-cart
    """
    from goldguard.commands.run_tests import run_suite

    run_suite(feature, json)


@command(
    base="Mutate what has changed since this branch or commit. Default: since the lock.",
    path="Mutate this file or folder: all of it, or with --base what has changed. May be repeated.",
    shard="Run one part, such as 1/2, for `verify` to merge.",
)
def mutation(
    feature: str, all: bool, base: str, path: list[str], min_score: str, shard: str, json: bool
) -> None:
    """Put small faults into the feature's code, and show those that its checks miss.

    It works in a copy, and writes mutation.json. It exits 1 only if a minimum score is not reached.

    Example: goldguard mutation --min-score 0.8
    """
    from goldguard.commands.features import FeatureOptions
    from goldguard.commands.mutation import run_mutants
    from goldguard.core.shards import parse_shard

    scope = FeatureOptions(feature, all, base)
    run_mutants(scope, path, score_minimum(min_score), parse_shard(shard), json)


@command(
    answer="The file with the reviewer's answer, or - for stdin.",
    base="Show the code's changes since this branch. Default: since the lock.",
    packet="Only write the packet, even if review_cmd is set.",
)
def review(
    feature: str, answer: str, base: str, packet: bool, message: str, no_verify: bool, json: bool
) -> None:
    """Write the packet for a reviewer with a fresh context, or take back the answer.

    Run `verify` before it, for the packet's results, and after it, for the verdict.

    Example: goldguard review --answer .specify/goldguard/001-cart/review-answer.json
    """
    from goldguard.commands.committing import committing
    from goldguard.commands.review import run_review

    with committing(message, no_verify, json) as commits:
        run_review(feature, answer, base, packet, commits, json)


@command()
def status(json: bool) -> None:
    """Show each feature's phase, and the command to run next.

    Example: goldguard status
    """
    from goldguard.commands.status import run_status

    run_status(json)


@command(
    feature="The feature's name or folder. Default: the current one, or all if none is current.",
    all="Every feature that has a spec.",
    no_run="Only read the tests. A criterion that has one is then LINKED.",
)
def audit(feature: str, all: bool, no_run: bool, json: bool) -> None:
    """Show which criteria the existing tests check, and suggest tests for the rest.

    It needs no lock and no set-up, runs only the linked files of tests, and exits 0.

    Example: goldguard audit --all
    """
    from goldguard.commands.audit import run_audit

    run_audit(feature, all, not no_run, json)


@command(
    audit="Show the latest audit, also where `verify` or `drift` has run.",
    html="Write one self-contained page to this file.",
    junit="Write JUnit XML to this file.",
    markdown="Write a pull request comment or job summary to this file, or - for stdout.",
)
def report(feature: str, all: bool, audit: bool, html: str, junit: str, markdown: str) -> None:
    """Write the results of the latest `verify`, `drift` or `audit` as reports. It runs nothing.

    Example: goldguard report --html report.html --markdown -
    """
    from goldguard.commands.report import run_report

    run_report(feature, all, audit, html, junit, markdown)
