"""Authored steps as examples of operations: in the model's names, and apart into layout and parts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from goldguard.core.values import canonical
from goldguard.golden.comparison.matchers import matcher_in
from goldguard.golden.generation.leaves import leaves_of
from goldguard.golden.model.records import Vector
from goldguard.golden.steps.actions import COMMAND, SERVICE, Step, action_of, expected_of, expects_success
from goldguard.golden.steps.layouts import is_option, split_arguments, split_request
from goldguard.golden.steps.names import filled, names_in, text_of

_WORD = re.compile(r"[^\W_]+")
_SUBCOMMAND = re.compile(r"[a-z][\w:.-]*")
_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,8}|-?(?:0|[1-9][0-9]{0,8})\.[0-9]{0,5}[1-9]")


@dataclass
class Example:
    """One authored step that the model has answered."""

    scenario: str
    action: Step
    answer: Step
    changes: bool
    makes: list[str]
    layout: list[str]
    parts: Step

    @property
    def operation(self) -> str:
        if "request" in self.action:
            return f"{self.layout[0]} /{'/'.join(self.layout[1:])}"
        return " ".join(self.layout)

    @property
    def is_accepted(self) -> bool:
        return expects_success(self.answer)


class Examples:
    """All examples of one target. `words` are those of the golden's source, which it may choose a way by.

    Where a scenario has a name and the model a value of its own, that value is of a kind in `sources`,
    with the operation and the pattern by which further ones are found.
    """

    def __init__(self, kind: str, scenarios: Sequence[Vector], answers: Sequence[list[Any]], words: set[str]):
        self._kind, self._words = kind, words
        arguments = [step.get("args", []) for scenario in scenarios for step in scenario["steps"]]
        commands = {given[0] for given in arguments if given}
        pairs = (pair for given in arguments for pair in pairwise([*given, "--last"]))
        self._flags = {
            word for word, after in pairs if is_option(after) or after in commands or after == "--"
        }
        if kind == COMMAND:
            self._words = words | _subcommands(arguments, answers)
        self.sources: list[tuple[str, str, Step]] = []
        self.all = [
            each for pair in zip(scenarios, answers, strict=True) for each in self._of_scenario(*pair)
        ]

    def _of_scenario(self, scenario: Vector, answers: list[Any]) -> Iterator[Example]:
        given: dict[str, str] = {}
        made: set[str] = set()
        for seen in answers:
            step, general = scenario["steps"][seen["at"]], seen["action"]
            if not given.keys().isdisjoint(names_in(action_of(step))):
                general = filled(action_of(step), seen["names"] | given)
            makes = [name for name in names_in(seen["answer"]) if name not in made]
            made.update(makes)
            example = Example(
                scenario["id"], seen["action"], seen["answer"], seen["changes"], makes, *self.split(general)
            )
            for name in names_in(expected_of(step)):
                if name not in given and name in seen["names"] and not names_in(seen["names"][name]):
                    given[name] = f"${self._source(example.operation, step, name)}1"
            yield example

    def split(self, action: Step) -> tuple[list[str], Step]:
        if self._kind == SERVICE:
            layout, parts = split_request(
                action, lambda word, is_first: not word or self._is_fixed(word, is_first)
            )
        elif self._kind == COMMAND:
            layout, parts = split_arguments(action, self._is_fixed, self._flags)
        else:
            return [action["method"]], {"input": action.get("input", [])}
        for key in parts.keys() & {"query", "options"}:
            parts[key] = {name: _number_in(text) for name, text in parts[key].items()}
        return layout, parts | {"words": list(map(_number_in, parts["words"]))}

    def _is_fixed(self, word: str, is_first: bool = False) -> bool:
        if names_in(word) or _NUMBER.fullmatch(word):
            return False
        if is_first and _SUBCOMMAND.fullmatch(word):
            return True
        return " " not in word and bool(found := _WORD.findall(word)) and self._words.issuperset(found)

    def _source(self, operation: str, step: Step, name: str) -> str:
        key = next(key for key, value in expected_of(step).items() if name in names_in(value))
        for kind, *source in self.sources:
            if canonical(source) == canonical([operation, _pattern(step, key, name, kind)]):
                return kind
        kind = f"given{len(self.sources)}_"
        self.sources.append((kind, operation, _pattern(step, key, name, kind)))
        return kind


def _subcommands(arguments: list[list[str]], answers: Sequence[list[Any]]) -> set[str]:
    """The second words that may be subcommands, since nothing shows them to be values.

    A value is printed in some answer, or is given to another command too.
    """
    printed = leaves_of([seen["answer"] for scenario in answers for seen in scenario])
    shown = {word for leaf in printed for word in _WORD.findall(text_of(leaf))}
    return {
        word
        for command, second, *_ in (given for given in arguments if len(given) > 1)
        if _SUBCOMMAND.fullmatch(second)
        and all(second not in other or other[0] == command for other in arguments)
        for word in _WORD.findall(second)
        if word not in shown
    }


def _pattern(step: Step, key: str, name: str, kind: str) -> Step:
    """What the step expects, cut down to the way to this name."""
    if key == "reply_headers":
        return {
            key: {
                header: filled(text, {name: f"${kind}"})
                for header, text in step[key].items()
                if name in names_in(text)
            }
        }
    return {key: filled(_pruned(step[key], name), {name: f"${kind}"})}


def _pruned(value: Any, name: str) -> Any:
    if matcher := matcher_in(value):
        inner = _pruned(matcher[1], name)
        return inner if matcher_in(inner) else {"$contains": inner}
    if isinstance(value, dict):
        return {
            "$contains": next(
                {key: _pruned(item, name)} for key, item in value.items() if name in names_in(item)
            )
        }
    if isinstance(value, list):
        return {"$contains": next(_pruned(item, name) for item in value if name in names_in(item))}
    return value


def _number_in(text: Any) -> Any:
    """The number that a text spells, so that it varies as one."""
    if text is True or not _NUMBER.fullmatch(text := text_of(text)):
        return text
    return float(text) if "." in text else int(text)


def words_of(source: str) -> set[str]:
    """The words of a golden, without those of its comments."""
    return set(_WORD.findall(re.sub(r'(?s)""".*?"""|(?<!\S)# [^\n]*', "", source)))
