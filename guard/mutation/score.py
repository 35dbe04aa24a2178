"""Scoring a run by what became of its mutants."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import get_args

from goldguard.core.terminal import counted
from goldguard.guard.mutation.limits import PACKAGE_TIMEOUT_VARIABLE
from goldguard.guard.mutation.outcome import (
    KILLED,
    NOT_COVERED,
    NOT_RUN,
    UNFINISHED,
    UNNOTICED,
    UNTRIED,
    WAIVED,
    CriterionTally,
    Finding,
    Score,
    Status,
    Verdict,
)

OTHER_COPY = (
    "If the checks use an installed or built copy of the code, install it with --editable, or set build_cmd"
)


NO_TIME = "mutation_budget was spent before the checks had judged a mutant"


def in_source_order(mutants: Sequence[Finding]) -> list[Finding]:
    return sorted(mutants, key=lambda mutant: (mutant["file"], mutant["line"], mutant["id"]))


def scored(mutants: Sequence[Finding], failures: Sequence[str], waivers: Mapping[str, str]) -> Score:
    """Count the mutants. One that hit a limit is left out of the score: no check said that it was wrong."""
    ordered = [_waived(mutant, waivers) for mutant in in_source_order(mutants)]
    tally = Counter(mutant["status"] for mutant in ordered)
    counts = {status: tally[status] for status in get_args(Status)}
    judged = [mutant for mutant in ordered if mutant["status"] in (KILLED, *UNNOTICED)]
    reason = "; ".join(failures) or _why_no_score(counts, len(judged))
    return {
        "score": None if reason else counts[KILLED] / len(judged),
        "reason": reason,
        "tried": count_tried(ordered),
        "counts": counts,
        "criteria": {} if reason else _by_criterion(judged),
        "mutants": ordered,
    }


def count_tried(mutants: Sequence[Finding]) -> int:
    return sum(mutant["status"] not in UNFINISHED for mutant in mutants)


def verdict_of(score: float | None, least: float | None) -> Verdict:
    if score is None:
        return "NOT_RUN"
    return "FAIL" if score < (least or 0) else "PASS"


def survivors_in(result: Score) -> list[Finding]:
    """The mutants that no check noticed, including those that none runs."""
    return [mutant for mutant in result["mutants"] if mutant["status"] in UNNOTICED]


def _waived(mutant: Finding, waivers: Mapping[str, str]) -> Finding:
    # An input that tells the mutant from the code shows that it is not equivalent.
    if mutant["id"] in waivers and mutant["status"] in UNNOTICED and "vector" not in mutant:
        return mutant | {"status": WAIVED, "waiver": waivers[mutant["id"]]}
    return mutant


def _why_no_score(counts: Mapping[Status, int], judged: int) -> str:
    if counts[NOT_RUN]:
        left = counted(counts[NOT_RUN], "mutant")
        return f"{left} did not run within {PACKAGE_TIMEOUT_VARIABLE}; the next run goes on with them"
    if counts[UNTRIED] and judged == counts[NOT_COVERED]:
        return NO_TIME
    if not any(counts.values()):
        return "the tools made no mutants of these lines (Python gets them only inside functions)"
    if counts[NOT_COVERED] == sum(counts.values()):
        return f"no check runs any of the changed code. {OTHER_COPY}"
    return "" if judged else "every mutant hit a limit, was waived or did not compile"


def _by_criterion(mutants: Sequence[Finding]) -> dict[str, CriterionTally]:
    tallies: dict[str, CriterionTally] = defaultdict(lambda: {"killed": 0, "survived": 0})
    for mutant in mutants:
        for criterion in mutant["criteria"]:
            tallies[criterion]["killed" if mutant["status"] == KILLED else "survived"] += 1
    return dict(sorted(tallies.items()))
