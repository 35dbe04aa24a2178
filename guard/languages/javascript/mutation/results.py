"""Stryker's results for the files of one configuration, from as few runs as will do."""

import posixpath
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from goldguard.core.secrets import masked
from goldguard.core.values import digest_of
from goldguard.guard.languages.javascript.mutation.events import Events, Planned, key_of
from goldguard.guard.languages.javascript.mutation.stryker_run import SUFFIXES, Request, Setup, Stryker
from goldguard.guard.mutation.deadline import Deadline, OutOfTime
from goldguard.guard.mutation.memo import Cached
from goldguard.guard.mutation.mutant import Emptied, Mutant
from goldguard.guard.mutation.outcome import KILLED, NOT_COVERED, SURVIVED, UNTRIED, Outcome
from goldguard.guard.mutation.tool import ReadyMutant, Session, Source
from goldguard.guard.mutation.worker import Worker

# Stryker's own ways to empty a function: the body in braces, and an arrow function without any.
_BLOCK, _ARROW = "BlockStatement:{}", "ArrowFunction:() => undefined"


class Results:
    """The mutants of some files, and what has become of them so far.

    Under a budget, a first run lists the mutants and tries the emptied functions, and a second tries the
    mutants in our order. Without one, the first run tries all the mutants.
    """

    def __init__(self, session: Session, setup: Setup, sources: Mapping[str, Source]):
        self._session, self._setup, self._sources = session, setup, sources
        self._stryker = Stryker(session, setup)
        self._key = digest_of([session.digest_without(()), setup.configuration])
        self._targets: dict[str, list[str]] = {}
        self._results: dict[str, Cached] = {}  # By a mutant's id.
        self.emptied = [function for source in sources.values() for function in source.emptied]
        if session.deadline.is_set:
            listed = [one for one in self._with_emptied if self._is_in_scope(one)]
        else:
            listed = self._run(Request(sources), session.deadline)
            self._keep({one.mutant: one for one in listed})
        self.planned = {one.mutant: one for one in listed}

    def ready(self) -> list[ReadyMutant]:
        return self._ready(self.planned)

    def ready_emptied(self) -> list[ReadyMutant]:
        return self._ready(self._matched(self._with_emptied) if self.emptied else {})

    def try_together(self, mutants: Sequence[Mutant], sharers: int) -> None:
        """Run Stryker on those of the mutants that are ours, for one of so many parts of the time left."""
        ours = [self.planned[mutant] for mutant in mutants if mutant in self.planned]
        wanted = [one.key for one in ours if one.tests and not self._result(one.mutant)]
        deadline = Deadline(self._session.deadline.at)
        # The vectors need time too, for what survives the tests.
        deadline.share(sharers + any(self._targets.values()))
        if wanted:
            with suppress(OutOfTime):
                self._keep({one.mutant: one for one in self._run(Request(self._sources, wanted), deadline)})
        # What no test covers costs nothing, so all of it would weigh on the score of a sample.
        judged = [at for at, one in enumerate(ours) if one.tests and self._result(one.mutant)]
        is_whole = len(judged) == sum(bool(one.tests) for one in ours)
        for one in ours if is_whole else ours[: max(judged, default=0)]:
            if not one.tests:
                self._results.setdefault(one.mutant.id, {"status": NOT_COVERED, "killers": []})

    @cached_property
    def _with_emptied(self) -> list[Planned]:
        """A run on whole functions that tries only the emptied ones, each on all the tests that reach it."""
        sources = {
            file: replace(
                source, lines={*source.lines, *(line for one in source.emptied for line in one.lines)}
            )
            for file, source in self._sources.items()
        }
        name = f"Stryker's list for {self._setup.configuration}"
        key = digest_of([self._key, {file: sorted(source.lines) for file, source in sources.items()}])
        if earlier := self._session.memo.get(name, key):
            planned = self._read(Events(earlier["listing"], self._setup.home, (), has_tests=True))
            if all(map(self._result, self._matched(planned))):
                return planned
        fresh = [function for function in self.emptied if not self._result(function.mutant)]
        wanted = [self._key_of(function) for function in sorted(fresh, key=lambda one: one.mutant.id)]
        events = self._stryker.run(Request(sources, wanted, is_for_emptied=True), self._session.deadline)
        self._keep(self._matched(planned := self._read(events)))
        # The cache masks what looks like a secret, which would make another mutant of it.
        if events.has_tests and masked(events.text) == events.text:
            self._session.memo.put(name, key, {"listing": events.text})
        return planned

    def _matched(self, planned: Sequence[Planned]) -> dict[Mutant, Planned]:
        """For each of our emptied functions, Stryker's mutant that does the same."""
        matched = {}
        for function in self.emptied:
            key = self._key_of(function)
            # Curried arrow functions end at one place.
            if around := [one for one in planned if one.key == key and one.start < function.start]:
                matched[function.mutant] = max(around, key=lambda one: one.start)
        return matched

    def _key_of(self, function: Emptied) -> str:
        file, text = function.mutant.file, function.mutant.source
        name = posixpath.relpath(file, self._setup.home or ".")
        if text[: function.start].rstrip().endswith("=>"):
            return key_of(name, text, function.end, _ARROW)
        return key_of(name, text, function.end + 1, _BLOCK)

    def _is_in_scope(self, planned: Planned) -> bool:
        return all(line in self._sources[planned.mutant.file].lines for line in planned.lines)

    def _run(self, request: Request, deadline: Deadline) -> list[Planned]:
        return self._read(self._stryker.run(request, deadline))

    def _read(self, events: Events) -> list[Planned]:
        return list(events.planned(self._sources, self._session.suites.locked_in(SUFFIXES)))

    def _keep(self, planned: Mapping[Mutant, Planned]) -> None:
        for mutant, one in planned.items():
            if one.result:
                self._results[mutant.id] = one.result
                self._session.memo.put(f"Stryker on {mutant.id}", self._key, one.result)

    def _result(self, mutant: Mutant) -> Cached | None:
        return self._results.get(mutant.id) or self._session.memo.get(f"Stryker on {mutant.id}", self._key)

    def _ready(self, planned: Mapping[Mutant, Planned]) -> list[ReadyMutant]:
        session, targets = self._session, self._targets
        if files := {mutant.file for mutant in planned} - targets.keys():
            targets |= session.targets_using(files)
        return [
            ReadyMutant(
                mutant,
                partial(self._outcome, mutant, one.tests),
                one.tests,
                session.with_criteria(session.vectors_of(targets[mutant.file])),
                targets[mutant.file],
                self._key,
            )
            for mutant, one in planned.items()
        ]

    def _outcome(self, mutant: Mutant, tests: Collection[str], chosen: Collection[str], _: Worker) -> Outcome:
        if (result := self._result(mutant)) is None:
            return Outcome(UNTRIED)
        status, killers = result["status"], result["killers"]
        # Where only some tests are asked about, a kill by the others alone is none.
        is_by_others = killers and all(name in tests and name not in chosen for name in killers)
        if status == SURVIVED or (status == KILLED and is_by_others):
            return Outcome(SURVIVED if chosen else NOT_COVERED)
        return Outcome(status, min(killers, default=""))
