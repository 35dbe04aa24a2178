"""One run of Stryker in a view of its own, with the project's configuration and our scope and limits."""

import json
import posixpath
import re
import shlex
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from goldguard.core.child import Launch, Limits
from goldguard.core.filetypes import COMPONENTS, JAVASCRIPT, is_among_tests
from goldguard.core.process_tree import kill, process_tree, resident_mb, started_with, variable_of
from goldguard.core.terminal import note
from goldguard.core.tree import code_files
from goldguard.guard.languages.javascript.running import DOUBTFUL_NAME, is_always_run
from goldguard.guard.mutation.limits import PACKAGE_TIMEOUT_VARIABLE, limited
from goldguard.guard.mutation.outcome import Inconclusive
from goldguard.guard.mutation.suites import Suites
from goldguard.guard.mutation.tool import Session, Source, error_summary
from goldguard.guard.mutation.worker import Worker

SUFFIXES: tuple[str, ...] = (*JAVASCRIPT, *COMPONENTS)

_CONFIGURATION = Path(__file__).with_name("injected") / "stryker.mjs"
_LOG = "stryker.log"
_MARK = "GOLDGUARD_STRYKER"
_ACTIVE_MUTANT = "__STRYKER_ACTIVE_MUTANT__"
# What Stryker's own process may hold, beside those that run the tests.
_OWN_MB = 1024

Reported = dict[str, Any]  # Stryker's JSON report, or a part of it.


@dataclass(frozen=True)
class Setup:
    """A configuration file of Stryker, and the program for it, which is empty if it is not installed."""

    configuration: str
    program: str

    @property
    def home(self) -> str:
        return posixpath.dirname(self.configuration)


def run_stryker(session: Session, setup: Setup, sources: Mapping[str, Source]) -> Reported:
    """Stryker's report, with two keys of ours: `has_tests`, and the mutants that we `stopped` for memory."""
    worker, processes = session.new_worker(), len(session.workers)
    # Tests may run what is built, so the mutants must get there. Not every build takes Stryker's changes.
    build = " && ".join(map(shlex.join, session.suites.builds()))
    try:
        report = _run(session, worker, setup, sources, processes, build)
    except Inconclusive:
        if not build or "Command failed" not in (worker.scratch / _LOG).read_text("utf-8", "replace"):
            raise
        worker, build = session.new_worker(), ""
        report = _run(session, worker, setup, sources, processes, build)
    if processes > 1 and max(worker.view.ports.values(), default=0) > 1:
        # Its processes share one network, where a test that finds its port taken seems to kill the mutant.
        return _run(session, session.new_worker(), setup, sources, 1, build)
    return report


def _run(
    session: Session, worker: Worker, setup: Setup, sources: Mapping[str, Source], processes: int, build: str
) -> Reported:
    limits = session.limits
    has_tests = _remove_unlocked_tests(session, worker, setup)
    report, log = worker.scratch / "report.json", worker.scratch / _LOG
    request = {
        "own": str(worker.root / setup.configuration),
        "hasTests": has_tests,
        # Stryker splits this at spaces, and gives it to no shell.
        "build": build and has_tests and "/bin/sh " + str(worker.scratch / "build.sh").replace(" ", "\\ "),
        "options": {
            "mutate": [span for file in sources for span in _spans(setup, file, sources[file].lines)],
            "concurrency": processes,
            "timeoutFactor": limits.coefficient,
            "jsonReporter": {"fileName": str(report)},
        },
    }
    request_file, script = worker.scratch / "request.json", worker.scratch / "run.sh"
    request_file.write_text(json.dumps(request))
    script.write_text('log=$1; shift; exec node "$@" >"$log" 2>&1\n')
    (worker.scratch / "build.sh").write_text(f"cd {shlex.quote(str(worker.root))} && {build}\n", "utf-8")
    command = ["/bin/sh", str(script), str(log), setup.program, "run", str(_CONFIGURATION)]
    env = worker.env | {_MARK: str(request_file), "CI": "true"}
    launch = Launch(command, worker.root / setup.home, env, Limits(limits.package_seconds))
    # A `Stryker disable` comment is not followed: it would let the code's author waive its mutants.
    texts = {file: sources[file].text.replace("Stryker disable", "Stryker-disable") for file in sources}
    wrap = partial(limited, memory_mb=limits.memory_mb + _OWN_MB, seconds=limits.package_seconds)
    with worker.rewritten(texts), _watched(worker, env[_MARK], log) as stopped:
        finished = worker.run(launch, wrap)
    if finished.fault:
        raise Inconclusive(f"Stryker {finished.fault.message}; the limit is {PACKAGE_TIMEOUT_VARIABLE}")
    if finished.status or not report.exists():
        raise Inconclusive(f"Stryker failed: {error_summary(log.read_text('utf-8', 'replace'))}")
    return dict(json.loads(report.read_bytes()), stopped=stopped, has_tests=has_tests)


def _remove_unlocked_tests(session: Session, worker: Worker, setup: Setup) -> bool:
    """Delete them from the worker's view, which narrows any runner. Returns whether some tests are left."""
    suites = session.suites
    tests = {file for file in code_files(session.project.root) if _is_test(suites, file)}
    if suites.locked is None:
        return bool(tests)
    locked = {test.file for test in suites.locked_in(SUFFIXES).values()}
    for file in tests - locked - suites.support_files(locked) - suites.held:
        if not re.search(r"(?i)setup|helper", posixpath.basename(file)):
            worker.view.remove(file)
    return any(file.startswith(posixpath.join(setup.home, "")) for file in locked)


def _is_test(suites: Suites, file: str) -> bool:
    if not file.endswith(JAVASCRIPT):
        return False
    if is_always_run(file):
        return True
    return bool((is_among_tests(file) or DOUBTFUL_NAME.search(file)) and suites.declared_tests(file))


def _spans(setup: Setup, file: str, lines: Collection[int]) -> Iterator[str]:
    # A route such as app/[id]/page.tsx would be read as a pattern.
    name = re.sub(r"[\[\]*?(){}!+@]", r"[\g<0>]", posixpath.relpath(file, setup.home or "."))
    for _, run in groupby(enumerate(sorted(lines)), lambda pair: pair[1] - pair[0]):
        numbers = [line for _, line in run]
        yield f"{name}:{numbers[0]}-{numbers[-1]}"


@contextmanager
def _watched(worker: Worker, mark: str, log: Path) -> Iterator[list[str]]:
    """End each test process that holds too much, so that Stryker can go on, and pass its progress on."""
    stopped: list[str] = []
    done = threading.Event()

    def watch() -> None:
        shown = ""
        while not done.wait(0.1):
            for process in started_with(_MARK, mark, besides=str(_CONFIGURATION)):
                if resident_mb(process) > worker.limits.worker_mb:
                    stopped.append(variable_of(process, _ACTIVE_MUTANT))
                    kill(process_tree(process.pid))
            text = log.read_text("utf-8", "replace") if log.exists() else ""
            if (progress := re.findall(r"Mutation testing (.*)\n", text[-2000:])) and progress[-1] != shown:
                note(f"Stryker {(shown := progress[-1])}", "dim")

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield stopped
    finally:
        done.set()
        watcher.join()
        kill(started_with(_MARK, mark))
