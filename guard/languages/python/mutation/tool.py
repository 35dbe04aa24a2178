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

from goldguard.core.artifacts import Record
from goldguard.core.child import Launch, Limits
from goldguard.core.environment import child_environment
from goldguard.core.project import Project
from goldguard.guard.languages.python.mutation.injected.goldguard_hits import take_hits
from goldguard.guard.languages.python.mutation.pytest_checks import PytestChecks, learn_suites
from goldguard.guard.lock.model import digest_of
from goldguard.guard.mutation.mutant import Mutant
from goldguard.guard.mutation.outcome import NOT_COVERED, SURVIVED, Inconclusive, Outcome
from goldguard.guard.mutation.tool import Lab, Plan, Source, Survey, last_words
from goldguard.guard.mutation.worker import Worker

NAME = "mutmut"
SUFFIXES: tuple[str, ...] = (".py",)


def obstacle(project: Project, file: str) -> str:
    if importlib.util.find_spec("mutmut") is None:
        return (
            "mutmut is missing from goldguard's environment: install goldguard again, with its dependencies"
        )
    return ""


def survey(lab: Lab, sources: Mapping[str, Source]) -> Survey:
    worker = lab.workers[0]
    hits_file = worker.scratch / "hits"
    files = _ask_mutmut(worker, sources, hits_file)
    mutants = [
        (Mutant(file, sources[file].text, *entry["edit"]), entry)
        for file, found in files.items()
        for entry in found["mutants"]
    ]
    mutants = [(mutant, entry) for mutant, entry in mutants if lab.takes(mutant.id)]
    if not mutants:
        return Survey()
    hits_file.write_bytes(bytes(sum(found["probes"] for found in files.values()) + 1))
    names = {function["name"] for found in files.values() for function in found["functions"]}
    with worker.rewritten({file: found["probed"] for file, found in files.items()}):
        suites = learn_suites(lab, names, hits_file)
        take_hits(str(hits_file))
        reach = _Reach(lab, files, suites, _vector_hits(lab, hits_file), *_digests(lab, sources, files))

    def recheck(worker: Worker) -> None:
        for checks in suites:
            checks.recheck(worker)

    def restart(worker: Worker) -> None:
        for checks in suites:
            checks.stop(worker)

    return Survey([reach.plan(mutant, entry) for mutant, entry in mutants], recheck, restart)


@dataclass(frozen=True)
class _Reach:
    """`bodies` has, for each probe, a digest of its function's body. `outline` is one of all the rest."""

    lab: Lab
    files: Record
    suites: list[PytestChecks]
    vector_hits: dict[str, set[int]]
    bodies: dict[int, str]
    outline: str

    def plan(self, mutant: Mutant, entry: Record) -> Plan:
        functions = self.files[mutant.file]["functions"]
        function = functions[entry["function"]]
        probes = function["probes"] if entry["probe"] is None else [entry["probe"]]
        tests = [(checks, names) for checks in self.suites if (names := checks.reaching(probes))]
        vectors = self._vectors(probes)
        in_file = set(self._vectors([probe for other in functions for probe in other["probes"]]))
        # A default value, and whatever ran on import, has had its effect before a swap could come.
        is_early = entry["probe"] is None or any(
            checks.on_import & {*function["probes"]} for checks in self.suites
        )
        ran = set(probes).union(
            *(self.vector_hits[name] for name in vectors),
            *(checks.hits[name] for checks, names in tests for name in names),
            *(checks.on_import for checks in self.suites),
        )
        return Plan(
            mutant,
            partial(_trial, mutant, tests, None if is_early else (function["name"], function["line"])),
            [criterion for checks, names in tests for name in names for criterion in checks.criteria[name]],
            vectors,
            [target for target, names in self.lab.vectors.by_target.items() if in_file.intersection(names)],
            digest_of(
                [self.outline, sorted({self.bodies[probe] for probe in ran}), [n for _, n in tests], vectors]
            ),
        )

    def _vectors(self, probes: Collection[int]) -> list[str]:
        """Each costs a process, so one of every path through the code comes before a second of any."""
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


def _ask_mutmut(worker: Worker, sources: Mapping[str, Source], hits_file: Path) -> Record:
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
        raise Inconclusive(f"mutmut failed: {last_words(finished)}")
    return dict(json.loads(finished.stdout.splitlines()[-1]))


def _vector_hits(lab: Lab, hits_file: Path) -> dict[str, set[int]]:
    hits = {}
    for names in lab.vectors.by_target.values():
        for name in names:
            if failure := lab.vectors.baseline(lab.workers[0], name):
                raise Inconclusive(f"the vector {name} fails without any mutant: {failure}")
            hits[name] = set(take_hits(str(hits_file)))
    return hits


def _digests(lab: Lab, sources: Mapping[str, Source], files: Record) -> tuple[dict[int, str], str]:
    bodies: dict[int, str] = {}
    outlines = {}
    for file, found in files.items():
        lines = sources[file].text.split("\n")
        for function in reversed(found["functions"]):
            first, last = function["body"]
            bodies |= dict.fromkeys(function["probes"], digest_of([file, lines[function["line"] - 1 : last]]))
            del lines[max(first - 1, function["line"]) : last]
        outlines[file] = lines
    return bodies, digest_of([lab.context(sources), outlines])
