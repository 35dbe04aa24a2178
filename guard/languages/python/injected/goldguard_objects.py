"""Where a live object comes from, found without running any of its code."""

from __future__ import annotations

import os
import sys
import types
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from operator import is_
from typing import Any

# The plugin's folders, which lie in the project if that is goldguard itself. The second is behind a link.
_FILES = (__file__, os.path.join(os.path.dirname(__file__), "goldguard_events.py"))
_OURS = {os.path.dirname(os.path.realpath(path)) for path in _FILES}


@lru_cache(maxsize=None)
def real_path(path: str) -> str:
    """`os.path.realpath`, which looks only once at a folder that many modules or tests share."""
    folder, name = os.path.split(path)
    if not os.path.isabs(folder) or name in ("", ".", "..") or os.path.islink(path):
        return os.path.realpath(path)
    return os.path.join(real_path(folder), name)


@lru_cache(maxsize=None)
def own_file(root: str, path: str) -> str:
    """The real path if the file is the project's own, else nothing."""
    real = real_path(path) if os.path.isfile(path) else ""
    inside = real.startswith(root + os.sep) and "-packages" + os.sep not in real[len(root) :]
    return real if inside and os.path.dirname(real) not in _OURS else ""


def code_of(value: Any) -> Any:
    if type(value) in (staticmethod, classmethod, types.MethodType):
        value = value.__func__
    elif type(value) is property:
        value = value.fget
    return value.__code__ if type(value) is types.FunctionType else None


def bindings(module: Any) -> Iterator[tuple[str, Any]]:
    """A module's names and those of its classes. `type` is asked, since proxies wake on `isinstance`."""
    for name, value in list(vars(module).items()):
        if not name.startswith(("__", "@")):
            yield name, value
        if _is_class_of(module, value):
            yield from ((f"{name}.{inner}", member) for inner, member in list(vars(value).items()))


def _is_class_of(module: Any, value: Any) -> bool:
    return issubclass(type(value), type) and vars(value).get("__module__") == vars(module).get("__name__")


class Snapshot:
    """All that `bindings` and `code_of` read of a module, kept so that comparing it takes no Python loop."""

    def __init__(self, module: Any):
        classes = [value for value in list(vars(module).values()) if _is_class_of(module, value)]
        self._spaces = [vars(module), *map(vars, classes)]
        self._views = [space.values() for space in self._spaces]
        self._names, self._values = list(chain(*self._spaces)), list(chain(*self._views))
        self._holders: list[Any] = []
        self._attributes: list[str] = []
        for value in self._values:
            if type(value) in (staticmethod, classmethod, types.MethodType):
                value = self._follow(value, "__func__")
            elif type(value) is property:
                value = self._follow(value, "fget")
            if type(value) is types.FunctionType:
                self._follow(value, "__code__")
        self._values += map(getattr, self._holders, self._attributes)

    def _follow(self, holder: Any, attribute: str) -> Any:
        self._holders.append(holder)
        self._attributes.append(attribute)
        return getattr(holder, attribute)

    def is_current(self) -> bool:
        """Values are compared by identity, since `==` would run the project's code."""
        values = chain(*self._views, map(getattr, self._holders, self._attributes))
        try:
            return list(chain(*self._spaces)) == self._names and all(map(is_, values, self._values))
        except RuntimeError:  # Another thread has just added a name.
            return False


def home_of(value: Any) -> str:
    """The file that defines a function or a class, or the class of an object."""
    if code := code_of(value):
        return str(code.co_filename)
    kind = value if issubclass(type(value), type) else type(value)
    module = sys.modules.get(str(vars(kind).get("__module__")))
    return file_of(module)


def file_of(module: Any) -> str:
    is_module = issubclass(type(module), types.ModuleType)
    return str(object.__getattribute__(module, "__dict__").get("__file__") or "") if is_module else ""
