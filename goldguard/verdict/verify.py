"""The verdict on one feature. Everything is computed anew; only a review, and the fate of
mutants whose code and checks are unchanged, are taken from an earlier run.
"""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from goldguard.core.artifacts import Record, Workspace
from goldguard.core.errors import InputError
from goldguard.core.spec import read_criteria
from goldguard.golden.drift import measure_drift, seed_of_code
from goldguard.golden.model.outputs import DRIFT
from goldguard.golden.stages.extract import USUAL_SEEDS
from goldguard.golden.stages.shards import read_recorded
from goldguard.golden.vectors.file import feature_settings
from goldguard.guard.lock.check import Anchors, check_lock
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.recheck import Recheck, recheck_proof
from goldguard.guard.lock.written_code import Bounds
from goldguard.guard.review.binding import current_review
from goldguard.guard.review.outputs import REVIEW
from goldguard.guard.stages.mutation import Request
from goldguard.guard.stages.run_tests import WholeSuite, run_tests
from goldguard.verdict.checks import (
    Checked,
    drift_checked,
    lock_checked,
    required,
    review_checked,
    tests_checked,
)
from goldguard.verdict.mutation_check import mutation_checked
from goldguard.verdict.notes import discard_notes, notes_on
from goldguard.verdict.outputs import VERDICT
from goldguard.verdict.rows import Results, criterion_rows, is_gap, reviewed


@dataclass(frozen=True)
class Options:
    jobs: int = 0
    mutation: bool = True
    min_score: float | None = None
    among_all: bool = False


@dataclass(frozen=True)
class Verification:
    """What all the features of one `verify` share."""

    ledger: Ledger
    anchors: Anchors
    options: Options

    @cached_property
    def suite(self) -> WholeSuite:
        return WholeSuite(self.ledger.project, self.ledger)

    @property
    def mutation_request(self) -> Request:
        fork = self.anchors.base.fork_commit if self.anchors.base else None
        return Request(Bounds(fork, (), self.options.among_all), self.options.min_score)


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
        lambda: _drift(workspace, shared.options.jobs),
        drift_checked,
    )
    if not lock_check["changes"]:
        # The code under test has just run, and could have changed what it is judged by.
        lock_check = check_lock(workspace, shared.ledger.afresh(), shared.anchors)
    criteria = read_criteria(feature.spec) if feature.spec.exists() or not is_broken else []
    results = Results(criteria, content, lock_check["changes"], tests, drift)
    rows = criterion_rows(results)
    checks = {"lock": lock_checked(lock_check), **checks}
    # An amendment that waits is no obstacle: its reviewer should see the survivors too.
    is_green = all(checks[name].status != "FAIL" for name in ("tests", "drift"))
    holds = bool(rows) and not any(map(is_gap, rows)) and is_green and not lock_check["changes"]
    recheck = recheck_proof(feature, lock, shared.ledger) if lock and holds else Recheck()
    rows = criterion_rows(dataclasses.replace(results, unearned=recheck.unearned))
    holds = holds and not any(map(is_gap, rows))
    checks["mutation"], mutation = mutation_checked(
        workspace, shared.ledger, shared.mutation_request, shared.options.mutation, holds
    )
    review = current_review(workspace, lock)
    checks["review"] = review_checked(review, workspace.path(REVIEW).exists())
    rows = reviewed(rows, review) if review else rows
    checks |= {
        name: required(checks[name])
        for name in ([] if is_broken else feature_settings(feature).get("require", []))
    }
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
        "listing": workspace.listing(),
        "drift_report": drift and drift["report"],
        "mutation": mutation,
        "notes": [
            *recheck.notes,
            *notes_on(feature, content),
            *discard_notes(drift),
            *(mutation["notes"] if mutation else []),
        ],
    }
    own = [feature.spec, feature.plan, feature.vectors_file, feature.lock_file, feature.project.settings_file]
    locked = [feature.root / name for name in content.files] if content else []
    workspace.write(
        VERDICT, verdict, workspace.hashes(DRIFT, REVIEW, *own, *locked) | workspace.code_hashes()
    )
    return verdict


def _drift(workspace: Workspace, jobs: int) -> Record:
    seeds = (*USUAL_SEEDS, seed_of_code(workspace))
    return measure_drift(workspace, jobs=jobs, seeds=seeds, recorded=read_recorded(workspace))
