"""Expanding make's variables and functions to every text that they may stand for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product

from goldguard.guard.harness.shell_scripts import LONGEST_VALUE, MOST_VALUES, Values, combined

_MOST_STEPS = 200_000
_DEEPEST = 40
_FUNCTION = re.compile(r"([a-z-]+)\s+(.*)", re.DOTALL)


def split_outside(text: str, marks: str, most: int = -1) -> list[str]:
    """Split at the marks that no brackets enclose."""
    parts, depth, start = list[str](), 0, 0
    for at, char in enumerate(text):
        depth += (char in "({") - (char in ")}" and depth > 0)
        if char in marks and not depth and len(parts) != most:
            parts.append(text[start:at])
            start = at + 1
    return [*parts, text[start:]]


def stem_of(pattern: str, name: str) -> str | None:
    """What `%` stands for, if the name fits."""
    found = re.fullmatch(re.escape(pattern).replace("%", "(.+)", 1), name)
    return found and "".join(found.groups())


@dataclass
class Expander:
    """Expands texts with a makefile's variables.

    `used` gathers the variables that were read, and `commands` what `$(shell)` would run.
    """

    values: Values
    used: dict[str, None] = field(default_factory=dict)
    commands: list[str] = field(default_factory=list)
    _steps: int = 0

    def words(self, text: str) -> list[str]:
        return list(dict.fromkeys(word for value in self.expanded(text) for word in value.split()))

    def expanded(self, text: str, own: Values | None = None, within: tuple[str, ...] = ()) -> list[str]:
        """Every text that this one may become.

        `own` are a rule's or a call's own variables. `within` are those being expanded.
        """
        self._steps += 1
        if self._steps > _MOST_STEPS or len(within) > _DEEPEST:
            return [""]
        choices = [
            self._reference(piece, own or {}, (*within, "")) if is_reference else [piece]
            for piece, is_reference in _pieces(text)
        ]
        return list(dict.fromkeys(combined(choices)))

    def _reference(self, text: str, own: Values, within: tuple[str, ...]) -> list[str]:
        if function := _FUNCTION.fullmatch(text):
            return self._function(function[1], function[2], own, within)[:MOST_VALUES] or [""]
        name, *change = split_outside(text, ":", 1)
        if change and "=" in change[0]:
            old, _, new = change[0].partition("=")
            stem = "" if "%" in old else "%"
            return self._function("patsubst", f"{stem}{old},{stem}{new},$({name})", own, within)
        names = self.expanded(name, own, within)
        return [value for one in names for value in self._variable(one, own, within)]

    def _variable(self, name: str, own: Values, within: tuple[str, ...]) -> list[str]:
        if name in own:
            return own[name]
        self.used[name] = None
        raw = [] if name in within else self.values.get(name, [])
        values = [value for text in raw for value in self.expanded(text, own, (*within, name))]
        return values[:MOST_VALUES] or [""]

    def _function(self, name: str, text: str, own: Values, within: tuple[str, ...]) -> list[str]:
        if name in ("shell", "eval"):
            texts = self.expanded(text, own, within)
            self.commands += texts if name == "shell" else []
            # The shell's reader works out what `dirname` or `pwd` would print.
            return [f"`{code}`" for code in texts] if name == "shell" else texts
        raw = split_outside(text, ",", 2 if name == "foreach" else -1)
        if name == "foreach" and len(raw) == 3:
            items = [word for value in self.expanded(raw[1], own, within) for word in value.split()]
            rounds = [self.expanded(raw[2], own | {raw[0].strip(): [item]}, within) for item in items]
            return combined(
                [[body + ("\n" if "\n" in body else " ") for body in bodies] for bodies in rounds]
            )
        arguments = [self.expanded(part, own, within) for part in raw]
        if name == "call":
            given = own | {str(at): values for at, values in enumerate(arguments)}
            return [value for one in arguments[0] for value in self._variable(one.strip(), given, within)]
        if name in ("if", "or", "and"):
            results = arguments[1:] if name == "if" else arguments
            return [value for values in results for value in values]
        choices = islice(product(*arguments), MOST_VALUES)
        return [_applied(name, *chosen)[:LONGEST_VALUE] for chosen in choices]


def _applied(name: str, *arguments: str) -> str:
    """A function that only filters or tidies its last argument is taken to return all of it."""
    first, words = arguments[0], arguments[-1].split()
    if name == "subst" and len(arguments) == 3 and first:
        return arguments[2].replace(first, arguments[1][:100])
    if name == "patsubst" and len(arguments) == 3:
        stems = [(word, stem_of(first.strip(), word)) for word in words]
        return " ".join(word if stem is None else arguments[1].replace("%", stem, 1) for word, stem in stems)
    prefix = first.strip() if name == "addprefix" else ""
    suffix = {"addsuffix": first.strip(), "dir": "/../"}.get(name, "")
    kept = {"firstword": words[:1], "lastword": words[-1:], "info": [], "warning": [], "error": []}
    return " ".join(prefix + word + suffix for word in kept.get(name, words))


def _pieces(text: str) -> Iterator[tuple[str, bool]]:
    """Plain text, and what each reference holds."""
    at = 0
    while 0 <= (start := text.find("$", at)) < len(text) - 1:
        yield text[at:start], False
        opener, at = text[start + 1], start + 2
        if opener not in "({":
            yield opener, opener != "$"
            continue
        depth, closer = 1, {"(": ")", "{": "}"}[opener]
        while depth and at < len(text):
            depth += (text[at] == opener) - (text[at] == closer)
            at += 1
        yield text[start + 2 : at - 1], True
    yield text[at:], False
