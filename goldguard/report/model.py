"""One feature's latest results, in the shape that every report format shows."""

import dataclasses
import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from goldguard import __version__
from goldguard.core.artifacts import Record, Workspace
from goldguard.core.spec import Criterion
from goldguard.golden.model.outputs import DRIFT
from goldguard.golden.model.records import Result
from goldguard.golden.results.report import failures_in, generation_lines
from goldguard.guard.lock.report import entry_line
from goldguard.guard.mutation.score import survivors_in
from goldguard.verdict.checks import drift_checked
from goldguard.verdict.outputs import VERDICT
from goldguard.verdict.report import evidence_line, lock_entries, lock_entries_title
from goldguard.verdict.rows import Evidence, Results, Row, criterion_rows, speaks_against, weight_of

# After `drift` alone, a criterion without a vector may well have a test.
UNCHECKED = "UNCHECKED"
# A feature passes only by `verify`. This one's vectors pass.
UNVERIFIED = "UNVERIFIED"
ONLY_DRIFT = "Only the vectors were run. `goldguard verify` checks the lock and the tests too."
VERDICTS = ("MISSING", "PARTIAL", UNCHECKED, "WAIVED", "OK")


@dataclass(frozen=True)
class Check:
    name: str
    status: str
    summary: str
    problems: list[str]

    @property
    def fails(self) -> bool:
        return self.status == "FAIL" or (self.status == "NOT_RUN" and bool(self.problems))


@dataclass(frozen=True)
class Judged:
    """A criterion with all that bears on it."""

    id: str
    line: int
    text: str
    verdict: str
    evidence: list[Evidence]
    failures: list[Result]
    survivors: list[Record]
    weight: tuple[bool, bool]

    @property
    def is_gap(self) -> bool:
        return self.verdict in ("MISSING", "PARTIAL")

    @property
    def objections(self) -> list[str]:
        against = [evidence_line(item) for item in self.evidence if speaks_against(item)]
        return against or ["No test or vector checks it."]


@dataclass(frozen=True)
class Report:
    """`command` made the results.

    `loose_failures` are vectors and generated inputs that name no criterion.
    """

    feature: str
    spec: str
    command: str
    verdict: str
    checks: list[Check]
    criteria: list[Judged]
    loose_failures: list[Result]
    survivors: list[Record] = field(default_factory=list)
    lock_title: str = ""
    lock_changes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def gaps(self) -> list[Judged]:
        return sorted(
            (criterion for criterion in self.criteria if criterion.is_gap), key=lambda gap: gap.weight
        )

    @property
    def waived(self) -> list[Judged]:
        return [criterion for criterion in self.criteria if criterion.verdict == "WAIVED"]

    @property
    def counts(self) -> dict[str, int]:
        counts = Counter(criterion.verdict for criterion in self.criteria)
        return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}

    @property
    def tally(self) -> str:
        return ", ".join(f"{number:,} {verdict}" for verdict, number in self.counts.items()) or "no criteria"


def severity(verdict: str) -> tuple[bool, bool]:
    """A key that sorts the worst verdict first."""
    return verdict == "PASS", verdict == UNVERIFIED


def worst_first(reports: Iterable[Report]) -> list[Report]:
    return sorted(reports, key=lambda report: severity(report.verdict))


def current_report(workspace: Workspace) -> Report | None:
    """From the `verify` of today's code, unless only a later `drift` fails; else from `drift`."""
    verdict, drift = _verdict_on_this_code(workspace), workspace.read_if_fresh(DRIFT)
    is_outdone = verdict and verdict["verdict"] == "PASS" and not (drift and drift["verdict"] == "PASS")
    if verdict and (not is_outdone or workspace.read_if_fresh(VERDICT)):
        return verdict_report(verdict, drift)
    return drift_report(drift) if drift else None


