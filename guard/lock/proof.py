"""The red proof: a check that passes before the code exists checks nothing."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NotRequired, cast

from goldguard.guard.lock.code_state import code_digest
from goldguard.guard.lock.gather import Draft
from goldguard.guard.lock.model import Check, Content, DamagedLock, parse_lock
from goldguard.guard.oracle import Trial
from goldguard.guard.suites import Case

UNPROVED = "not proved"


class ProvedCheck(Check):
    """`code` is the digest of the code on which the lock saw it red. It outlasts a squash merge."""

    code: NotRequired[str]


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
    """A failure's message is committed as the proof, so it has only the error's kind and place."""
    tests = {
        case.id: Trial(case.outcome, case.cause if case.outcome == "failed" else case.message)
        for case in cases
    }
    return tests | {f"vector:{name}": trial for name, trial in vectors.items()}


def record_proof(draft: Draft, trials: Mapping[str, Trial]) -> Proof:
    """Write into each check how it fared on the skeleton.

    A test that is evidence for nothing may be green.
    """
    proof = Proof()
    for name, check in named_checks(draft.content):
        trial = trials.get(name, Trial("broken", "it did not run"))
        check["red"] = trial.outcome == "failed"
        check["proof"] = f"red: {trial.message}" if check["red"] else UNPROVED
        if trial.outcome in ("broken", "skipped"):
            proof.broken[name] = trial.message
        elif trial.outcome == "passed" and name in draft.excuses:
            check["proof"] = f"already green: {draft.excuses[name]}"
            proof.excused.append(name)
        elif trial.outcome == "passed" and (check["criteria"] or name not in draft.content.tests):
            proof.green.append(name)
    red = [check for _, check in named_checks(draft.content) if check["red"]]
    if red and (code := _code_at_lock(draft)):
        for check in red:
            cast(ProvedCheck, check)["code"] = code
    return proof


def code_when_red(content: Content) -> str:
    """Empty for a lock from before this was recorded."""
    return max((cast(ProvedCheck, check).get("code", "") for _, check in named_checks(content)), default="")


def _code_at_lock(draft: Draft) -> str:
    if not draft.content.reference:
        return code_digest(draft.feature, draft.files)
    # An amendment may come when the code is written, so it keeps what the lock saw.
    with suppress(OSError, DamagedLock):
        return code_when_red(
            parse_lock(draft.feature.lock_file.read_bytes(), draft.feature.lock_file).content
        )
    return ""
