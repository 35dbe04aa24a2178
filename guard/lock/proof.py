"""The red proof: a check that passes before the code exists checks nothing."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from goldguard.core import markdown
from goldguard.guard.lock.code_state import code_digest
from goldguard.guard.lock.draft import Draft
from goldguard.guard.lock.model import Check, Content, DamagedLock, parse_lock
from goldguard.guard.oracle import Trial
from goldguard.guard.suites import Case

UNPROVED = "not proved"


@dataclass
class Proof:
    """The names of the checks that did not come out red, each with what was seen."""

    green: list[str] = field(default_factory=list)
    broken: dict[str, str] = field(default_factory=dict)


def named_checks(content: Content) -> Iterator[tuple[str, Check]]:
    yield from content.tests.items()
    yield from ((f"vector:{name}", check) for name, check in content.vectors.items())


def trials_of(cases: Iterable[Case], vectors: Mapping[str, Trial]) -> dict[str, Trial]:
    """Each check's outcome. A failure has only its kind and place, since it is committed as the proof."""
    tests = {
        case.id: Trial(case.outcome, case.cause if case.outcome == "failed" else case.message)
        for case in cases
    }
    return tests | {f"vector:{name}": trial for name, trial in vectors.items()}


def record_proof(draft: Draft, trials: Mapping[str, Trial]) -> Proof:
    """Write into each check how it fared on the skeleton. A test that covers nothing may be green."""
    proof = Proof()
    for name, check in named_checks(draft.content):
        trial = trials.get(name, Trial("broken", "it did not run"))
        check["red"] = trial.outcome == "failed"
        check["proof"] = f"red: {trial.message}" if check["red"] else UNPROVED
        if trial.outcome in ("broken", "skipped"):
            proof.broken[name] = trial.message
        elif trial.outcome == "passed" and name in draft.already_green:
            check["proof"] = f"already green: {draft.already_green[name]}"
        elif trial.outcome == "passed" and (check["criteria"] or name not in draft.content.tests):
            proof.green.append(name)
    red = [check for _, check in named_checks(draft.content) if check["red"]]
    if red and (code := _code_at_lock(draft)):
        for check in red:
            check["code"] = code
    return proof


def proof_table(content: Content) -> str:
    """The proof as a Markdown table, without the tests that are evidence for nothing."""
    rows = [
        [markdown.code_cell(name), *map(markdown.plain, [", ".join(check["criteria"]), check["proof"]])]
        for name, check in named_checks(content)
        if check["criteria"] or name not in content.tests
    ]
    return markdown.table(["Check", "Covers", "Before the code existed"], rows)


def code_when_red(content: Content) -> str:
    """The digest of the code on which the checks were red; empty for a lock that has none."""
    return max((check.get("code", "") for _, check in named_checks(content)), default="")


def _code_at_lock(draft: Draft) -> str:
    if not draft.content.reference:
        return code_digest(draft.feature, draft.files)
    # An amendment may come when the code is written, so it keeps what the lock saw.
    with suppress(OSError, DamagedLock):
        path = draft.feature.lock_file
        return code_when_red(parse_lock(path.read_bytes(), path).content)
    return ""
