"""The proof of an amendment's checks: red on today's code, or else red by knock-out."""

from collections.abc import Collection

from goldguard.guard.lock.amend_plan import Amendment
from goldguard.guard.lock.draft import Draft
from goldguard.guard.lock.knock_out import knock_out
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import Check
from goldguard.guard.lock.proof import BY_KNOCK_OUT, is_excused, note_code, record_proof, trials_of
from goldguard.guard.lock.unbuilt_stories import green_too_soon

_PASSES = "passes with the feature's code knocked out, so it would check nothing."
_IF_OLDER = "If it checks older behaviour, excuse it in the table: `already green: <reason>`."


def prove_again(draft: Draft, amendment: Amendment, affected: Collection[str], ledger: Ledger) -> list[str]:
    """Prove the new and the `affected` checks; the others keep their proof.

    Objections go into the draft. Returns the reasons why only a person can accept the amendment.
    """
    before, place = amendment.before, len(amendment.lock.history)
    old, checks = before.checks, draft.content.checks
    for name, check in checks.items():
        check.update(_kept(old[name]) if name in old else {"added": place})  # type: ignore[typeddict-item]
    due = [
        name
        for name in checks
        if name in affected or _is_new(checks[name], old.get(name), name in draft.already_green)
    ]
    has_vectors = any(name not in draft.content.tests for name in due)
    today = trials_of(draft.cases.values(), ledger.oracle.trials(draft.feature) if has_vectors else {})
    green = [name for name in due if name in today and today[name].outcome == "passed"]
    if too_soon := list(green_too_soon(draft, before, amendment.criteria, green)):
        draft.objections += too_soon
        return []
    doubted = [name for name in green if _must_be_red(name, draft, old.get(name))]
    knocked = knock_out(draft.feature, ledger, draft.content, draft.files, doubted) if doubted else {}
    # An excuse stands where the knock-out cannot tell.
    told = {
        name: one
        for name, one in knocked.items()
        if one.outcome != "broken" or name not in draft.already_green
    }
    proof = record_proof(draft, today | told, due)
    for name in due:
        check, was = checks[name], old.get(name)
        if name in knocked and check["red"]:
            check["proof"] = f"{BY_KNOCK_OUT}: {knocked[name].message}"
            if check.get("added"):
                check.pop("code", None)
        elif was and was["red"] and not is_excused(check):
            check["red"] = True  # What was red once must be red in every later proof.
    note_code(draft, [name for name in due if name not in old and name not in knocked])
    for name in (name for name, trial in knocked.items() if trial.outcome == "passed"):
        if name in old and old[name]["red"]:
            draft.objections.append(f"{name} {_PASSES} It was red when it was locked.")
        elif name not in draft.already_green:
            draft.objections.append(f"{name} {_PASSES} {_IF_OLDER}")
    # The reason is committed, and only that of a knock-out is free of values.
    unproved = {
        name: why if name in knocked else "it does not run on today's code"
        for name, why in proof.broken.items()
        if name in knocked or name in old
    }
    draft.objections += [
        f"{name} is broken, not red: {why}" for name, why in proof.broken.items() if name not in unproved
    ]
    changed = (name for name in unproved if name in old and _must_be_red(name, draft, old[name]))
    return [f"{name} is not proved again, because {unproved[name]}" for name in changed][:1]


def _kept(check: Check) -> dict[str, object]:
    return {key: value for key, value in check.items() if key in ("red", "proof", "code", "added")}


def _is_new(check: Check, old: Check | None, has_excuse: bool) -> bool:
    """True also for a locked check that was never proved as what it is now."""
    if old is None or old.get("declared"):
        return True
    is_evidence_now = bool(check["criteria"]) and not old["criteria"]
    return not old["red"] and (is_evidence_now or is_excused(old) != has_excuse)


def _must_be_red(name: str, draft: Draft, old: Check | None) -> bool:
    if old and is_excused(old) and name in draft.already_green:
        return False
    test = draft.content.tests.get(name)
    return test is None or bool(test["criteria"]) or bool(old and old["red"])
