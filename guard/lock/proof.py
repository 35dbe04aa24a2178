"""The red proof: a check that passes before the code exists checks nothing."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from goldguard.core.terminal import clipped
from goldguard.guard.lock.gather import Draft
from goldguard.guard.lock.model import Check, Content
from goldguard.guard.oracle import Trial
from goldguard.guard.suites import Case

UNPROVED = "not proved"


@dataclass
class Proof:
    """The names of the checks that did not come out red, each with what was seen."""

    green: list[str] = field(default_factory=list)
    broken: dict[str, str] = field(default_factory=dict)
    excused: list[str] = field(default_factory=list)


def named_checks(content: Content) -> Iterator[tuple[str, Check]]:
    yield from content.tests.items()
    yield from ((f"vector:{name}", check) for name, check in content.vectors.items())


def trials_of(cases: Iterable[Case], vectors: Mapping[str, Trial]) -> dict[str, Trial]:
    tests = {case.id: Trial(case.outcome, case.message) for case in cases}
    return tests | {f"vector:{name}": trial for name, trial in vectors.items()}


def record_proof(draft: Draft, trials: Mapping[str, Trial]) -> Proof:
    """Write into each check how it fared on the skeleton.

    A test that is evidence for nothing may be green.
    """
    proof = Proof()
    for name, check in named_checks(draft.content):
        trial = trials.get(name, Trial("broken", "it did not run"))
        check["red"] = trial.outcome == "failed"
        check["proof"] = f"red: {clipped(trial.message, 200)}" if check["red"] else UNPROVED
        if trial.outcome in ("broken", "skipped"):
            proof.broken[name] = trial.message
        elif trial.outcome == "passed" and name in draft.excuses:
            check["proof"] = f"already green: {draft.excuses[name]}"
            proof.excused.append(name)
        elif trial.outcome == "passed" and (check["criteria"] or name not in draft.content.tests):
            proof.green.append(name)
    return proof
