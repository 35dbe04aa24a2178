"""What a check's text leads to, name by name. It errs towards too much."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from goldguard.guard.languages.base import Statement
from goldguard.guard.lock.knock_out.feature_code import FeatureCode
from goldguard.guard.lock.knock_out.source_file import SourceFile

_WORD = re.compile(r"[\w$]+")
_MEMBER = re.compile(r"\.([\w$]+)")
_CALLED = re.compile(r"(?<=@)[\w$]+|[\w$]+(?=\()")


class Definition(NamedTuple):
    """A statement in its file."""

    path: str
    statement: Statement


@dataclass
class Reach:
    """The text that a check can get to run, and the feature's code in it that no knock-out takes away."""

    text: str = ""
    remaining: list[Definition] = field(default_factory=list)
    leaves_its_body: bool = False  # It uses something else that the project defines, if only a fixture.

    def mentions(self, name: str) -> bool:
        """True if the text has the name of a file or folder."""
        whole = rf"(?<![\w-]){re.escape(name)}(?![\w-])"
        return name in self.text and re.search(whole, self.text) is not None


class Definitions:
    """The statements of files by name. `loaded` ones are imported; `others` are reached only as members."""

    def __init__(self, code: FeatureCode, loaded: Collection[str], others: Iterable[str]):
        self._code = code
        self._loaded, self._others = self._by_name(loaded), self._by_name(set(others).difference(loaded))
        self._phrases = [name for name in self._loaded if not _WORD.fullmatch(name)]

    def of_test(self, path: str, name: str) -> Reach:
        """From the statement that holds the test. Without the test's source, from all of its file."""
        source = self._code.source(path)
        test = source.declaring(name)
        own = source.test_functions.get(test) if test else None
        holder = next((one for one in source.statements if own and one.start <= own.start < one.end), None)
        if not (test and own and holder):
            return self._from(source.text)
        # A parameter or a title is no use of anything, but a table of cases is.
        spans = [] if test.pattern else [(max(source.start_of(test.line), holder.start), own.start)]
        spans += [(other.start, other.end) for other in source.test_functions.values() if other != own]
        spans = [(start, end) for start, end in spans if not start < own.start < end]
        return self._from(source.text_without(holder, spans), _called_on_loading(source, holder))

    def of_program(self, paths: Iterable[str]) -> Reach:
        """From all that the files define."""
        statements = (statement for path in paths for statement in self._code.source(path).statements)
        return self._from(" ".join([*paths, *(name for one in statements for name in one.names)]))

    def _from(self, text: str, called: Collection[str] = ()) -> Reach:
        """Follow the text. What is `called` on loading has run in spite of any knock-out."""
        reach, texts, seen = Reach(), [], set()
        pending = [(text, called)]
        while pending:
            text, called = pending.pop()
            texts.append(text)
            for name, definition in self._named_in(text):
                if (key := (name, definition.path, definition.statement.start, name in called)) not in seen:
                    seen.add(key)
                    pending.append(self._follow(name, definition, name in called, reach))
        reach.text = "\n".join(texts)
        return reach

    def _follow(
        self, name: str, definition: Definition, has_run: bool, reach: Reach
    ) -> tuple[str, list[str]]:
        path, statement = definition
        source = self._code.source(path)
        if statement.is_link:
            # Using one of the names that it passes on is no use of the others.
            text = _without_words(source.text_without(statement, ()), set(statement.names) - {name})
            return text, _WORD.findall(text) if has_run else []
        gone = [one for one in self._code.functions(path) if statement.start <= one.start < statement.end]
        if (gone and has_run) or self._code.remains(path, statement):
            reach.remaining.append(definition)
        reach.leaves_its_body = True
        text = source.text_without(statement, ((function.start, function.end) for function in gone))
        return text, _CALLED.findall(text) if has_run else _called_on_loading(source, statement)

    def _named_in(self, text: str) -> Iterator[tuple[str, Definition]]:
        names = {*_WORD.findall(text), *(phrase for phrase in self._phrases if phrase in text)}
        yield from ((name, found) for name in sorted(names) for found in self._loaded.get(name, ()))
        yield from ((name, found) for name in _MEMBER.findall(text) for found in self._others.get(name, ()))

    def _by_name(self, paths: Iterable[str]) -> dict[str, list[Definition]]:
        found = defaultdict(list)
        for path in sorted(paths):
            for statement in self._code.source(path).statements:
                for name in filter(None, statement.names):
                    found[name].append(Definition(path, statement))
        return found


def _called_on_loading(source: SourceFile, statement: Statement) -> list[str]:
    """The names that the statement calls outside its functions, whose own names only look like calls."""
    functions = [
        function for function in source.functions if statement.start <= function.start < statement.end
    ]
    text = source.text_without(statement, ((function.start, function.end) for function in functions))
    return _CALLED.findall(_without_words(text, {function.name.rpartition(".")[2] for function in functions}))


def _without_words(text: str, words: Collection[str]) -> str:
    return _WORD.sub(lambda word: "" if word[0] in words else word[0], text)
