"""Walking a graph, such as that of a project's imports."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)


def reachable(start: Iterable[_Node], neighbours: Callable[[_Node], Iterable[_Node]]) -> set[_Node]:
    """The start, and all that it leads to in any number of steps."""
    found = set(start)
    pending = list(found)
    while pending:
        more = set(neighbours(pending.pop())) - found
        pending += more
        found |= more
    return found
