"""Keeping what was learnt about the work tree, for as long as nothing can have changed it."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

_Result = TypeVar("_Result")

_known: dict[Hashable, Any] | None = None


@contextmanager
def remembering() -> Iterator[None]:
    """A block in which only `run_now` and `write_atomic` change the work tree. Both call `forget`."""
    global _known
    outermost, _known = _known is None, {}
    try:
        yield
    finally:
        _known = None if outermost else {}


def forget() -> None:
    """Start anew. A result that another thread is still working on goes into the memory that is dropped."""
    global _known
    if _known is not None:
        _known = {}


def until_a_change(function: Callable[[Path], _Result]) -> Callable[[Path], _Result]:
    """Keep the function's result for a folder, but only while `remembering`. Callers must not change it."""

    @wraps(function)
    def recall(folder: Path) -> _Result:
        known = {} if _known is None else _known
        if (function, folder) not in known:
            known[function, folder] = function(folder)
        result: _Result = known[function, folder]
        return result

    return recall