def latest_report(workspace: Workspace) -> Report:
    """Missing and stale results are refused."""
    if report := current_report(workspace):
        return report
    drift = dataclasses.replace(DRIFT, stage="drift")
    present = [artifact for artifact in (VERDICT, drift) if workspace.path(artifact).exists()]
    latest = max(present, key=lambda artifact: workspace.path(artifact).stat().st_mtime_ns, default=VERDICT)
    results = workspace.read(latest)
    return drift_report(results) if latest == drift else verdict_report(results, None)


def _verdict_on_this_code(workspace: Workspace) -> Record | None:
    """`verdict.json` if it is fresh but for `drift.json`, which every `drift` writes anew."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        verdict: Record = json.loads(workspace.path(VERDICT).read_bytes())
        inputs = workspace.hashes(*(workspace.feature.root / name for name in verdict["inputs"]))
        is_same = inputs == verdict["inputs"] | workspace.hashes(DRIFT)
        if is_same and (verdict["goldguard"], verdict["listing"]) == (__version__, workspace.listing()):
            return verdict
    return None


def verdict_report(verdict: Record, drift: Record | None) -> Report:
    checks = [
        Check(name, status, verdict["summaries"][name], verdict["problems"][name])
        for name, status in verdict["checks"].items()
    ]
    survivors = [dict(item) for item in survivors_in(verdict["mutation"])] if verdict["mutation"] else []
    criteria, loose = _judged(verdict["criteria"], drift, survivors)
    return Report(
        verdict["feature"],
        verdict["spec"],
        "verify",
        verdict["verdict"],
        checks,
        criteria,
        loose,
        survivors,
        lock_entries_title(verdict),
        [entry_line(entry) for entry in lock_entries(verdict)],
        [*verdict["notes"], *_drift_notes(drift)],
    )


def drift_report(drift: Record) -> Report:
    checked = drift_checked(drift)
    rows = criterion_rows(Results([Criterion(**item) for item in drift["criteria"]], None, [], None, drift))
    criteria, loose = _judged(rows, drift, [], without_evidence=UNCHECKED)
    check = Check("drift", drift["verdict"], checked.summary, checked.problems)
    return Report(
        drift["feature"],
        drift["spec"],
        "drift",
        UNVERIFIED if drift["verdict"] == "PASS" else drift["verdict"],
        [check],
        criteria,
        loose,
        notes=[ONLY_DRIFT, *_drift_notes(drift)],
    )


def _judged(
    rows: list[Row], drift: Record | None, survivors: list[Record], without_evidence: str = ""
) -> tuple[list[Judged], list[Result]]:
    failures = failures_in(drift) if drift else []
    stated = {failure["id"]: failure for failure in failures if failure["origin"] != "generated"}
    generated: dict[str, list[Result]] = defaultdict(list)
    for failure in failures:
        if failure["origin"] == "generated":
            generated[failure["target"]].append(failure)
    by_criterion = defaultdict(list)
    for survivor in survivors:
        for name in survivor["criteria"]:
            by_criterion[name].append(survivor)
    criteria, linked = [], set()
    for row in rows:
        own = [
            stated[item["id"]]
            for item in row["evidence"]
            if item["kind"] == "vector" and item["id"] in stated
        ]
        linked |= {failure["id"] for failure in own}
        own += [failure for item in row["evidence"] for failure in generated.get(item.get("target", ""), [])]
        verdict = row["verdict"] if row["evidence"] else without_evidence or row["verdict"]
        criteria.append(
            Judged(
                row["id"],
                row["line"],
                row["text"],
                verdict,
                row["evidence"],
                own,
                by_criterion[row["id"]],
                weight_of(row),
            )
        )
    return criteria, [failure for failure in failures if failure["id"] not in linked]


def _drift_notes(drift: Record | None) -> list[str]:
    if drift is None:
        return []
    dismissed = [
        f"{item['source']}: the example {item['id']} is dismissed: {item['reason']}"
        for item in drift["dismissed"]
    ]
    return [*dismissed, *generation_lines(drift["generated"])]
