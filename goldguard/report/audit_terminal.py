"""The report that `audit` prints."""

from collections.abc import Sequence

from goldguard.core.terminal import clipped, counted, say
from goldguard.guard.audit.outputs import Audit
from goldguard.report.audit import gaps_of, hints, missing_lines, next_step, remarks, share_of
from goldguard.report.stories import bar

_COLOURS = {"good": "green", "bad": "red", "weak": "yellow", "none": ""}
_MOST = 12


def print_audits(audits: Sequence[Audit]) -> None:
    width = max(len(audit["feature"]) for audit in audits)
    for audit in audits:
        share = share_of(audit)
        tally = share.tally or ("its spec cannot be read" if audit["problems"] else "nothing to check")
        line = f"{bar(share.linked, len(share.criteria))} {audit['state']:<9}  {tally}"
        say(f"{audit['feature']:<{width}}  {line}", _COLOURS[share.tone])
    if len(audits) == 1:
        _print_links(audits[0])
    _print_gaps(audits)
    missing = missing_lines(audits)
    if missing:
        say("\nTicked tasks whose files do not exist:", "bold")
        _print_some([f"  {line}" for line in missing], len(audits), "")
    if remarked := remarks(audits):
        say()
        _print_some([f"[!] {line}" for line in remarked], len(audits), "yellow")
    whole = share_of(*audits)
    say(f"\n{whole.linked:,} of {counted(len(whole.criteria), 'criterion', 'criteria')} linked to a check.")
    say(f"Next: {next_step(audits)}", "bold")


def _print_links(audit: Audit) -> None:
    if linked := [one for one in audit["criteria"] if one["verdict"] in ("OK", "LINKED")]:
        say("\nLinked:", "bold")
    for one in linked:
        say(f"{one['verdict']:<9} {one['id']}  {clipped(', '.join(one['evidence']), 300)}", "green")


def _print_gaps(audits: Sequence[Audit]) -> None:
    gaps, is_alone = gaps_of(audits), len(audits) == 1
    if gaps:
        say("\nGaps, the highest priority first:", "bold")
    for audit, gap in gaps if is_alone else gaps[:_MOST]:
        name = gap["id"] if is_alone else f"{audit['feature']} {gap['id']}"
        priority = f" (P{gap['priority']})" if gap["priority"] else ""
        colour = "red" if gap["verdict"] == "FAILING" else "yellow"
        say(f"{gap['verdict']:<9} {name}{priority}  {clipped(gap['text'], 110)}", colour)
        for hint in hints(gap)[: 3 if is_alone else 1]:
            say(f"{'':<9} {clipped(hint, 300)}", "dim")
    if not is_alone and len(gaps) > _MOST:
        say(
            f"... and {len(gaps) - _MOST:,} more. `goldguard audit --feature NAME` lists one feature's, "
            "and `goldguard report --audit --all --html audit.html` all."
        )


def _print_some(lines: list[str], features: int, colour: str) -> None:
    shown = lines if features == 1 else lines[:_MOST]
    for line in shown:
        say(clipped(line, 600), colour)
    if len(lines) > len(shown):
        say(f"  ... and {len(lines) - len(shown):,} more, in the report")
