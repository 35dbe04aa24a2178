"""The verdict on one feature. Everything is computed anew; only a review is taken from an earlier run."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from goldguard.core.artifacts import Record, Workspace
from goldguard.core.errors import InputError
from goldguard.core.project import Feature
from goldguard.core.spec import read_criteria
from goldguard.core.yamlfile import read_yaml
from goldguard.golden.drift import measure_drift
from goldguard.golden.schema import VECTORS_SCHEMA
from goldguard.guard.lock.check import Anchors, check_lock
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import digest_of
from goldguard.guard.outputs import REVIEW
from goldguard.guard.review.binding import current_review
from goldguard.guard.run_tests import WholeSuite, run_tests
from goldguard.verdict.checks import (
    Checked,
    drift_checked,
    lock_checked,
    required,
    review_checked,
    tests_checked,
)
from goldguard.verdict.notes import notes_on
from goldguard.verdict.outputs import VERDICT
from goldguard.verdict.rows import Results, criterion_rows, is_gap, reviewed

_USUAL_SEED = 42


@dataclass(frozen=True)
class Options:
    """`shards` is 0 unless the slow stages were run elsewhere, in that many parts."""

    jobs: int = 0
    mutation: bool = True
    shards: int = 0


@dataclass(frozen=True)
class Verification:
    """What all the features of one `verify` share."""

    ledger: Ledger
    anchors: Anchors
    options: Options

    @cached_property
    def suite(self) -> WholeSuite:
        return WholeSuite(self.ledger.project, self.ledger)


def verify(workspace: Workspace, shared: Verification) -> Record:
    """Returns the content of `verdict.json`."""
    feature = workspace.feature
    workspace.discard(VERDICT)
    lock = shared.ledger.standing(feature).lock
    content = lock.content if lock else None
    lock_check = check_lock(workspace, shared.ledger, shared.anchors)
    is_broken = lock_check["locked"] and bool(lock_check["changes"])
    checks: dict[str, Checked] = {}

    def attempt(name: str, stage: Callable[[], Record], judge: Callable[[Record], Checked]) -> Record | None:
        # Under a broken lock, a file that cannot be read is part of the failure and not bad usage.
        try:
            result = stage()
        except InputError as error:
            if not is_broken:
                raise
            checks[name] = Checked("FAIL", "could not run", [str(error)])
            return None
        checks[name] = judge(result)
        return result

    tests = attempt(
        "tests", lambda: run_tests(workspace, shared.suite), lambda result: tests_checked(result, content)
    )
    drift = attempt(
        "drift",
        lambda: measure_drift(workspace, jobs=shared.options.jobs, seeds=_seeds(workspace)),
        drift_checked,
    )
    if not lock_check["changes"]:
        # The code under test has just run, and could have changed what it is judged by.
        lock_check = check_lock(workspace, shared.ledger.afresh(), shared.anchors)
    criteria = read_criteria(feature.spec) if feature.spec.exists() or not is_broken else []
    rows = criterion_rows(Results(criteria, content, lock_check["changes"], tests, drift))
    checks = {
        "lock": lock_checked(lock_check),
        **checks,
        "mutation": Checked("NOT_RUN", "no mutation tool was run"),
    }
    review = current_review(workspace, lock)
    checks["review"] = review_checked(review, workspace.path(REVIEW).exists())
    rows = reviewed(rows, review) if review else rows
    checks |= {name: required(checks[name]) for name in ([] if is_broken else _required_checks(feature))}
    failed = any(
        checked.status == "FAIL" or (checked.status == "NOT_RUN" and checked.problems)
        for checked in checks.values()
    )
    verdict = {
        "feature": feature.name,
        "spec": feature.project.relative(feature.spec),
        "verdict": "FAIL" if failed or not rows or any(map(is_gap, rows)) else "PASS",
        **{
            key: {name: dataclasses.asdict(checked)[part] for name, checked in checks.items()}
            for key, part in {
                "checks": "status",
                "summaries": "summary",
                "problems": "problems",
                "other_gaps": "gaps",
            }.items()
        },
        "criteria": rows,
        "lock": {
            key: lock_check[key] for key in ("locked", "digest", "changes", "base", "history", "pending")
        },
        "notes": notes_on(feature, content),
    }
    own = [feature.spec, feature.plan, feature.vectors_file, feature.lock_file, feature.project.settings_file]
    locked = [feature.root / name for name in content.files] if content else []
    workspace.write(VERDICT, verdict, workspace.hashes(REVIEW, *own, *locked) | workspace.code_hashes())
    return verdict


def _seeds(workspace: Workspace) -> tuple[int, int]:
    """The second round repeats for the same code, and changes with it, so it cannot be memorised."""
    return _USUAL_SEED, int(digest_of(workspace.code_hashes())[:8], 16)


def _required_checks(feature: Feature) -> list[str]:
    own = read_yaml(feature.vectors_file, VECTORS_SCHEMA).data.get("settings", {})
    return list((feature.project.settings.stated | own).get("require", []))
