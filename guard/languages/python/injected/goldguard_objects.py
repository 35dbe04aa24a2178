"""Where a live object comes from, found without running any of its code."""

from __future__ import annotations

import os
import sys
import types
from collections.abc import Iterator
from functools import lru_cache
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
        if issubclass(type(value), type) and vars(value).get("__module__") == vars(module).get("__name__"):
            yield from ((f"{name}.{inner}", member) for inner, member in list(vars(value).items()))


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
