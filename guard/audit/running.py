"""Running the linked files of tests, and a feature's vectors, for an audit."""

from collections.abc import Collection
from dataclasses import dataclass, field

from goldguard.core.project import Project
from goldguard.core.terminal import Progress, counted
from goldguard.guard.audit.documents import Documents
from goldguard.guard.audit.tables import Tables
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.oracle import Trial
from goldguard.guard.suites import Case, run_suites
from goldguard.guard.suites.commands import commands_for

VECTOR = "vector "
_NO_COMMAND = "No test command was found for it. Set test_cmd in .specify/goldguard.yml."


@dataclass
class Ran:
    """The cases that were reported, and why each of the other files gave none."""

    cases: dict[str, Case] = field(default_factory=dict)
    silent: dict[str, str] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)


def run_files(project: Project, files: Collection[str]) -> Ran:
    if not files:
        return Ran()
    wanted = sorted(files)
    with Progress(f"Running {counted(len(wanted), 'linked file')} of tests"):
        runs = run_suites(project, files=wanted, locked=(), commands=commands_for(project, wanted))
    cases = {case.id: case for run in runs for case in run.cases if case.file in files}
    by_file = {problem.file: problem.message for run in runs for problem in run.problems}
    idle = [
        f"`{run.command}`: {problem.message}"
        for run in runs
        for problem in run.problems
        if not run.cases and problem.file not in files
    ]
    usual = " ".join(idle) or ("The test command does not run it." if runs else _NO_COMMAND)
    reported = {case.file for case in cases.values()}
    doubts = [f"{one.file}: {one.message}" for run in runs for one in run.problems if one.is_tampering]
    return Ran(cases, {file: by_file.get(file, usual) for file in wanted if file not in reported}, doubts)


def vector_links(documents: Documents, ledger: Ledger, tables: Tables) -> dict[str, list[str]]:
    """The criteria of each vector. An example in the spec counts once a lock has shown that it runs."""
    locked = documents.lock.vectors if documents.lock else {}
    found = {name: check["criteria"] for name, check in locked.items()}
    if documents.criteria and documents.feature.vectors_file.exists():
        with documents.noting_errors():
            vectors = ledger.oracle.vectors(documents.feature)
            listed = {name: link.criteria for name, link in tables.table(documents, vectors).vectors.items()}
            written = {
                name: [*one.covers, *listed.get(name, [])]
                for name, one in vectors.items()
                if not one.is_literal
            }
            found = written | {name: criteria for name, criteria in found.items() if name in vectors}
    return {VECTOR + name: list(dict.fromkeys(criteria)) for name, criteria in found.items()}


def run_vectors(documents: Documents, ledger: Ledger) -> dict[str, Trial]:
    with documents.noting_errors():
        return {VECTOR + name: trial for name, trial in ledger.oracle.trials(documents.feature).items()}
    return {}
