"""What a run of Stryker tells us through our reporter, as mutants and outcomes."""

import json
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from goldguard.guard.mutation.memo import Cached
from goldguard.guard.mutation.mutant import Mutant, offset_of
from goldguard.guard.mutation.outcome import OUT_OF_MEMORY, SURVIVED, Status
from goldguard.guard.mutation.suites import LockedTest
from goldguard.guard.mutation.tool import Checks, Source

Reported = dict[str, Any]  # One line from the reporter, or a part of it.

_STATUSES: dict[str, Status] = {
    "Killed": "killed",
    "Survived": "survived",
    "NoCoverage": "not_covered",
    "Timeout": "timed_out",
    "CompileError": "invalid",
    "RuntimeError": "invalid",
}
_NO_MEMORY = re.compile(r"OutOfMemory|out of memory|SIGKILL|allocation failed")


@dataclass(frozen=True)
class Planned:
    """One of Stryker's mutants. `result` is None unless the run tried it."""

    mutant: Mutant
    key: str  # The reporter knows it by this.
    start: int  # Of the node that it replaces.
    lines: range
    tests: Checks
    result: Cached | None


@dataclass(frozen=True)
class Events:
    """The reporter's file, and the ids of the mutants that we `stopped` for their memory."""

    text: str
    home: str
    stopped: Collection[str]
    has_tests: bool

    def planned(self, sources: Mapping[str, Source], locked: Mapping[str, LockedTest]) -> Iterator[Planned]:
        # A run that was stopped may leave half a line.
        events: list[Reported] = [json.loads(line) for line in self.text.split("\n")[:-1]]
        tested = {event["tested"]["id"]: event["tested"] for event in events if "tested" in event}
        names, criteria = self._tests([test for event in events for test in event.get("tests", ())], locked)
        for found in (found for event in events for found in event.get("planned", ())):
            if found.get("status") == "Ignored":
                continue
            file, place = self._path(found["fileName"]), found["location"]
            # Without coverage, as with Stryker's command runner, any test may have run it.
            reaching = (found.get("coveredBy") or names) if found["isCovered"] and self.has_tests else []
            yield Planned(
                _mutant(file, sources[file].text, found),
                found["key"],
                _offset(sources[file].text, place["start"]),
                range(place["start"]["line"] + 1, place["end"]["line"] + 2),
                {names[test]: criteria[test] for test in reaching if test in names},
                self._result(tested[found["id"]], names) if found["id"] in tested else None,
            )

    def _result(self, tested: Reported, names: Mapping[str, str]) -> Cached:
        status = _STATUSES[tested["status"]]
        is_refused = status != SURVIVED and _NO_MEMORY.search(tested.get("statusReason") or "")
        status = OUT_OF_MEMORY if is_refused or tested["id"] in self.stopped else status
        killers = sorted(names[test] for test in tested.get("killedBy") or [] if test in names)
        return {"status": status, "killers": killers}

    def _tests(
        self, tests: list[Reported], locked: Mapping[str, LockedTest]
    ) -> tuple[dict[str, str], dict[str, list[str]]]:
        """Our name and the criteria of each test, by Stryker's id. A runner may name no file, or no test."""
        by_words = {(check.file, _words(name.partition("::")[2])): name for name, check in locked.items()}
        names, criteria = {}, {}
        for test in tests:
            file = test["file"] and self._path(test["file"])
            exact = by_words.get((file, _words(test["name"])))
            names[test["id"]] = exact or (f"{file}::{test['name']}" if file else "the tests")
            candidates = [exact] if exact else [own for own, one in locked.items() if file in ("", one.file)]
            criteria[test["id"]] = [criterion for own in candidates for criterion in locked[own].criteria]
        return names, criteria

    def _path(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(self.home, name))


def key_of(name: str, text: str, end: int, change: str) -> str:
    """The reporter's key for a change to the node that ends at an index of the text."""
    before = text[:end].split("\n")
    return f"{name}:{len(before) - 1}:{len(before[-1].encode('utf-16-le')) // 2}:{change}"


def _mutant(file: str, text: str, found: Reported) -> Mutant:
    """Stryker's change of a node as an edit of text, where a looser operator needs brackets."""
    start, end = (_offset(text, found["location"][side]) for side in ("start", "end"))
    new, tight = found["replacement"], ("&&", "??")
    is_in_a_chain = text[:start].rstrip().endswith(tight) or text[end:].lstrip().startswith(tight)
    needs_brackets = found["mutatorName"] == "LogicalOperator" and is_in_a_chain
    return Mutant.trimmed(file, text, start, end, f"({new})" if needs_brackets else new)


def _offset(text: str, place: Reported) -> int:
    """The index in the text of one of Stryker's places, which count lines and UTF-16 units from 0."""
    start, units = offset_of(text, place["line"] + 1), place["column"]
    return start + len(text[start : start + units].encode("utf-16-le")[: 2 * units].decode("utf-16-le"))


def _words(name: str) -> str:
    return " ".join(re.findall(r"\w+", name))
