"""JavaScript and TypeScript: the project's own Stryker makes the mutants and runs the tests on them."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from goldguard.core.project import Project
from goldguard.core.values import digest_of
from goldguard.guard.languages.javascript.mutation.stryker_run import SUFFIXES as SUFFIXES
from goldguard.guard.languages.javascript.mutation.stryker_run import Reported, Setup, run_stryker
from goldguard.guard.mutation.mutant import Mutant, offset_of
from goldguard.guard.mutation.outcome import NOT_COVERED, OUT_OF_MEMORY, SURVIVED, Outcome, Status
from goldguard.guard.mutation.tool import Batch, ReadyMutant, Session, Source
from goldguard.guard.mutation.worker import Worker
from goldguard.guard.source.disk import ancestors

NAME = "Stryker"
RUNNERS: tuple[str, ...] = ("node", "npm", "npx", "pnpm", "yarn", "vitest", "jest")

_NAMES = ("stryker.conf", "stryker.config", ".stryker.conf", ".stryker.config")
_CONFIGURATIONS = [f"{name}.{suffix}" for name in _NAMES for suffix in ("json", "js", "mjs", "cjs")]
_PROGRAM = "node_modules/@stryker-mutator/core/bin/stryker.js"
_STATUSES: dict[str, Status] = {
    "Killed": "killed",
    "Survived": "survived",
    "NoCoverage": "not_covered",
    "Timeout": "timed_out",
    "CompileError": "invalid",
    "RuntimeError": "invalid",
}
_NO_MEMORY = re.compile(r"OutOfMemory|out of memory|SIGKILL|allocation failed")


def obstacle(project: Project, file: str) -> str:
    setup = _setup(project, file)
    if setup is None:
        return "Stryker is not configured: `npm init stryker` adds it to the project"
    if not setup.program:
        return f"Stryker is configured in {setup.configuration}, but not installed: `npm ci`"
    return ""


def prepare(session: Session, sources: Mapping[str, Source]) -> Batch:
    """Run Stryker, which tries the mutants too. It takes ranges of lines, so a shard takes whole files."""
    by_setup: dict[Setup, dict[str, Source]] = defaultdict(dict)
    for file, source in sources.items():
        if (setup := _setup(session.project, file)) and session.is_in_shard(file):
            by_setup[setup][file] = source
    ready = []
    for setup, files in by_setup.items():
        report, targets = run_stryker(session, setup, files), session.targets_using(files)
        cache_key = digest_of([session.digest_without(()), setup.configuration])
        for mutant, outcome, criteria in _results(session, setup, files, report):
            vectors, known = session.vectors_of(targets[mutant.file]), partial(_known, outcome)
            ready.append(ReadyMutant(mutant, known, criteria, vectors, targets[mutant.file], cache_key))
    return Batch(ready)


def _known(outcome: Outcome, _: Worker) -> Outcome:
    return outcome


def _setup(project: Project, file: str) -> Setup | None:
    for folder in reversed(ancestors(file)):
        for name in _CONFIGURATIONS:
            if (project.root / folder / name).is_file():
                home = project.root / folder
                programs = filter(os.path.isfile, (str(place / _PROGRAM) for place in [home, *home.parents]))
                return Setup(posixpath.join(folder, name), next(programs, ""))
    return None


def _results(
    session: Session, setup: Setup, sources: Mapping[str, Source], report: Reported
) -> Iterator[tuple[Mutant, Outcome, list[str]]]:
    names, criteria = _tests(session, setup, report)
    for name, entry in report["files"].items():
        file = posixpath.normpath(posixpath.join(setup.home, name))
        for found in entry["mutants"]:
            if not (status := _STATUSES.get(found["status"])):
                continue
            if status == SURVIVED and not report["has_tests"]:
                status = NOT_COVERED
            is_refused = status != SURVIVED and _NO_MEMORY.search(found.get("statusReason") or "")
            status = OUT_OF_MEMORY if is_refused or found["id"] in report["stopped"] else status
            killers = [names[test] for test in found.get("killedBy") or [] if test in names]
            # Without coverage, as with Stryker's command runner, any test may have run it.
            reaching = found.get("coveredBy") or (names if status != NOT_COVERED else [])
            reached = [criterion for test in reaching for criterion in criteria.get(test, [])]
            yield _mutant(file, sources[file].text, found), Outcome(status, min(killers, default="")), reached


def _mutant(file: str, text: str, found: Reported) -> Mutant:
    """Stryker's change of a node as an edit of text, where a looser operator needs brackets."""
    start, end = (_offset(text, found["location"][side]) for side in ("start", "end"))
    new, tight = found["replacement"], ("&&", "??")
    is_in_a_chain = text[:start].rstrip().endswith(tight) or text[end:].lstrip().startswith(tight)
    needs_brackets = found["mutatorName"] == "LogicalOperator" and is_in_a_chain
    return Mutant.trimmed(file, text, start, end, f"({new})" if needs_brackets else new)


def _offset(text: str, place: Reported) -> int:
    """The index in the text of one of Stryker's places, whose columns count UTF-16 units from 1."""
    start, units = offset_of(text, place["line"]), place["column"] - 1
    return start + len(text[start : start + units].encode("utf-16-le")[: 2 * units].decode("utf-16-le"))


def _tests(session: Session, setup: Setup, report: Reported) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Our name and the criteria of each test, by Stryker's id. A runner may name no file, or no test."""
    locked = session.suites.locked_in(SUFFIXES)
    by_words = {(check.file, _words(name.partition("::")[2])): name for name, check in locked.items()}
    names, criteria = {}, {}
    for name, entry in (report.get("testFiles") or {}).items():
        file = posixpath.normpath(posixpath.join(setup.home, name)) if name else ""
        in_file = [own for own, check in locked.items() if file in ("", check.file)]
        for test in entry["tests"]:
            exact = by_words.get((file, _words(test["name"])))
            names[test["id"]] = exact or (f"{file}::{test['name']}" if file else "the tests")
            candidates = [exact] if exact else in_file
            criteria[test["id"]] = [criterion for own in candidates for criterion in locked[own].criteria]
    return names, criteria


def _words(name: str) -> str:
    return " ".join(re.findall(r"\w+", name))
