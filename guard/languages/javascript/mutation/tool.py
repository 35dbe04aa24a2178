"""JavaScript and TypeScript: the project's own Stryker makes the mutants and runs the tests on them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from goldguard.core.artifacts import Record
from goldguard.core.project import Project
from goldguard.guard.languages.javascript.mutation.stryker_run import SUFFIXES as SUFFIXES
from goldguard.guard.languages.javascript.mutation.stryker_run import Setup, run_stryker
from goldguard.guard.lock.model import digest_of
from goldguard.guard.mutation.mutant import Mutant, offset_of
from goldguard.guard.mutation.outcome import (
    INVALID,
    KILLED,
    NOT_COVERED,
    OUT_OF_MEMORY,
    SURVIVED,
    TIMED_OUT,
    Outcome,
)
from goldguard.guard.mutation.reach import vectors_reaching
from goldguard.guard.mutation.tool import Lab, Plan, Source, Survey
from goldguard.guard.mutation.worker import Worker
from goldguard.guard.source.disk import ancestors

NAME = "Stryker"

_CONFIGURATIONS = [
    f"{dot}stryker.{word}.{suffix}"
    for dot in ("", ".")
    for word in ("conf", "config")
    for suffix in ("json", "js", "mjs", "cjs")
]
_PROGRAM = "node_modules/@stryker-mutator/core/bin/stryker.js"
_STATUSES = {
    "Killed": KILLED,
    "Survived": SURVIVED,
    "NoCoverage": NOT_COVERED,
    "Timeout": TIMED_OUT,
    "CompileError": INVALID,
    "RuntimeError": INVALID,
}
_NO_MEMORY = re.compile(r"OutOfMemory|out of memory|SIGKILL|allocation failed")


def obstacle(project: Project, file: str) -> str:
    setup = _setup(project, file)
    if setup is None:
        return "Stryker is not configured: `npm init stryker` adds it to the project"
    return (
        ""
        if setup.program
        else f"Stryker is configured in {setup.configuration}, but not installed: `npm ci`"
    )


def survey(lab: Lab, sources: Mapping[str, Source]) -> Survey:
    """Stryker takes whole ranges of lines, so a shard takes whole files."""
    by_setup: dict[Setup, dict[str, Source]] = defaultdict(dict)
    for file, source in sources.items():
        if (setup := _setup(lab.project, file)) and lab.takes(file):
            by_setup[setup][file] = source
    plans = []
    for setup, files in by_setup.items():
        report, reach = run_stryker(lab, setup, files), vectors_reaching(lab, files)
        basis = digest_of([lab.context(()), setup.configuration])
        for mutant, outcome, criteria in _results(lab, setup, files, report):
            reached = reach[mutant.file]
            plans.append(
                Plan(mutant, partial(_known, outcome), criteria, reached.vectors, reached.targets, basis)
            )
    return Survey(plans)


def _known(outcome: Outcome, _: Worker) -> Outcome:
    return outcome


def _setup(project: Project, file: str) -> Setup | None:
    for folder in reversed(ancestors(file)):
        for name in _CONFIGURATIONS:
            if (project.root / folder / name).is_file():
                home = project.root / folder
                programs = (
                    str(place / _PROGRAM) for place in [home, *home.parents] if (place / _PROGRAM).is_file()
                )
                return Setup(posixpath.join(folder, name), next(programs, ""))
    return None


def _results(
    lab: Lab, setup: Setup, sources: Mapping[str, Source], report: Record
) -> Iterator[tuple[Mutant, Outcome, list[str]]]:
    tests = _tests(lab, setup, report)
    for name, entry in report["files"].items():
        file = posixpath.normpath(posixpath.join(setup.home, name))
        text = sources[file].text
        for found in entry["mutants"]:
            if found["status"] not in _STATUSES:
                continue
            status = _STATUSES[found["status"]]
            is_refused = status != SURVIVED and _NO_MEMORY.search(found.get("statusReason") or "")
            status = OUT_OF_MEMORY if is_refused or found["id"] in report["stopped"] else status
            killers = [tests[test][0] for test in found.get("killedBy") or [] if test in tests]
            # Without coverage, as with Stryker's command runner, any test may have run it.
            reaching = found.get("coveredBy") or (tests if status != NOT_COVERED else [])
            start, end = (_offset(text, found["location"][side]) for side in ("start", "end"))
            yield (
                _mutant(file, text, start, end, found),
                Outcome(status, min(killers, default="")),
                [criterion for test in reaching if test in tests for criterion in tests[test][1]],
            )


def _mutant(file: str, text: str, start: int, end: int, found: Record) -> Mutant:
    """Stryker swaps nodes. As text, an operator that binds less tightly than the old one needs brackets."""
    new = found["replacement"]
    is_in_a_chain = text[:start].rstrip().endswith(("&&", "??")) or text[end:].lstrip().startswith(
        ("&&", "??")
    )
    needs_brackets = found["mutatorName"] == "LogicalOperator" and is_in_a_chain
    return Mutant.trimmed(file, text, start, end, f"({new})" if needs_brackets else new)


def _offset(text: str, place: Record) -> int:
    """Columns count UTF-16 units, from 1."""
    start, units = offset_of(text, place["line"]), place["column"] - 1
    return start + len(text[start : start + units].encode("utf-16-le")[: 2 * units].decode("utf-16-le"))


def _tests(lab: Lab, setup: Setup, report: Record) -> dict[str, tuple[str, list[str]]]:
    """By Stryker's id: our name for the test, and its criteria. A runner may name no file, or no test."""
    locked = {name: check for name, check in (lab.tests or {}).items() if check["file"].endswith(SUFFIXES)}
    by_words = {(check["file"], _words(name.partition("::")[2])): name for name, check in locked.items()}
    found = {}
    for name, entry in (report.get("testFiles") or {}).items():
        file = posixpath.normpath(posixpath.join(setup.home, name)) if name else ""
        in_file = [own for own, check in locked.items() if file in ("", check["file"])]
        for test in entry["tests"]:
            exact = by_words.get((file, _words(test["name"])))
            criteria = [
                criterion for own in ([exact] if exact else in_file) for criterion in locked[own]["criteria"]
            ]
            found[test["id"]] = (exact or (f"{file}::{test['name']}" if file else "the tests"), criteria)
    return found


def _words(name: str) -> str:
    return " ".join(re.findall(r"\w+", name))
