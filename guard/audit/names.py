"""Finding a feature's name or number in a test's text or path, and in a commit's subject."""

import re
from collections import defaultdict
from collections.abc import Iterable

from goldguard.core.project import Feature

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_NUMBER = re.compile(r"\d{3,}")
_FOLDER = re.compile(r"specs/([\w./-]+)")
# A number alone may be a value, or that of FR-002 or T002.
_BEFORE_A_NUMBER = re.compile(r"(?i)(?:feat(?:ure)?|spec)s?[\W_]{0,3}$")
_BEFORE_IN_A_PATH = re.compile(r"(?i)(?:^|/)(?:test[_-]?)?f?$")
_BEFORE_AN_ID = re.compile(r"[ /:_-]{1,2}(?:N?FR|SC|US)[-_]?\d", re.IGNORECASE)
_AFTER_A_PREFIX = re.compile(r"(?:\b[A-Z]{1,8}|(?i:(?<![a-z])(?:n?fr|sc|t|ac|us)))[-_]?$")
_IN_ANY_PATH = frozenset("test spec e2e unit integration contract src py go ts tsx js jsx".split())


class FeatureNames:
    """The features of a project, by the ways in which people name one."""

    def __init__(self, features: Iterable[Feature]):
        self._by_folder: dict[str, Feature] = {}
        self._by_number: dict[str, list[Feature]] = defaultdict(list)
        self._by_word: dict[str, set[Feature]] = defaultdict(set)
        self._words: dict[Feature, list[str]] = {}
        for feature in features:
            self._by_folder[feature.name] = feature
            self._by_number[feature.folder.name.partition("-")[0]].append(feature)
            self._words[feature] = [word for word in _words(feature.folder.name) if not word.isdigit()]
            for word in self._words[feature]:
                self._by_word[word].add(feature)

    def in_text(self, text: str, is_path: bool = False) -> set[Feature]:
        """The features that it names as in `002-bus`, `feature 002`, `002/FR-001` or `specs/bus`."""
        found: set[Feature] = set()
        for folder in _FOLDER.findall(text) if "specs/" in text else ():
            parts = folder.rstrip(".").split("/")
            starts = ("/".join(parts[:end]) for end in range(1, len(parts) + 1))
            found.update(self._by_folder[start] for start in starts if start in self._by_folder)
        for number in _NUMBER.finditer(text):
            if not (numbered := self._by_number.get(number[0])):
                continue
            before, after = text[max(number.start() - 12, 0) : number.start()], text[number.end() :][:80]
            if _BEFORE_A_NUMBER.search(before) or (is_path and _BEFORE_IN_A_PATH.search(before)):
                found.update(self._continued(numbered, after) or numbered)
            elif not _AFTER_A_PREFIX.search(before):
                is_of_an_id = _BEFORE_AN_ID.match(after) and number[0].startswith("0")
                found.update(numbered if is_of_an_id else self._continued(numbered, after))
        return found

    def like_path(self, path: str) -> set[Feature]:
        """The features that have a word of the path in their names."""
        return {one for word in set(_words(path)) - _IN_ANY_PATH for one in self._by_word.get(word, ())}

    def spelled_in_path(self, path: str) -> set[Feature]:
        """The features with a name like the path, if the path has all the words of one of them."""
        words, alike = set(_words(path)), self.like_path(path)
        whole = [set(self._words[one]) for one in alike if words.issuperset(self._words[one])]
        # The tests of `fare-discounts` may well lie in `test_fare.py`, beside those of `fare`.
        widest = [name for name in whole if not any(name < other for other in whole)]
        return {one for one in alike if any(name.issubset(self._words[one]) for name in widest)}

    def _continued(self, numbered: list[Feature], after: str) -> list[Feature]:
        """Those whose name goes on as the text after their number does."""
        words = [word for word in _words(after) if not word.isdigit()] if re.match(r"[-_A-Z]", after) else []
        return [one for one in numbered if words and words[:1] == self._words[one][:1]]


def _words(text: str) -> list[str]:
    return [word.lower().removesuffix("s") for word in _WORD.findall(text)]
