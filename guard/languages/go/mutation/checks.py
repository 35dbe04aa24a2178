"""A feature's Go tests: which code each one runs, and whether it notices a mutant."""

import posixpath
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from goldguard.core.child import Finished
from goldguard.core.project import Project
from goldguard.core.tree import code_files
from goldguard.guard.mutation.mutant import Mutant, offset_of
from goldguard.guard.mutation.outcome import INVALID, KILLED, NOT_COVERED, SURVIVED, Inconclusive, Outcome
from goldguard.guard.mutation.tool import Lab, last_words
from goldguard.guard.mutation.worker import Worker, limit_hit
from goldguard.guard.suites import declared_tests, suite_commands

_TAGS = re.compile(r"\s--?tags[= ]['\"]?([\w,.]+)")
_BLOCK = re.compile(r"^(.+)/([^/]+\.go):(\d+)\.(\d+),(\d+)\.(\d+) \d+ (\d+)$", re.MULTILINE)
_STARTED = re.compile(r"^=== RUN +(\w+)", re.MULTILINE)

Block = tuple[tuple[int, int], tuple[int, int]]


@dataclass
class GoTest:
    """`blocks` says, by file, which ones it ran. It lists only the files that it was built with."""

    file: str
    name: str
    criteria: list[str]
    seconds: float = 0
    blocks: dict[str, dict[Block, bool]] = field(default_factory=dict)

    @property
    def package(self) -> str:
        return posixpath.dirname(self.file)


def build_tags(project: Project, option: str = "-tags") -> list[str]:
    found = _TAGS.search(" ".join(suite_commands(project)))
    return [f"{option}={found[1]}"] if found else []


class GoChecks:
    def __init__(self, lab: Lab):
        self.lab, self.tests = lab, _tests_that_count(lab)
        self._flags = ["-vet=off", *build_tags(lab.project)]

    def learn(self, worker: Worker, packages: Sequence[str]) -> None:
        """The baseline, test by test."""
        folders = {self._import_path(worker, package): package for package in packages}
        profile = worker.scratch / "cover.out"
        for package, tests in groupby(self.tests, lambda test: test.package):
            built = self._build(worker, package, "-cover", f"-coverpkg={','.join(folders)}")
            if built.status:
                raise Inconclusive(f"the tests of {package or '.'} do not build: {last_words(built)}")
            for test in tests:
                started = time.monotonic()
                ran = self._run(
                    worker, [test], worker.limits.package_seconds, f"-test.coverprofile={profile}"
                )
                if ran.status or ran.fault:
                    raise Inconclusive(
                        f"{test.file}::{test.name} fails without any mutant: {last_words(ran)}"
                    )
                test.seconds = time.monotonic() - started
                for path, name, *numbers in _BLOCK.findall(profile.read_text("utf-8")):
                    line, column, last, end, count = map(int, numbers)
                    blocks = test.blocks.setdefault(posixpath.join(folders.get(path, path), name), {})
                    blocks[(line, column), (last, end)] = count > 0

    def reaching(self, mutant: Mutant) -> list[GoTest]:
        before = mutant.source[offset_of(mutant.source, mutant.line) : mutant.start]
        place, package = (mutant.line, len(before.encode()) + 1), posixpath.dirname(mutant.file)
        found = []
        for test in self.tests:
            blocks = test.blocks.get(mutant.file, {})
            around = [ran for (start, end), ran in blocks.items() if start <= place < end]
            # Go counts neither constants nor a `case` line, so any test of their package may reach them.
            beside = (
                any(other.values())
                for file, other in test.blocks.items()
                if posixpath.dirname(file) == package
            )
            if any(around or beside):
                found.append(test)
        return found

    def trial(self, mutant: Mutant, tests: Sequence[GoTest], must_build: bool, worker: Worker) -> Outcome:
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
                    return Outcome(limit_hit(ran) or KILLED, f"{last.file}::{last.name}")
        return Outcome(SURVIVED if tests else NOT_COVERED)

    def _import_path(self, worker: Worker, package: str) -> str:
        listed = worker.run_tool(["go", "list", "-e", *self._flags[1:], "."], worker.root / package)
        return listed.stdout.decode().strip()

    def _build(self, worker: Worker, package: str, *more: str) -> Finished:
        command = ["go", "test", "-c", "-ldflags=-s -w", "-o", str(worker.scratch / "go.test")]
        built = worker.run_tool([*command, *self._flags, *more, "."], worker.root / package)
        if built.fault:
            raise Inconclusive(f"go could not build {package or '.'}: {last_words(built)}")
        return built

    def _run(self, worker: Worker, tests: Sequence[GoTest], seconds: float, *more: str) -> Finished:
        # \z and not $, which systemd would expand.
        chosen = rf"-test.run=^({'|'.join(test.name for test in tests)})\z"
        return worker.run_tests(
            [str(worker.scratch / "go.test"), chosen, *more], worker.root / tests[0].package, seconds
        )


def _tests_that_count(lab: Lab) -> list[GoTest]:
    """A locked subtest brings its whole function."""
    criteria: dict[tuple[str, str], list[str]] = {}
    if lab.tests is None:
        for file in code_files(lab.project.root):
            if file.endswith("_test.go") and "testdata" not in file.split("/"):
                for declared in declared_tests(lab.project.root, file):
                    criteria[file, declared.name.partition("/")[0]] = []
    for name, check in (lab.tests or {}).items():
        if check["file"].endswith(".go"):
            function = name.partition("::")[2].partition("/")[0]
            criteria.setdefault((check["file"], function), []).extend(check["criteria"])
    tests = [GoTest(file, name, linked) for (file, name), linked in criteria.items()]
    return sorted(tests, key=lambda test: (test.package, test.file, test.name))
