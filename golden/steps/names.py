"""Names such as `$milk`, which stand for values that the code chooses."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

_State = TypeVar("_State")

# A name, or the two dollar signs that spell one.
NAME = re.compile(r"\$(\$|[^\W\d_]\w*)")
MATCHERS = ("$contains", "$regex", "$unordered", "$any", "$literal")
_WITHOUT_NAMES = ("$regex", "$literal", "$any")


class FromText(str):
    """A value that was cut out of text. It equals the number that it spells too."""


def text_of(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def kind_of(name: str) -> str:
    return name.rstrip("0123456789")


def whole_name(value: Any) -> str:
    """The name that is all of the value; empty if there is none."""
    found = NAME.fullmatch(value) if type(value) is str else None
    return found[1] if found and found[1] != "$" else ""


def names_in(value: Any) -> list[str]:
    """The names in the value, in their order, each once."""
    found: list[str] = []
    with_texts(value, lambda text: found.extend(NAME.findall(text)))
    return [name for name in dict.fromkeys(found) if name != "$"]


def with_texts(value: Any, change: Callable[[str], Any]) -> Any:
    """A copy of the value, with each text changed in which a name could be."""
    if type(value) is str:
        return change(value) if "$" in value else value
    if type(value) is list:
        return [with_texts(item, change) for item in value]
    if type(value) is dict:
        if len(value) == 1 and next(iter(value)) in _WITHOUT_NAMES:
            return value
        return {key: with_texts(item, change) for key, item in value.items()}
    return value


def filled_text(text: str, values: Mapping[str, Any], spell: Callable[[Any], str] = text_of) -> str:
    """The text with each known name replaced. `$$` is a name too, which stays unless `values` has "$"."""
    return NAME.sub(lambda found: spell(values[found[1]]) if found[1] in values else found[0], text)


def filled(value: Any, values: Mapping[str, Any], whole: Callable[[Any], Any] = lambda value: value) -> Any:
    """The value with each known name replaced. A name that is a whole value keeps its type."""

    def change(text: str) -> Any:
        name = whole_name(text)
        return whole(values[name]) if name in values else filled_text(text, values)

    return with_texts(value, change)


def names_matching(
    pattern: str, text: str, values: Mapping[str, Any], anywhere: bool = False
) -> dict[str, str] | None:
    """What the pattern's new names are in the text, or None if it does not fit."""
    pieces = NAME.split(pattern)
    new: list[str] = []
    expression = re.escape(pieces[0])
    for name, rest in zip(pieces[1::2], pieces[2::2]):
        if name in values or name == "$":
            expression += re.escape(text_of(values.get(name, "$$")))
        elif name in new:
            expression += f"(?P=n{new.index(name)})"
        else:
            expression += f"(?P<n{len(new)}>\\S+{'?' if rest else ''})"
            new.append(name)
        expression += re.escape(rest)
    found = (re.search if anywhere else re.fullmatch)(expression, text)
    return dict(zip(new, found.groups())) if found else None


def in_turn(
    pairs: Sequence[tuple[Any, Any]], state: _State, match: Callable[[Any, Any, _State], Iterator[_State]]
) -> Iterator[_State]:
    """Each state in which all pairs match. It does not recurse, since a list may be long."""
    tries = [iter([state])]
    while tries:
        for reached in tries[-1]:
            if len(tries) > len(pairs):
                yield reached
            else:
                tries.append(match(*pairs[len(tries) - 1], reached))
                break
        else:
            tries.pop()


def in_any_order(
    ones: Sequence[Any],
    others: Sequence[Any],
    state: _State,
    match: Callable[[Any, Any, _State], Iterator[_State]],
) -> Iterator[_State]:
    """Each state in which the items match one to one. Those with few partners choose first."""
    partners = [
        [at for at, other in enumerate(others) if any(True for _ in match(one, other, state))] for one in ones
    ]
    if len(ones) != len(others) or len({at for places in partners for at in places}) < len(others):
        return iter(())

    def pair(one: Any, places: list[int], so_far: tuple[_State, frozenset[int]]) -> Iterator[Any]:
        for at in places:
            if at not in so_far[1]:
                yield from ((reached, so_far[1] | {at}) for reached in match(one, others[at], so_far[0]))

    pairs = sorted(zip(ones, partners), key=lambda each: len(each[1]))
    return (reached for reached, _ in in_turn(pairs, (state, frozenset()), pair))
