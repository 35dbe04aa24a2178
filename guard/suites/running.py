"""Running every suite of a project."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from goldguard.core.project import Project
from goldguard.core.tree import code_files
from goldguard.guard.harness.script_imports import SUFFIXES
from goldguard.guard.suites.attempt import attempt
from goldguard.guard.suites.builds import failed_build
from goldguard.guard.suites.commands import suite_commands
from goldguard.guard.suites.declared import with_declarations
from goldguard.guard.suites.reports import Findings
from goldguard.guard.suites.results import Problem, SuiteRun
from goldguard.guard.suites.script_tampering import files_replacing_expect

_SOURCE = (".py", ".go", *SUFFIXES)


def run_suites(
    project: Project,
    *,
    files: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    locked: Sequence[str] | None = None,
) -> list[SuiteRun]:
    """Build, then run each suite once. With `files`, a runner that can leave out other test files does so.

    `locked` are the files that no other test may help to pass: by default, those of every lock.json.
    """
    commands = suite_commands(project)
    if commands and (failure := failed_build(project, env or {})):
        return [failure]
    guarded = set(_locked_files(project) if locked is None else locked)
    return [_run(project, command, files, env or {}, guarded) for command in commands]


def _run(
    project: Project, command: str, files: Sequence[str], env: Mapping[str, str], locked: set[str]
) -> SuiteRun:
    sources = [path for path in code_files(project.root) if path.endswith(_SOURCE)] if locked else []
    before = {path: _stamp(project.root / path) for path in [*locked, *sources]}
    ran = attempt(project, command, files, env)
    findings = ran.findings
    written = sorted(path for path, stamp in before.items() if _stamp(project.root / path) != stamp)
    findings.leaks += [Problem("", f"{path} was written to.") for path in written if path not in locked]
    if any(leak.file not in locked for leak in findings.leaks):
        _confirm_apart(project, command, env, locked, findings)
    for path in filter(locked.__contains__, written):
        findings.add_problem(path, "This locked file was written to while the tests ran.")
    if {"vitest", "jest"}.intersection(findings.runners):
        for path in files_replacing_expect(findings):
            findings.add_problem(path, "Changes what `expect` accepts, so the results cannot be trusted.")
    cases = with_declarations(project.root, list(findings.cases.values()))
    runner = "+".join(sorted(findings.runners)) or "unknown"
    return SuiteRun(command, runner, ran.status, cases, findings.problems, ran.output)


def _confirm_apart(
    project: Project, command: str, env: Mapping[str, str], locked: set[str], findings: Findings
) -> None:
    """Honest tests leave things patched too. But a locked test must also pass without them."""
    passed = [case for case in findings.cases.values() if case.outcome == "passed" and case.file in locked]
    if not passed:
        return
    apart = attempt(project, command, sorted({case.file for case in passed}), env).findings
    leak = next(leak for leak in findings.leaks if leak.file not in locked)
    for case in passed:
        again = apart.cases.get(case.id)
        if again is None or again.outcome != "passed":
            message = findings.line(f"Passes only beside tests that are not locked: {leak.message}")
            findings.cases[case.id] = replace(
                case, outcome="failed", message=message, cause=f"failure in {case.file}"
            )


def _stamp(path: Path) -> tuple[int, int] | None:
    """Unlike the time of modification, a program cannot set this one back."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns


def _locked_files(project: Project) -> list[str]:
    paths: list[str] = []
    for feature in project.features():
        # A lock that is missing or damaged is for `verify-lock` to report.
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            paths += json.loads(feature.lock_file.read_bytes())["files"].keys()
    return paths
