"""Python: mutmut makes the mutants, and the project's own interpreter runs them.

mutmut's runner would have to be installed beside the project's packages, does not see what a subprocess
runs, and has no memory limit.
"""

import importlib.util
import json
import sys
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from pathlib import Path

from goldguard.core.child import Launch, Limits
from goldguard.core.environment import child_environment
from goldguard.core.filetypes import PYTHON
from goldguard.core.project import Project
from goldguard.core.values import digest_of
from goldguard.guard.languages.python.mutation.injected.goldguard_hits import take_hits
from goldguard.guard.languages.python.mutation.messages import ExaminedFile, Place
from goldguard.guard.languages.python.mutation.pytest_checks import PytestChecks, suites_after_baseline
from goldguard.guard.mutation.mutant import Mutant
from goldguard.guard.mutation.outcome import NOT_COVERED, SURVIVED, Inconclusive, Outcome
from goldguard.guard.mutation.tool import Batch, ReadyMutant, Session, Source, why_failed
from goldguard.guard.mutation.worker import Worker

NAME = "mutmut"
SUFFIXES: tuple[str, ...] = PYTHON
RUNNERS: tuple[str, ...] = ("pytest",)


def obstacle(project: Project, file: str) -> str:
    if importlib.util.find_spec("mutmut") is None:
        remedy = "install goldguard again, with its dependencies"
        return f"mutmut is missing from goldguard's environment: {remedy}"
    return ""


def prepare(session: Session, sources: Mapping[str, Source]) -> Batch:
    worker = session.workers[0]
    hits_file = worker.scratch / "hits"
    files = _ask_mutmut(worker, sources, hits_file)
    mutants: list[tuple[Mutant, Place]] = []
    for file, found in files.items():
        for entry in found["mutants"]:
            if session.is_in_shard((mutant := Mutant(file, sources[file].text, *entry["edit"])).id):
                mutants.append((mutant, entry))
    if not mutants:
        return Batch()
    hits_file.write_bytes(bytes(sum(found["probes"] for found in files.values()) + 1))
    names = {function["name"] for found in files.values() for function in found["functions"]}
    with worker.rewritten({file: found["probed"] for file, found in files.items()}):
        suites = suites_after_baseline(session, names, hits_file)
        take_hits(str(hits_file))
        vector_hits = {}
        for name in session.vectors_of(session.vectors.by_target):
            session.require_passing(name)
            vector_hits[name] = set(take_hits(str(hits_file)))
    coverage = _Coverage(session, files, suites, vector_hits, *_digests(session, sources, files))
    return Batch([coverage.ready(mutant, place) for mutant, place in mutants], suites)


@dataclass(frozen=True)
class _Coverage:
    """Which probes each test and vector ran in the baseline."""

    session: Session
    files: dict[str, ExaminedFile]
    suites: list[PytestChecks]
    vector_hits: dict[str, set[int]]
    bodies: dict[int, str]  # For each probe, a digest of its function.
    outline: str  # A digest of all else that can decide a result.

    def ready(self, mutant: Mutant, place: Place) -> ReadyMutant:
        functions = self.files[mutant.file]["functions"]
        function = functions[place["function"]]
        probes = function["probes"] if place["probe"] is None else [place["probe"]]
        tests = [(checks, names) for checks in self.suites if (names := checks.reaching(probes))]
        vectors = self._vectors(probes)
        in_file = set(self._vectors([probe for other in functions for probe in other["probes"]]))
        # A default value, and whatever ran on import, has had its effect before a swap could come.
        on_import = {probe for checks in self.suites for probe in checks.on_import}
        is_early = place["probe"] is None or not on_import.isdisjoint(function["probes"])
        ran = on_import.union(
            probes,
            *(self.vector_hits[name] for name in vectors),
            *(checks.hits[name] for checks, names in tests for name in names),
        )
        bodies = sorted({self.bodies[probe] for probe in ran})
        return ReadyMutant(
            mutant,
            partial(_trial, mutant, tests, None if is_early else (function["name"], function["line"])),
            [criterion for checks, names in tests for name in names for criterion in checks.criteria[name]],
            vectors,
            [
                target
                for target, names in self.session.vectors.by_target.items()
                if in_file.intersection(names)
            ],
            digest_of([self.outline, bodies, [names for _, names in tests], vectors]),
        )

    def _vectors(self, probes: Collection[int]) -> list[str]:
        """The vectors that ran a probe: first one for each path through the code, as each costs a process."""
        by_path: dict[frozenset[int], list[str]] = defaultdict(list)
        for name, hits in self.vector_hits.items():
            if not hits.isdisjoint(probes):
                by_path[frozenset(hits)].append(name)
        # Authors tend to write the richest cases last.
        paths = (reversed(by_path[path]) for path in sorted(by_path, key=len, reverse=True))
        return [name for turn in zip_longest(*paths) for name in turn if name is not None]


def _trial(
    mutant: Mutant,
    tests: Sequence[tuple[PytestChecks, list[str]]],
    function: tuple[str, int] | None,
    worker: Worker,
) -> Outcome:
    for checks, names in tests:
        if (outcome := checks.trial(worker, mutant, names, function)).status != SURVIVED:
            return outcome
    return Outcome(SURVIVED if tests else NOT_COVERED)


def _ask_mutmut(worker: Worker, sources: Mapping[str, Source], hits_file: Path) -> dict[str, ExaminedFile]:
    folder = worker.scratch / "mutmut"
    folder.mkdir()
    (folder / "setup.cfg").write_text("[mutmut]\nsource_paths = source\n")
    listed = {file: [source.text, sorted(source.lines)] for file, source in sources.items()}
    launch = Launch(
        [sys.executable, "-m", "goldguard.guard.languages.python.mutation.mutmut_worker"],
        folder,
        child_environment(None),
        Limits(worker.limits.package_seconds, output_mb=512),
        json.dumps({"sources": listed, "hits": str(hits_file)}).encode(),
    )
    finished = worker.supervisor.run(launch)
    if finished.status or finished.fault:
        raise Inconclusive(f"mutmut failed: {why_failed(finished)}")
    return dict(json.loads(finished.stdout.splitlines()[-1]))


def _digests(
    session: Session, sources: Mapping[str, Source], files: dict[str, ExaminedFile]
) -> tuple[dict[int, str], str]:
    bodies: dict[int, str] = {}
    outlines = {}
    for file, found in files.items():
        lines = sources[file].text.split("\n")
        for function in reversed(found["functions"]):
            first, last = function["body"]
            bodies |= dict.fromkeys(function["probes"], digest_of([file, lines[function["line"] - 1 : last]]))
            del lines[max(first - 1, function["line"]) : last]
        outlines[file] = lines
    return bodies, digest_of([session.digest_without(sources), outlines])
