"""One row a criterion: its evidence, and the verdict that follows from it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NotRequired, TypedDict, cast

from goldguard.core.artifacts import Record
from goldguard.core.spec import Criterion
from goldguard.core.terminal import counted
from goldguard.golden.model.records import Result
from goldguard.golden.results.report import failure_line
from goldguard.guard.lock.model import Content

Verdict = Literal["OK", "PARTIAL", "MISSING", "WAIVED"]


class Evidence(TypedDict):
    """`outcome` is "passed" only if it did, and if nothing that decides it changed since the lock."""

    kind: Literal["test", "vector", "generated", "waiver", "review"]
    id: str
    outcome: str
    detail: NotRequired[str]
    target: NotRequired[str]


class Row(TypedDict):
    id: str
    kind: str
    line: int
    text: str
    verdict: Verdict
    evidence: list[Evidence]


UNTRUSTED = "passed, but not as it was locked"
UNEARNED = "passed, but proves nothing"
_REVIEW_RANK = {"OK": 2, "WAIVED": 2, "PARTIAL": 1, "MISSING": 0}


@dataclass(frozen=True)
class Results:
    """`content` is None for a feature without a lock, whose vectors are then its only evidence.

    `unearned` says why a check that passed is no evidence, by test id, or "vector:" and the vector's.
    """

    criteria: Sequence[Criterion]
    content: Content | None
    changes: list[Record]
    tests: Record | None
    drift: Record | None
    unearned: Mapping[str, str] = field(default_factory=dict)


def criterion_rows(results: Results) -> list[Row]:
    content = results.content or Content()
    evidence: dict[str, list[Evidence]] = defaultdict(list)
    for names, item in (*_test_evidence(results, content), *_vector_evidence(results, content)):
        if why := results.unearned.get(f"vector:{item['id']}" if item["kind"] == "vector" else item["id"]):
            item = item | {"outcome": UNEARNED, "detail": why}
        for name in names:
            evidence[name].append(item)
    reworded = {change["subject"] for change in results.changes if change["kind"] == "criterion"}
    rows = []
    for criterion in results.criteria:
        found = [_distrusted(item) if criterion.id in reworded else item for item in evidence[criterion.id]]
        waiver = None if criterion.id in reworded else _waiver(criterion.id, content)
        verdict: Verdict = "WAIVED" if waiver else _verdict(found)
        shown = [waiver] if waiver else found
        rows.append(
            Row(
                id=criterion.id,
                kind=criterion.kind,
                line=criterion.line,
                text=criterion.text,
                verdict=verdict,
                evidence=shown,
            )
        )
    present = {criterion.id for criterion in results.criteria}
    return rows + [
        Row(
            id=name,
            kind="removed",
            line=0,
            text="Locked, and no longer in the spec.",
            verdict="MISSING",
            evidence=[],
        )
        for name in content.criteria
        if name not in present
    ]


def reviewed(rows: list[Row], review: Record) -> list[Row]:
    """A review can only lower a verdict."""
    judgements = {item["id"]: item for item in review["criteria"]}
    lowered = []
    for row in rows:
        item = judgements[row["id"]]
        said = Evidence(
            kind="review", id=", ".join(item["evidence"]), outcome=item["verdict"], detail=item["reason"]
        )
        verdict = (
            item["verdict"]
            if _REVIEW_RANK[item["verdict"]] < _REVIEW_RANK[row["verdict"]]
            else row["verdict"]
        )
        lowered.append(row | {"verdict": verdict, "evidence": [*row["evidence"], said]})
    return lowered


def is_gap(row: Row) -> bool:
    return row["verdict"] in ("PARTIAL", "MISSING")


def speaks_against(item: Evidence) -> bool:
    return item["outcome"] not in ("passed", "waived", "OK", "WAIVED")


def weight_of(row: Row) -> tuple[bool, bool]:
    """Sorts gaps first, and of those the ones that fail by their own checks."""
    return not is_gap(row), {item["kind"] for item in row["evidence"] if speaks_against(item)} == {
        "generated"
    }


def _verdict(evidence: list[Evidence]) -> Verdict:
    passed = [item for item in evidence if item["outcome"] == "passed"]
    # Generated inputs can take a criterion down, but never carry one.
    if not any(item["kind"] != "generated" for item in passed):
        return "MISSING"
    return "OK" if len(passed) == len(evidence) else "PARTIAL"


def _waiver(name: str, content: Content) -> Evidence | None:
    if name in content.superseded:
        return Evidence(kind="waiver", id=f"superseded by {content.superseded[name]['by']}", outcome="waived")
    return (
        Evidence(kind="waiver", id=content.waived[name], outcome="waived") if name in content.waived else None
    )


def _test_evidence(results: Results, content: Content) -> Iterator[tuple[list[str], Evidence]]:
    test_files = {check["file"] for check in content.tests.values()}
    changed = {change["path"] for change in results.changes if change["kind"] not in ("criterion", "literal")}
    outcomes = results.tests["locked"] if results.tests else {}
    for name, check in content.tests.items():
        result = outcomes.get(name, {"outcome": "not run", "message": ""})
        item = Evidence(
            kind="test",
            id=name,
            outcome=result["outcome"],
            detail=result["message"] or _remark(check["proof"]),
        )
        # A changed test file taints its own tests. Any other change could bear on all of them.
        yield (
            check["criteria"],
            _distrusted(item) if check["file"] in changed or changed - test_files else item,
        )


def _vector_evidence(results: Results, content: Content) -> Iterator[tuple[list[str], Evidence]]:
    everything = results.drift["vectors"] if results.drift else []
    stated = {result["id"]: result for result in everything if result["origin"] != "generated"}
    covers = {name: check["criteria"] for name, check in content.vectors.items()}
    if results.content is None:
        covers = {name: result["covers"] for name, result in stated.items()}
    test_files = {check["file"] for check in content.tests.values()}
    tainted = any(
        change["kind"] in ("file", "setting", "lock") and change["path"] not in test_files
        for change in results.changes
    )
    by_target: dict[str, list[str]] = defaultdict(list)
    failing: dict[str, list[str]] = defaultdict(list)
    for name, criteria in covers.items():
        item = Evidence(kind="vector", id=name, outcome="absent")
        if result := stated.get(name):
            by_target[result["target"]] += criteria
            if result["status"] != "PASS":
                failing[result["target"]] += criteria
            proof = content.vectors[name]["proof"] if name in content.vectors else ""
            item = Evidence(
                kind="vector", id=name, outcome=_outcome(result), detail=_detail(result) or _remark(proof)
            )
        yield criteria, _distrusted(item) if tainted and results.content else item
    for target, criteria in by_target.items():
        generated = [
            item for item in everything if item["origin"] == "generated" and item["target"] == target
        ]
        if generated:
            item = _generated_evidence(target, generated) | {"target": target}
            # Generated inputs name no criterion. A vector that fails too says best which one is at fault.
            yield list(dict.fromkeys((speaks_against(item) and failing[target]) or criteria)), item


def _generated_evidence(target: str, generated: list[Record]) -> Evidence:
    name = f"{counted(len(generated), 'generated input')} for {target}"
    failed = [result for result in generated if result["status"] != "PASS"]
    if not failed:
        return Evidence(kind="generated", id=name, outcome="passed")
    simplest = min(failed, key=lambda result: len(result.get("input", "")) or 2**30)
    return Evidence(
        kind="generated", id=name, outcome=f"{len(failed):,} did not pass", detail=_detail(simplest)
    )


def _outcome(result: Record) -> str:
    return {"PASS": "passed", "FAIL": "failed"}.get(result["status"], result["status"].lower())


def _detail(result: Record) -> str:
    if result["status"] == "PASS":
        return "snapshot" if result.get("snapshot") else ""
    return ("snapshot: " if result.get("snapshot") else "") + failure_line(cast(Result, result))


def _remark(proof: str) -> str:
    """A check that was never seen red says so wherever it counts."""
    return "" if proof.startswith("red") else proof


def _distrusted(item: Evidence) -> Evidence:
    return item | {"outcome": UNTRUSTED} if item["outcome"] == "passed" else item
