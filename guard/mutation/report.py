"""The stage's result for people: on the terminal, in Markdown, and as tasks."""

import math
from collections import defaultdict
from collections.abc import Iterator

from goldguard.core import markdown
from goldguard.core.terminal import clipped, counted, say
from goldguard.guard.mutation.outcome import (
    NOT_COVERED,
    OUT_OF_MEMORY,
    TIMED_OUT,
    UNNOTICED,
    UNTRIED,
    WAIVED,
    Finding,
    MutationResult,
)
from goldguard.guard.mutation.score import count_tried, survivors_in

_SHOWN = 50


def mutation_summary(result: MutationResult) -> str:
    if result["score"] is None:
        reason = ("inconclusive: " if result["inconclusive"] else "") + result["reason"]
        return f"{reason.rstrip('.')}; {_extent(result)}" if result["total"] != 0 else reason
    judged = {status: number for status, number in result["counts"].items() if number and status != UNTRIED}
    counts = ", ".join(f"{number:,} {_words(status)}" for status, number in judged.items())
    # Rounded down, so that a score below the minimum never reads as reaching it.
    score = math.floor(round(result["score"] * 100, 9)) / 100
    return f"score {score:.2f}: {counts}; {_extent(result)} (confinement: {result['confinement']})"


def _extent(result: MutationResult) -> str:
    tried, total, emptied = result["tried"], result["total"], result["emptied"]
    if total is None:
        return f"tried {counted(tried, 'mutant')}, with no time to count the rest"
    functions = f" and {count_tried(emptied):,} of {counted(len(emptied), 'emptied function')}" * bool(
        emptied
    )
    return f"tried {tried:,} of {counted(total, 'mutant')}{functions}"


def emptied_notes(emptied: list[Finding], notice_nothing: list[str]) -> Iterator[str]:
    if notice_nothing:
        criteria = _first_few(notice_nothing, _SHOWN)
        yield f"The checks of {criteria} notice nothing: they pass whichever of their functions is emptied."
    if unnoticed := [one for one in emptied if one["status"] in UNNOTICED]:
        places = [f"{one['function']} ({one['file']}:{one['line']})" for one in unnoticed]
        yield f"No check fails with {counted(len(places), 'function')} emptied: {_first_few(places)}."


def shortfall(result: MutationResult) -> str:
    """Why the result does not reach the minimum. Empty if it does, or none applies."""
    least = result["min_score"]
    if least is None or result["verdict"] == "PASS" or result["landed"]:
        return ""
    if result["score"] is None:
        return f"There is no score, and the minimum is {least:g}."
    return f"The score is below the minimum of {least:g}."


def headline(mutant: Finding) -> str:
    ran = f"; run by the checks of {_first_few(mutant['criteria'], 12)}" if mutant["criteria"] else ""
    return f"{mutant['file']}:{mutant['line']} {_words(mutant['status'])} ({mutant['id']}){ran}"


def print_mutation(result: MutationResult) -> None:
    survivors = survivors_in(result)
    for mutant in survivors[:_SHOWN]:
        say(clipped(headline(mutant), 300), "bold")
        for line in mutant["diff"].split("\n"):
            say(f"  {clipped(line, 300)}", "red" if line.startswith("-") else "green")
        if "vector" in mutant:
            say("  This vector would kill it:\n    " + mutant["vector"].rstrip().replace("\n", "\n    "))
    if len(survivors) > _SHOWN:
        say(f"... and {len(survivors) - _SHOWN:,} more, in mutation.json")
    for mutant in result["mutants"]:
        if mutant["status"] in (TIMED_OUT, OUT_OF_MEMORY):
            say(f"{mutant['file']}:{mutant['line']} {_words(mutant['status'])} ({mutant['id']})", "dim")
    if weak := _weakest(result):
        say(f"\nWeakest criteria: {', '.join(weak[:8])}")
    for note in result["notes"]:
        say(f"[!] {note}", "yellow")
    colour = {"PASS": "green", "FAIL": "red"}.get(result["verdict"], "yellow")
    summary = mutation_summary(result).rstrip(".")
    say(f"{result['verdict']}  {result['feature']}: {summary}. {shortfall(result)}".rstrip(), colour)


def mutants_markdown(result: MutationResult) -> list[str]:
    """Sections on what survived and what was waived. There are none if all were killed."""
    survivors = survivors_in(result)
    sections = ["## Surviving mutants"] if survivors else []
    if weak := _weakest(result):
        sections.append(markdown.plain(f"Weakest criteria: {', '.join(weak)}."))
    for mutant in survivors[:_SHOWN]:
        sections += mutant_markdown(mutant)
    if len(survivors) > _SHOWN:
        sections.append(f"And {len(survivors) - _SHOWN:,} more, in `mutation.json`.")
    if waived := [mutant for mutant in result["mutants"] if mutant["status"] == WAIVED]:
        sections += ["## Waived mutants", *(part for mutant in waived for part in mutant_markdown(mutant))]
    return sections


def mutant_markdown(mutant: Finding) -> list[str]:
    reason = f". Reason: {mutant['waiver']}" if "waiver" in mutant else ""
    parts = [markdown.plain(headline(mutant) + reason), markdown.fenced(mutant["diff"], "diff")]
    if "vector" in mutant:
        parts += ["This vector would kill it:", markdown.fenced(mutant["vector"].rstrip(), "yaml")]
    return parts


def mutation_tasks(result: MutationResult) -> dict[str, str]:
    """One task a file, by its path. A task for each mutant would bury the others."""
    by_file: dict[str, list[Finding]] = defaultdict(list)
    for mutant in survivors_in(result):
        by_file[mutant["file"]].append(mutant)
    tasks = {}
    for file, mutants in by_file.items():
        lines = [str(line) for line in dict.fromkeys(mutant["line"] for mutant in mutants)]
        covered = [mutant for mutant in mutants if mutant["status"] != NOT_COVERED]
        criteria = sorted({name for mutant in covered for name in mutant["criteria"]})
        tasks[file] = (
            f"Amend the checks to kill {counted(len(mutants), 'surviving mutant')} in {markdown.code(file)} "
            f"(line {_first_few(lines)}; see verification.md)"
            + (f", for {markdown.plain(_first_few(criteria))}" if criteria else "")
        )
    return tasks


def _weakest(result: MutationResult) -> list[str]:
    shares = {}
    for name, tally in result["criteria"].items():
        if survived := tally["survived"]:
            judged = survived + tally["killed"]
            shares[f"{name} ({survived} of {judged} survived)"] = survived / judged
    return sorted(shares, key=lambda text: -shares[text])


def _first_few(items: list[str], most: int = 5) -> str:
    return ", ".join([*items[:most], "..."] if len(items) > most else items)


def _words(status: str) -> str:
    return status.replace("_", " ")
