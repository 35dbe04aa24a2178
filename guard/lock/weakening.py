"""What an amendment takes away: what it may never, and what only a person may accept."""

from goldguard.guard.dependencies.patterns import fits
from goldguard.guard.lock.deciding_settings import loosened_settings
from goldguard.guard.lock.draft import Draft
from goldguard.guard.lock.held_files import production_files
from goldguard.guard.lock.model import STRUCK, Content, superseded_note
from goldguard.guard.lock.proof import is_excused
from goldguard.guard.suites import Index


def lost_checks(before: Content, draft: Draft) -> list[str]:
    """Objections to checks that the draft drops.

    A check may go only with its criteria, and one without any only once behaviour was superseded.
    A literal goes with the spec's own words.
    """
    after = draft.content.checks
    index = Index(list(draft.cases.values()))
    struck = {name for name, why in draft.content.waived.items() if why == STRUCK}
    in_force = draft.content.criteria.keys() - draft.content.superseded.keys() - struck
    in_force -= draft.content.deferred.keys()
    lost = []
    for name, check in before.checks.items():
        successors = [after[case.id] for case in index.matching(name)] if check.get("declared") else []
        successors += [after[name]] if name in after else []
        owed = in_force.intersection(check["criteria"])
        is_needed = owed or not (check["criteria"] or draft.content.superseded)
        if is_needed and not successors and not check.get("literal"):
            lost.append(
                f"{name} would be lost. If it has a new name, add `--rename OLD NEW`; "
                "if another feature replaces its behaviour, `--supersede CRITERION --by FEATURE`."
            )
    return lost


def weakenings(locked: Content, before: Content, after: Content) -> list[str]:
    """Changes to what is asked, and not only to how. `before` is `locked` under its new names."""
    old, new = before.checks, after.checks
    # A further check of what has its evidence makes nothing easier, red or not.
    backed = before.covered.union(*(check["criteria"] for check in new.values() if check["red"]))
    reasons = [
        f"{name} changed in the spec"
        for name, digest in before.criteria.items()
        if after.criteria.get(name) != digest
    ]
    reasons += [f"{name} is newly waived" for name in after.waived if name not in before.waived]
    reasons += [
        f"{name} was locked, and is deferred" for name in sorted(before.covered & after.deferred.keys())
    ]
    reasons += [superseded_note(name) for name in after.superseded if name not in locked.superseded]
    reasons += [
        f"the spec's example {name} is gone"
        for name, check in old.items()
        if check.get("literal") and name not in new
    ]
    reasons += [
        f"{name} is newly excused as already green"
        for name, check in new.items()
        if is_excused(check)
        and not (is_excused(old[name]) if name in old else backed >= set(check["criteria"]))
    ]
    reasons += [
        f"{name} is gone"
        for name, check in old.items()
        if not (check["criteria"] or check.get("literal") or check.get("declared") or name in new)
    ]
    return reasons + [
        f"the setting {key} changed" for key in loosened_settings(before.settings, after.settings)
    ]


def newly_production(before: Content, draft: Draft) -> list[str]:
    """What was locked or kept empty, and is now said to be production's."""
    stated = production_files(draft.feature)
    return [
        f"{name} is newly listed as a production file"
        for name in stated
        if f"!{name}" not in before.no_new_files
        and (
            any(fits(locked, [name]) for locked in before.files.keys() - draft.files)
            or any(fits(kept, [name]) or fits(name, [kept]) for kept in before.no_new_files)
        )
    ]
