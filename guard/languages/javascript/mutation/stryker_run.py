"""One run of Stryker, on a worker of its own, with the project's configuration and our scope and limits."""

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

from goldguard.core.artifacts import Record
from goldguard.core.child import Launch, Limits
from goldguard.core.terminal import note
from goldguard.core.tree import code_files
from goldguard.guard.mutation import resources
from goldguard.guard.mutation.limits import PACKAGE_TIMEOUT_VARIABLE
from goldguard.guard.mutation.locked import locked_files
from goldguard.guard.mutation.outcome import Inconclusive
from goldguard.guard.mutation.tool import Lab, Source, gist
from goldguard.guard.mutation.worker import Worker
from goldguard.guard.suites import support_files
from goldguard.guard.suites.builds import build_commands

SUFFIXES: tuple[str, ...] = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte")

_CONFIGURATION = Path(__file__).with_name("injected") / "stryker.mjs"
_TEST = re.compile(r"(?:[._-](?:test|spec)|(?:^|/)(?:test|__tests__)/.*)\.[cm]?[jt]sx?$")
_LOG = "stryker.log"
_MARK = "GOLDGUARD_STRYKER"
_ACTIVE_MUTANT = "__STRYKER_ACTIVE_MUTANT__"
# What Stryker's own process may hold, beside its workers.
_OWN_MB = 1024


@dataclass(frozen=True)
class Setup:
    """`program` is empty if Stryker is not installed."""

    configuration: str
    program: str

    @property
    def home(self) -> str:
        return posixpath.dirname(self.configuration)


def run_stryker(lab: Lab, setup: Setup, sources: Mapping[str, Source]) -> Record:
    """Stryker's report. Its key `stopped` has the mutants that we know to have run out of memory."""
    worker, workers = lab.new_worker(), len(lab.workers)
    # Tests may run what is built, so the mutants must get there. Not every build takes Stryker's changes.
    build = " && ".join(map(shlex.join, build_commands(lab.project, Path("."))))
    try:
        report = _run(lab, worker, setup, sources, workers, build)
    except Inconclusive:
        if not build or "Command failed" not in (worker.scratch / _LOG).read_text("utf-8", "replace"):
            raise
        worker, build = lab.new_worker(), ""
        report = _run(lab, worker, setup, sources, workers, build)
    if workers > 1 and max(worker.view.ports.values(), default=0) > 1:
        # Its workers share one network, where a test that finds its port taken seems to kill the mutant.
        return _run(lab, lab.new_worker(), setup, sources, 1, build)
    return report


def _run(
    lab: Lab, worker: Worker, setup: Setup, sources: Mapping[str, Source], workers: int, build: str
) -> Record:
    limits = lab.limits
    has_tests = _leave_locked_tests(lab, worker, setup)
    report, log = worker.scratch / "report.json", worker.scratch / _LOG
    request = {
        "own": str(worker.root / setup.configuration),
        "hasTests": has_tests,
        # Stryker splits this at spaces, and gives it to no shell.
        "build": build and has_tests and "/bin/sh " + str(worker.scratch / "build.sh").replace(" ", "\\ "),
        "options": {
            "mutate": [
                span for file, source in sources.items() for span in _spans(setup, file, source.lines)
            ],
            "concurrency": workers,
            "timeoutFactor": limits.coefficient,
            "jsonReporter": {"fileName": str(report)},
        },
    }
    (worker.scratch / "request.json").write_text(json.dumps(request))
    (worker.scratch / "build.sh").write_text(f"cd {shlex.quote(str(worker.root))} && {build}\n", "utf-8")
    (worker.scratch / "run.sh").write_text('log=$1; shift; exec node "$@" >"$log" 2>&1\n')
    command = [
        "/bin/sh",
        str(worker.scratch / "run.sh"),
        str(log),
        setup.program,
        "run",
        str(_CONFIGURATION),
    ]
    launch = Launch(
        command,
        worker.root / setup.home,
        worker.env | {_MARK: str(worker.scratch / "request.json"), "CI": "true"},
        Limits(limits.package_seconds),
    )
    # A `Stryker disable` comment is not followed: it would let the code's author waive its mutants.
    texts = {
        file: source.text.replace("Stryker disable", "Stryker-disable") for file, source in sources.items()
    }
    with worker.rewritten(texts), _watched(worker, launch.env[_MARK], log) as stopped:
        finished = worker.run(
            launch,
            partial(resources.limited, memory_mb=limits.memory_mb + _OWN_MB, seconds=limits.package_seconds),
        )
    if finished.fault:
        raise Inconclusive(f"Stryker {finished.fault.message}; the limit is {PACKAGE_TIMEOUT_VARIABLE}")
    if finished.status or not report.exists():
        raise Inconclusive(f"Stryker failed: {gist(log.read_text('utf-8', 'replace'))}")
    result = dict(json.loads(report.read_bytes()))
    for entry in [] if has_tests else result["files"].values():
        for mutant in entry["mutants"]:
            mutant["status"] = "NoCoverage" if mutant["status"] == "Survived" else mutant["status"]
    return result | {"stopped": stopped}


def _leave_locked_tests(lab: Lab, worker: Worker, setup: Setup) -> bool:
    """Delete the others from the worker, which narrows any runner. Says whether some are left."""
    tests = [file for file in code_files(lab.project.root) if _TEST.search(file)]
    locked = locked_files(lab.tests, SUFFIXES)
    if locked is None:
        return bool(tests)
    for file in set(tests) - {*locked, *support_files(lab.project, locked)}:
        if not re.search(r"(?i)setup|helper", posixpath.basename(file)):
            worker.view.remove(file)
    return any(file.startswith(posixpath.join(setup.home, "")) for file in locked)


def _spans(setup: Setup, file: str, lines: Collection[int]) -> Iterator[str]:
    # A route such as app/[id]/page.tsx would be read as a pattern.
    name = re.sub(
        r"[\[\]*?(){}!+@]", lambda found: f"[{found[0]}]", posixpath.relpath(file, setup.home or ".")
    )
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
            for process in resources.marked(_MARK, mark, besides=str(_CONFIGURATION)):
                if resources.megabytes_of(process) > worker.limits.worker_mb:
                    stopped.append(resources.variable_of(process, _ACTIVE_MUTANT))
                    resources.kill(resources.family(process.pid))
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
        resources.kill(resources.marked(_MARK, mark))
