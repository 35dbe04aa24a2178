"""Guessing which tests check a criterion, from the tasks, history and wording. A guess is never evidence."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain, islice

from goldguard.core.filetypes import is_source
from goldguard.core.project import Feature
from goldguard.core.spec import Criterion
from goldguard.core.task_list import Task
from goldguard.guard.audit.inventory import Inventory
from goldguard.guard.audit.links import Linker, Links
from goldguard.guard.audit.wording import terms_of

MOST = 3
# What each sign adds to a test's score. A rare word in a test's name adds up to 1.
_DOUBTFUL_ID = 2.0
_FEATURE_FILE, _TASK_FILE, _STORY_FILE = 0.8, 0.1, 1.1
_TASK_WORD = 0.3
_IN_SOURCE = 0.5  # A word's share if it is only in the test's body or path.
_TAKEN = 0.4  # Off, for a test that is evidence for something else.
# Without any tie to the feature, about two rare words have to agree.
_ENOUGH_WORDING = 1.3
# A word in more tests than this says too little to search other features' files for it.
_COMMON = 40
_TEST_AFFIX = re.compile(r"^test_|[._-](?:test|spec|cy)$")
_Weighted = list[tuple[str, float]]  # The tests that have a term, each with the term's share in it.


class Suggester:
    """An index of all tests by their terms, and of their files by what ties those to a feature."""

    def __init__(self, inventory: Inventory, linker: Linker, links: Mapping[Feature, Links]):
        self._linker, self._links = linker, links
        self._terms: dict[str, dict[str, float]] = {}
        self._by_term: dict[str, _Weighted] = defaultdict(list)
        self._in_file: dict[str, list[str]] = defaultdict(list)
        for name, test in inventory.tests.items():
            if test.case.outcome != "skipped" and test.source:
                file = test.case.file
                weights = dict.fromkeys(terms_of(f"{file} {test.source}"), _IN_SOURCE)
                self._terms[name] = weights | dict.fromkeys(
                    terms_of(f"{test.case.name} {test.case.title}"), 1
                )
                self._in_file[file].append(name)
                for term, weight in self._terms[name].items():
                    self._by_term[term].append((name, weight))
        scale = math.log(len(self._terms) + 2)
        self._rarity = {
            term: math.log((len(self._terms) + 2) / len(tests)) / scale
            for term, tests in self._by_term.items()
        }
        self._taken = {test for found in links.values() for test in found.evidence}
        self._by_subject: dict[str, list[str]] = defaultdict(list)
        self._files_of: dict[Feature, set[str]] = defaultdict(set)
        history = linker.history
        for file in self._in_file:
            self._by_subject[_subject(file)].append(file)
            named = linker.names.in_text(file, is_path=True) or linker.names.spelled_in_path(file)
            brought = [
                history.being_built(history.first(file)),
                *map(history.feature_of, history.places(file)),
            ]
            for feature in filter(None, [*named, *brought]):
                self._files_of[feature].add(file)

    def suggestions(self, feature: Feature, criteria: Iterable[Criterion]) -> dict[str, list[str]]:
        """The likeliest tests for each of the criteria, best first."""
        links = self._links[feature]
        tasks = [(task, self._files_for(task)) for task in self._linker.documents[feature].tasks]
        linked = (test.partition("::")[0] for test in links.evidence)
        files = self._files_of[feature].union(linked, *(named for _, named in tasks))
        worded = [(task.stories, terms_of(_without_paths(task)), named) for task, named in tasks if named]
        own: dict[str, _Weighted] = defaultdict(list)
        for test in (test for file in sorted(files) for test in self._in_file.get(file, ())):
            for term, weight in self._terms[test].items():
                own[term].append((test, weight))
        found = {}
        for criterion in criteria:
            terms = terms_of(criterion.text)
            by_file = dict.fromkeys(files, _FEATURE_FILE)
            for stories, words, named in worded:
                # A task is in the spec's language, so its words lead to a file whose own words do not.
                bonus = _STORY_FILE * (criterion.story in stories) + _TASK_WORD * min(len(terms & words), 3)
                by_file |= {file: max(by_file[file], _FEATURE_FILE + _TASK_FILE + bonus) for file in named}
            doubtful = chain.from_iterable(links.doubts.get(criterion.id, ()))
            found[criterion.id] = self._best(terms, own, by_file, list(islice(doubtful, _COMMON)))
        return found

    def _best(
        self,
        terms: Collection[str],
        own: Mapping[str, _Weighted],
        by_file: Mapping[str, float],
        doubtful: Collection[str],
    ) -> list[str]:
        """`own` has the tests of the feature's files by term, and `by_file` what each of those files adds."""
        wording: dict[str, float] = defaultdict(float)
        for term in sorted(terms):
            tests, rarity = self._by_term.get(term, []), self._rarity.get(term, 0)
            for test, weight in tests if len(tests) <= _COMMON else own.get(term, []):
                wording[test] += rarity * weight
        scores: dict[str, float] = {}
        for test, score in wording.items():
            if (tie := by_file.get(test.partition("::")[0], 0)) or score >= _ENOUGH_WORDING:
                scores[test] = score + tie
        # Without a word in common, only a file that a task points to is worth a look.
        for file in sorted(file for file, tie in by_file.items() if tie > _FEATURE_FILE):
            for test in self._in_file.get(file, [])[:_COMMON]:
                scores.setdefault(test, by_file[file])
        for test in doubtful:
            scores[test] = scores.get(test, wording[test]) + _DOUBTFUL_ID
        for test in self._taken.intersection(scores):
            scores[test] -= _TAKEN
        return sorted(scores, key=scores.__getitem__, reverse=True)[:MOST]

    def _files_for(self, task: Task) -> set[str]:
        """The files of tests that a task names, and those named after the source files that it names."""
        found = set()
        for path in task.paths:
            file = self._linker.files.meant_by(path) or path
            if file in self._in_file:
                found.add(file)
            elif is_source(file):
                found.update(_nearest(file, self._by_subject.get(_subject(file), [])[: 10 * _COMMON]))
        return found


def _subject(path: str) -> str:
    """What `cart.py`, `test_cart.py` and `Cart.spec.ts` have in common."""
    name = path.rpartition("/")[2].rpartition(".")[0]
    return " ".join(sorted(terms_of(name))) or _TEST_AFFIX.sub("", name.casefold())


def _nearest(source: str, tests: list[str]) -> list[str]:
    """Those that share the most folders' names with the source file."""
    folders = set(source.split("/")[:-1])
    shared = Counter({test: len(folders.intersection(test.split("/"))) for test in tests})
    return [test for test, count in shared.most_common(MOST) if count == shared.most_common(1)[0][1]]


def _without_paths(task: Task) -> str:
    return re.sub(r"\[[^\]]*\]|\S+/", " ", task.text)
