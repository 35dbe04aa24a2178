"""Whether an authored step and a model expect the same. Both may have names and matchers."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from goldguard.golden.steps.actions import Step, expects_success
from goldguard.golden.steps.names import (
    MATCHERS,
    filled_text,
    in_any_order,
    in_turn,
    names_in,
    names_matching,
    text_of,
    whole_name,
)

_MOST_TRIES = 200_000


class Known(NamedTuple):
    """What each authored name is to the model, and which constant an authored step gave a model's name."""

    authored: dict[str, Any]
    constants: dict[str, Any]


class _TooAmbiguous(Exception):
    """The error for unordered lists that can be paired in too many ways to try."""


class Agreement:
    """Compares two expected values. They agree unless both state something and differ."""

    def __init__(self, relative: float = 0, absolute: float = 0):
        self._relative, self._absolute, self._tries = relative, absolute, 0

    def of_steps(self, authored: Step, answer: Step, known: Known) -> Known | None:
        """What is known once the two agree; None if they do not."""
        if expects_success(authored) != expects_success(answer):
            return None
        one, other = _comparable(authored, answer), _comparable(answer, authored)
        return self.of_values([(one[key], other[key]) for key in sorted(one) if key in other], known)

    def of_values(self, pairs: list[tuple[Any, Any]], known: Known) -> Known | None:
        self._tries = 0
        try:
            return next(in_turn(pairs, known, self._match), None)
        except _TooAmbiguous:
            return None

    def _match(self, ours: Any, theirs: Any, known: Known) -> Iterator[Known]:
        self._tries += 1
        if self._tries > _MOST_TRIES:
            raise _TooAmbiguous
        if name := whole_name(ours):
            return self._named(name, theirs, known)
        if _matcher(ours) or _matcher(theirs):
            return self._with_matcher(ours, theirs, known)
        if name := whole_name(theirs):
            return _given(name, ours, known)
        if isinstance(ours, str) and isinstance(theirs, str):
            return self._texts(ours, theirs, known)
        if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
            return in_turn(list(zip(ours, theirs)), known, self._match)
        if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
            return in_turn([(ours[key], theirs[key]) for key in ours], known, self._match)
        return iter([known] if self._are_equal(ours, theirs) else ())

    def _are_equal(self, ours: Any, theirs: Any) -> bool:
        kinds = {type(ours), type(theirs)}
        if float in kinds and kinds <= {int, float}:
            return math.isclose(ours, theirs, rel_tol=self._relative, abs_tol=self._absolute)
        return len(kinds) == 1 and bool(ours == theirs)

    def _named(self, name: str, theirs: Any, known: Known) -> Iterator[Known]:
        if _matcher(theirs):
            yield known
        elif name not in known.authored and theirs is not None:
            yield Known({**known.authored, name: theirs}, known.constants)
        elif name in known.authored and text_of(known.authored[name]) == text_of(theirs):
            yield known

    def _texts(self, ours: str, theirs: str, known: Known, anywhere: bool = False) -> Iterator[Known]:
        spelled = filled_text(ours, known.authored)
        if (new := names_matching(ours, theirs, known.authored, anywhere)) is not None:
            yield Known({**known.authored, **new}, known.constants)
        elif not names_in(ours) and (new := names_matching(theirs, spelled, known.constants)) is not None:
            yield Known(known.authored, {**known.constants, **new})
        elif len(words := ours.split()) > 1 and re.findall(r"\s+", ours) == re.findall(r"\s+", theirs):
            # Each side has names where the other has none.
            yield from in_turn(list(zip(words, theirs.split())), known, self._match)
        elif anywhere and names_in(theirs) and not names_in(ours):
            yield known  # A name's value may hold it.

    def _with_matcher(self, ours: Any, theirs: Any, known: Known) -> Iterator[Known]:
        is_ours = bool(_matcher(ours))
        if is_ours and _matcher(theirs) in ("$any", "$regex", "$contains", "$literal"):
            is_ours = _matcher(ours) in ("$any", "$regex")
        ((name, operand),) = (ours if is_ours else theirs).items()
        other = theirs if is_ours else ours

        def match(one: Any, another: Any, known: Known) -> Iterator[Known]:
            return self._match(one, another, known) if is_ours else self._match(another, one, known)

        if name == "$literal":
            return match(operand, other, known) if not _matcher(operand) else iter([known])
        if _matcher(other) == "$unordered":
            other = other["$unordered"]
        if name in ("$any", "$regex") or whole_name(other):
            return iter([known] if _may_hold(name, operand, other) else ())
        if name == "$unordered":
            return in_any_order(operand, other, known, match) if isinstance(other, list) else iter(())
        if isinstance(other, str) and isinstance(operand, str) and is_ours:
            return self._texts(operand, other, known, anywhere=True)
        return _contains(operand, other, known, match)


def _contains(part: Any, whole: Any, known: Known, match: Any) -> Iterator[Known]:
    if _matcher(whole):
        other = whole.get("$contains")
        shared = [key for key in part if key in other] if type(part) is type(other) is dict else []
        if _matcher(part) or _matcher(other):
            # Two parts of a list need not be the same item, so they cannot differ.
            yield from match(part, other, known)
            yield known
        else:
            yield from in_turn([(part[key], other[key]) for key in shared], known, match)
    elif isinstance(whole, list):
        yield from (reached for item in whole for reached in match(part, item, known))
    elif isinstance(whole, dict) and isinstance(part, dict) and part.keys() <= whole.keys():
        yield from in_turn([(part[key], whole[key]) for key in part], known, match)
    elif isinstance(whole, str) and isinstance(part, str) and (part in whole or names_in([part, whole])):
        yield known


def _given(name: str, constant: Any, known: Known) -> Iterator[Known]:
    if constant is not None and text_of(known.constants.get(name, constant)) == text_of(constant):
        yield Known(known.authored, {**known.constants, name: constant})


def _may_hold(matcher: str, operand: Any, value: Any) -> bool:
    if _matcher(value) or names_in(value):
        return True
    if matcher == "$any":
        return type(value) in ((int, float) if operand == "number" else (str,))
    with suppress(re.error):
        return isinstance(value, str) and re.search(operand, value.replace("$$", "$")) is not None
    return True


def _matcher(value: Any) -> str:
    key = next(iter(value)) if isinstance(value, dict) and len(value) == 1 else ""
    return key if key in MATCHERS else ""


def _comparable(step: Step, other: Step) -> Step:
    """The expectations, spelled so that equal ones have the same key and the same text."""
    stated: Step = {key: step[key] for key in ("status", "exit", "output", "stdout", "stderr") if key in step}
    if "raises" in step:
        stated["raises"] = step["raises"].rpartition(".")[2]
    for name, value in step.get("reply_headers", {}).items():
        stated[f"reply_headers {name.lower()}"] = value if isinstance(value, dict) else text_of(value)
    for stream in ("stdout", "stderr"):
        if isinstance(stated.get(stream), str):
            stated[stream] = re.sub(r"\n\Z", "", stated[stream])
    if "output" in other and "output" not in step and isinstance(printed := stated.get("stdout"), str):
        if isinstance(other["output"], str):
            return {**stated, "output": printed}
        with suppress(ValueError):
            stated["output"] = json.loads(printed)
    return stated
