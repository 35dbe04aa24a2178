"""The links between tests and criteria that someone stated: by a lock, a table, or an id in a test."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from goldguard.core.project import Feature
from goldguard.core.tree import code_files
from goldguard.guard.acceptance.mentions import Mentions, id_key
from goldguard.guard.audit.documents import read_documents
from goldguard.guard.audit.files import FileNames
from goldguard.guard.audit.history import History
from goldguard.guard.audit.names import FeatureNames
from goldguard.guard.audit.owners import Features, FileOwners, Meaning
from goldguard.guard.audit.tables import Tables
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.source.disk import Disk
from goldguard.guard.suites import Case

_DIGIT = re.compile(r"\d")
_Key = tuple[str, ...]


@dataclass
class Links:
    """One feature's links. `evidence` and `doubtful` map a test's id to the ids of criteria.

    `doubts` has the doubtful tests of each criterion in groups. Features share a group, since one test's
    FR-001 may be that of any of them.
    """

    evidence: dict[str, list[str]] = field(default_factory=dict)
    doubts: dict[str, list[list[str]]] = field(default_factory=dict)

    @cached_property
    def doubtful(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for criterion, groups in self.doubts.items():
            for test in (test for group in groups for test in group):
                found.setdefault(test, []).append(criterion)
        return found

    def add(self, test: str, criteria: Iterable[str]) -> None:
        if merged := list(dict.fromkeys([*self.evidence.get(test, []), *criteria])):
            self.evidence[test] = merged


def stated_links(cases: Sequence[Case], features: Sequence[Feature], ledger: Ledger) -> dict[Feature, Links]:
    """The links of these features, weighed against all features of the project."""
    links = Linker(ledger, features).links(cases)
    return {feature: links[feature] for feature in features}


class Linker:
    """A project's features and history, read once, to link any list of cases."""

    def __init__(self, ledger: Ledger, also: Iterable[Feature] = ()):
        project = ledger.project
        features = dict.fromkeys([*also, *(one for one in project.features() if one.spec.is_file())])
        self.disk = Disk(project.root)
        self.documents = {feature: read_documents(feature, ledger) for feature in features}
        self.names = FeatureNames(features)
        self.history = History(project, features, self.names)
        self.files = FileNames(code_files(project.root))
        self._ids: dict[_Key, dict[Feature, str]] = defaultdict(dict)
        by_spelling: dict[str, list[Feature]] = defaultdict(list)
        for feature, documents in self.documents.items():
            for criterion in documents.criteria or []:
                by_spelling[criterion.id].append(feature)
        for name, owners in by_spelling.items():
            self._ids[id_key(name)] |= dict.fromkeys(owners, name)
        self._keys = {name: id_key(name) for name in by_spelling}
        self._mentions = Mentions(by_spelling)
        self._all_have_digits = all(map(_DIGIT.search, by_spelling))
        # A spec that cannot be read may have any id.
        unread = [feature for feature, documents in self.documents.items() if documents.criteria is None]
        self._having: dict[_Key, Features] = {k: frozenset([*ids, *unread]) for k, ids in self._ids.items()}

    def links(self, cases: Sequence[Case]) -> dict[Feature, Links]:
        """The links of every feature."""
        found, tables = {feature: Links() for feature in self.documents}, Tables(cases)
        active = {case.id: case for case in cases if case.outcome != "skipped"}
        listing: dict[str, set[Feature]] = defaultdict(set)
        for feature, documents in self.documents.items():
            known = {criterion.id for criterion in documents.criteria or []}
            for test, criteria in tables.listed(documents).items():
                if test in active:
                    listing[test].add(feature)
                    found[feature].add(test, filter(known.__contains__, criteria))
        doubts: dict[tuple[_Key, Features], list[str]] = defaultdict(list)
        for test, key, meaning in self._meanings(list(active.values()), listing):
            if not meaning.is_certain:
                doubts[key, meaning.features].append(test)
                continue
            [feature] = meaning.features
            lock = self.documents[feature].lock
            # A lock knows which criterion an id meant, also after the spec was renumbered.
            if feature in self._ids[key] and not (lock and test in lock.tests):
                found[feature].add(test, [self._ids[key][feature]])
        for (key, features), tests in doubts.items():
            for feature in features & self._ids[key].keys():
                found[feature].doubts.setdefault(self._ids[key][feature], []).append(tests)
        return found

    def _meanings(
        self, cases: Sequence[Case], listing: Mapping[str, set[Feature]]
    ) -> Iterable[tuple[str, _Key, Meaning]]:
        """Each id in each test, with what it means. `listing` has the features that list a test."""
        keys = {case.id: found for case in cases if (found := self._keys_in(f"{case.name} {case.title}"))}
        having = {test: [self._having[key] for key in found] for test, found in keys.items()}
        by_file: dict[str, list[Case]] = defaultdict(list)
        stating = self._named_by_tasks()
        for case in cases:
            stating[case.file].update(listing.get(case.id, ()))
            by_file[case.file].append(case)
        files = sorted({case.file for case in cases if case.id in keys})
        self.history.load(files)
        unbegun = {
            feature
            for feature, documents in self.documents.items()
            if documents.tasks and not any(task.is_done for task in documents.tasks)
        }
        for file in files:
            owners = FileOwners(by_file[file], having, stating, unbegun, self.disk, self.names, self.history)
            for case in by_file[file]:
                for key in keys.get(case.id, ()):
                    if listed := self._having[key].intersection(listing.get(case.id, ())):
                        yield case.id, key, Meaning(listed, len(listed) == 1)
                    elif case.id not in listing:
                        yield case.id, key, owners.meaning(case, self._having[key])

    def _keys_in(self, title: str) -> list[_Key]:
        if self._all_have_digits and not _DIGIT.search(title):
            return []
        return list(dict.fromkeys(self._keys[name] for name in self._mentions.in_name(title)))

    def _named_by_tasks(self) -> dict[str, set[Feature]]:
        found: dict[str, set[Feature]] = defaultdict(set)
        for feature, documents in self.documents.items():
            written = {path for task in documents.tasks for path in task.paths}
            for file in filter(None, map(self.files.meant_by, written)):
                found[file].add(feature)
        return found
