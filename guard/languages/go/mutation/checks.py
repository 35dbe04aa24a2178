"""A feature's Go tests: which code each one runs, and whether it notices a mutant."""

import posixpath
import re
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from goldguard.core.child import Finished
from goldguard.core.filetypes import GO, is_test_file
from goldguard.core.tree import code_files
from goldguard.guard.mutation.mutant import Emptied, Mutant, offset_of
from goldguard.guard.mutation.outcome import INVALID, KILLED, NOT_COVERED, SURVIVED, Inconclusive, Outcome
from goldguard.guard.mutation.tool import Session, why_failed
from goldguard.guard.mutation.worker import Worker, limit_hit

_TAGS = re.compile(r"\s--?tags[= ]['\"]?([\w,.]+)")
_BLOCK = re.compile(r"^(.+)/([^/]+\.go):(\d+)\.(\d+),(\d+)\.(\d+) \d+ (\d+)$", re.MULTILINE)
_STARTED = re.compile(r"^=== RUN +(\w+)", re.MULTILINE)

Block = tuple[tuple[int, int], tuple[int, int]]


@dataclass
class GoTest:
    """A test function. For each file that it was built with, `blocks` says which ones it ran."""

    file: str
    name: str
    criteria: list[str]
    seconds: float = 0
    blocks: dict[str, dict[Block, bool]] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return f"{self.file}::{self.name}"

    @property
    def package(self) -> str:
        return posixpath.dirname(self.file)


def build_tags(session: Session, option: str = "-tags") -> list[str]:
    found = _TAGS.search(" ".join(session.suites.commands()))
    return [f"{option}={found[1]}"] if found else []


class GoChecks:
    """The Go tests that count, by package."""

    def __init__(self, session: Session):
        self.tests, self._tags = _tests_that_count(session), build_tags(session)
        self._progress = session.progress

    def run_baseline(self, worker: Worker, packages: Sequence[str]) -> None:
        """Run each test alone with coverage, to find what it runs and how long it takes."""
        folders = {self._import_path(worker, package): package for package in packages}
        profile, limit = worker.scratch / "cover.out", worker.limits.package_seconds
        self._progress.begin("the tests without a mutant", len(self.tests))
        for package, tests in groupby(self.tests, lambda test: test.package):
            built = self._build(worker, package, "-cover", f"-coverpkg={','.join(folders)}")
            if built.status:
                raise Inconclusive(f"the tests of {package or '.'} do not build: {why_failed(built)}")
            for test in tests:
                started = time.monotonic()
                ran = self._run(worker, [test], limit, f"-test.coverprofile={profile}")
                if ran.status or ran.fault:
                    raise Inconclusive(f"{test.id} fails without any mutant: {why_failed(ran)}")
                test.seconds = time.monotonic() - started
                self._progress.advance()
                for path, name, *numbers in _BLOCK.findall(profile.read_text("utf-8")):
                    line, column, last, end, count = map(int, numbers)
                    blocks = test.blocks.setdefault(posixpath.join(folders.get(path, path), name), {})
                    blocks[(line, column), (last, end)] = count > 0

    def reaching(self, mutant: Mutant) -> list[GoTest]:
        place, package = _place(mutant.source, mutant.start), posixpath.dirname(mutant.file)
        found = []
        for test in self.tests:
            blocks = test.blocks.get(mutant.file, {})
            around = [ran for (start, end), ran in blocks.items() if start <= place < end]
            # Go counts neither constants nor a `case` line, so any test of their package may reach them.
            beside = (other for file, other in test.blocks.items() if posixpath.dirname(file) == package)
            if any(around or (ran for other in beside for ran in other.values())):
                found.append(test)
        return found

    def calling(self, function: Emptied) -> list[GoTest]:
        file, source = function.mutant.file, function.mutant.source
        # A body's first block starts at its brace, or at its first statement.
        first, last = _place(source, function.start - 1), _place(source, function.end)
        return [
            test
            for test in self.tests
            if any(ran and first <= start < last for (start, _), ran in test.blocks.get(file, {}).items())
        ]

    def trial(self, mutant: Mutant, must_build: bool, names: Collection[str], worker: Worker) -> Outcome:
        tests = [test for test in self.tests if test.id in names]
        with worker.rewritten({mutant.file: mutant.mutated}):
            if must_build and not tests and self._build(worker, posixpath.dirname(mutant.file)).status:
                return Outcome(INVALID)
            for package, group in groupby(tests, lambda test: test.package):
                chosen = list(group)
                if self._build(worker, package).status:
                    return Outcome(INVALID)
                seconds = worker.limits.seconds_for(sum(test.seconds for test in chosen))
                ran = self._run(worker, chosen, seconds, "-test.failfast", "-test.v")
                if ran.status or ran.fault:
                    started = _STARTED.findall(ran.stdout.decode(errors="replace"))
                    last = next((test for test in chosen if [test.name] == started[-1:]), chosen[0])
                    return Outcome(limit_hit(ran) or KILLED, last.id)
        return Outcome(SURVIVED if tests else NOT_COVERED)

    def _import_path(self, worker: Worker, package: str) -> str:
        listed = worker.run_tool(["go", "list", "-e", *self._tags, "."], worker.root / package)
        return listed.stdout.decode().strip()

    def _build(self, worker: Worker, package: str, *more: str) -> Finished:
        command = ["go", "test", "-c", "-ldflags=-s -w", "-o", str(worker.scratch / "go.test")]
        built = worker.run_tool([*command, "-vet=off", *self._tags, *more, "."], worker.root / package)
        if built.fault:
            raise Inconclusive(f"go could not build {package or '.'}: {why_failed(built)}")
        return built

    def _run(self, worker: Worker, tests: Sequence[GoTest], seconds: float, *more: str) -> Finished:
        # \z and not $, which systemd would expand.
        chosen = rf"-test.run=^({'|'.join(test.name for test in tests)})\z"
        command = [str(worker.scratch / "go.test"), chosen, *more]
        return worker.run_tests(command, worker.root / tests[0].package, seconds)


def _place(source: str, offset: int) -> tuple[int, int]:
    """The line and the column, as a coverage profile counts them."""
    line = source.count("\n", 0, offset) + 1
    return line, len(source[offset_of(source, line) : offset].encode()) + 1


def _tests_that_count(session: Session) -> list[GoTest]:
    """The locked tests, or all without a lock. A locked subtest brings its whole function."""
    criteria: dict[tuple[str, str], list[str]] = {}
    if session.suites.locked is None:
        for file in code_files(session.project.root):
            if file.endswith(GO) and is_test_file(file) and "testdata" not in file.split("/"):
                for name in session.suites.declared_tests(file):
                    criteria[file, name.partition("/")[0]] = []
    for name, locked in session.suites.locked_in(GO).items():
        function = name.partition("::")[2].partition("/")[0]
        criteria.setdefault((locked.file, function), []).extend(locked.criteria)
    tests = [GoTest(file, name, linked) for (file, name), linked in criteria.items()]
    return sorted(tests, key=lambda test: (test.package, test.file, test.name))
