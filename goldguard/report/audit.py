"""An audit as its reports show it: counts, the gaps in order of weight, and the next command."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from goldguard.guard.audit.outputs import Audit, AuditedCriterion, AuditVerdict
from goldguard.report.stories import NO_STORY

_NO_PRIORITY = 100
_KINDS = ("scenario", "requirement", "edge", "success")


@dataclass(frozen=True)
class Share:
    """The criteria of one story or feature, without those that need no check."""

    criteria: list[AuditedCriterion]

    @property
    def linked(self) -> int:
        return sum(bool(criterion["evidence"]) for criterion in self.criteria)

    @property
    def tone(self) -> str:
        if any(criterion["verdict"] == "FAILING" for criterion in self.criteria):
            return "bad"
        return "none" if not self.linked else "good" if self.linked == len(self.criteria) else "weak"

    @property
    def tally(self) -> str:
        counts = Counter(criterion["verdict"] for criterion in self.criteria)
        return ", ".join(f"{counts[name]:,} {name}" for name in get_args(AuditVerdict) if counts[name])

    def __str__(self) -> str:
        return f"{self.linked}/{len(self.criteria)}" + " ✗" * (self.tone == "bad")


def share_of(*audits: Audit) -> Share:
    return Share([one for audit in audits for one in audit["criteria"] if not one["excuse"]])


def stories_of(audit: Audit) -> dict[str, Share]:
    shares: dict[str, Share] = {}
    for criterion in share_of(audit).criteria:
        shares.setdefault(criterion["story"] or NO_STORY, Share([])).criteria.append(criterion)
    return shares


def story_names(audits: Sequence[Audit]) -> list[str]:
    """The columns of the overview."""
    names = {name for audit in audits for name in stories_of(audit)}
    return sorted(names, key=lambda name: (name == NO_STORY, len(name), name))


def weight(criterion: AuditedCriterion) -> tuple[bool, bool, int, int]:
    """A sorting key: failures first, then gaps by their story's priority, then all else."""
    priority = (criterion["priority"] or _NO_PRIORITY) if criterion["story"] else _NO_PRIORITY + 1
    return criterion["verdict"] != "FAILING", not is_gap(criterion), priority, _KINDS.index(criterion["kind"])


def by_weight(audit: Audit) -> list[AuditedCriterion]:
    return sorted(audit["criteria"], key=weight)


def is_gap(criterion: AuditedCriterion) -> bool:
    return criterion["verdict"] in ("FAILING", "UNCHECKED") and not criterion["excuse"]


def gaps_of(audits: Sequence[Audit]) -> list[tuple[Audit, AuditedCriterion]]:
    """The gaps in order of weight. Those of a feature that is not built are no surprise, and come last."""
    gaps = [(audit, one) for audit in audits for one in audit["criteria"] if is_gap(one)]
    return sorted(gaps, key=lambda gap: (gap[0]["state"] in ("not built", "retired"), weight(gap[1])))


def hints(criterion: AuditedCriterion) -> list[str]:
    """What failed or gave no result, or else which tests may check it."""
    outcomes = [f"{name}: {outcome}" for name, outcome in criterion["outcomes"].items()]
    return outcomes or [f"suggested: {test}" for test in criterion["suggested"]]


def missing_lines(audits: Sequence[Audit]) -> list[str]:
    return [
        f"{audit['tasks']}:{missing['line']}: {missing['task']} names {missing['path']}"
        for audit in audits
        for missing in audit["missing_files"]
    ]


def remarks(audits: Sequence[Audit]) -> list[str]:
    """The problems and then the notes, each once."""
    lines = [line for audit in audits for line in audit["problems"]]
    return list(dict.fromkeys([*lines, *(line for audit in audits for line in audit["notes"])]))


def next_step(audits: Sequence[Audit]) -> str:
    """The command for the built feature that is nearest to adoption, or else for the first that is open."""
    if any(audit["state"] == "lock lost" for audit in audits):
        return (
            "`goldguard restore`. If that cannot bring the lock back, a person runs `goldguard lock --again`"
        )
    built = [audit for audit in audits if audit["state"] == "built" and audit["criteria"]]
    if built:
        audit = max(built, key=lambda one: (share_of(one).tone != "bad", share_of(one).linked))
        named, share = f"--feature {shlex.quote(audit['selector'])}", share_of(audit)
        linking = f"/speckit-adopt, or by hand `goldguard work-list --adopt {named}`"
        if share.tone == "bad":
            return f"mend what fails, then `goldguard adopt {named}`"
        if not share.linked:
            return f"link tests to the criteria with {linking}"
        more = f" To close its gaps first: {linking}" * (share.linked < len(share.criteria))
        return f"`goldguard adopt {named}` locks what is linked.{more}"
    for audit in (audit for audit in audits if audit["state"] == "not built" and audit["criteria"]):
        named = f"--feature {shlex.quote(audit['selector'])}"
        return (
            f"/speckit-tests, or by hand `goldguard work-list {named}`. "
            f"If it is built though its tasks are not ticked: `goldguard adopt {named}`"
        )
    return (
        "`goldguard verify --all`"
        if any(one["state"] == "locked" for one in audits)
        else "`goldguard status`"
    )
