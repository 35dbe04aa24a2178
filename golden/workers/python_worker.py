"""Calls a function or a golden. Runs in the project's Python, 3.8 or later, on its stdlib alone.

stdin holds the set-up, then one request a line. Replies go to a pipe of their own, so the code may print.
"""

from __future__ import annotations

import json
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_PLAIN = (str, int, float, bool, type(None))


class NotJson(Exception):
    pass


def as_json(value: Any, depth_left: int) -> Any:
    if type(value) in _PLAIN:
        return value
    if depth_left == 0:
        raise NotJson("a value that is nested too deeply, or holds itself")
    if isinstance(value, (list, tuple)):
        return [item if type(item) in _PLAIN else as_json(item, depth_left - 1) for item in value]
    if not isinstance(value, dict):
        return as_json(_simpler(value), depth_left - 1)
    mapping = {_key(key): as_json(item, depth_left - 1) for key, item in value.items()}
    if len(mapping) < len(value):
        raise NotJson("a mapping with two keys that are the same in JSON")
    return mapping


def _key(key: Any) -> str:
    key = as_json(key, 10)
    return key if isinstance(key, str) else json.dumps(key)


def _simpler(value: Any) -> Any:
    import dataclasses
    import decimal
    import enum
    import numbers
    import uuid
    from collections import abc

    conversions: list[tuple[Any, Callable[[Any], Any]]] = [
        (enum.Enum, lambda member: member.value),
        (str, lambda text: "".join(text)),
        (numbers.Integral, int),
        (
            decimal.Decimal,
            lambda number: int(number) if number.is_finite() and number == int(number) else float(number),
        ),
        (numbers.Real, float),
        ((uuid.UUID, os.PathLike), str),
        (abc.Mapping, dict),
        (abc.Set, lambda items: sorted(items, key=lambda item: (isinstance(item, str), item))),
    ]
    for kind, convert in conversions:
        if isinstance(value, kind):
            return convert(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    for method in ("isoformat", "model_dump", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    if isinstance(value, (abc.Iterator, abc.Sequence, abc.ValuesView)) and not isinstance(
        value, (bytes, bytearray)
    ):
        return list(value)
    raise NotJson(f"a {type(value).__name__}, which is not a JSON value")


def load_function(root: str, module: str, name: str) -> Any:
    from importlib import import_module

    if module.endswith(".py"):
        folder, module = os.path.split(os.path.join(root, module[:-3]))
        while os.path.isfile(os.path.join(folder, "__init__.py")):
            folder, package = os.path.split(folder)
            module = f"{package}.{module}"
        sys.path.insert(0, folder)
    elif any(os.path.exists(os.path.join(root, "src", module.split(".")[0] + end)) for end in ("", ".py")):
        sys.path.insert(1, os.path.join(root, "src"))
    found: Any = import_module(module)
    for attribute in name.split("."):
        found = getattr(found, attribute)
    return found


def load_golden(path: str) -> Any:
    module = sys.modules["goldguard_golden"] = type(sys)("goldguard_golden")
    module.__file__ = path
    # Last, so that a golden named calendar.py can still import calendar.
    sys.path.append(os.path.dirname(path))
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec", dont_inherit=True), vars(module))
    return module


def call(function: Any, request: dict[str, Any], spread: bool) -> Any:
    given = request.get("input")
    if "input" not in request:
        result = function()
    elif spread and isinstance(given, (list, dict)):
        result = function(**given) if isinstance(given, dict) else function(*given)
    else:
        result = function(given)
    if type(result).__name__ == "coroutine":
        import asyncio

        return asyncio.run(result)
    # A generator does its work, and raises, only when it is read.
    return list(result) if type(result).__name__ == "generator" else result


def answer(function: Any, request: dict[str, Any], setup: dict[str, Any]) -> dict[str, Any]:
    try:
        result = call(function, request, setup.get("spread", False))
    except SystemExit as leaving:
        if leaving.code is not None and not isinstance(leaving.code, int):
            print(leaving.code, file=sys.stderr)
            return {"exit": 1}
        return {"exit": (leaving.code or 0) % 256}
    except MemoryError:
        return {"fault": "ran out of memory"}
    except BaseException as error:
        if setup.get("alone"):
            show_traceback(error)
        types = [kind.__name__ for kind in type(error).__mro__[:-1]]
        return {"raised": {"types": types, "message": str(error)[:2000]}}
    try:
        return {"value": as_json(result, setup["max_depth"])}
    except Exception as error:
        reason = str(error) if isinstance(error, NotJson) else f"a value that cannot be read ({error!r})"
        return {"fault": f"returned {reason}"}


def show_traceback(error: BaseException) -> None:
    import traceback

    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def imported_from(files: list[str]) -> str | None:
    loaded = (
        vars(module).get("__file__") for module in list(sys.modules.values()) if type(module) is type(sys)
    )
    return next((path for path in loaded if path and os.path.realpath(path) in files), None)


def serve(setup: dict[str, Any], requests: list[bytes], reply: Callable[[dict[str, Any]], None]) -> None:
    try:
        if "golden" in setup:
            function = load_golden(setup["golden"]).execute
        else:
            function = load_function(setup["root"], setup["module"], setup["function"])
        if not callable(function):
            raise TypeError(f"{function!r} is not a function")
    except BaseException as error:
        show_traceback(error)
        reply({"fault": f"could not be loaded: {type(error).__name__}: {error}"})
        return
    reply({})
    modules_seen, borrowed = 0, None
    for request in requests:
        outcome = answer(function, json.loads(request), setup)
        if setup.get("under_test") and modules_seen != len(sys.modules):
            modules_seen, borrowed = len(sys.modules), imported_from(setup["under_test"])
        if borrowed:
            outcome = {"fault": f"imports the code under test ({os.path.relpath(borrowed, setup['root'])})"}
        reply(outcome)


def main() -> None:
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(100_000)
    first, *requests = sys.stdin.buffer.read().splitlines()
    setup = {**json.loads(first), "alone": len(requests) == 1}
    descriptor = int(os.environ.pop("GOLDGUARD_REPLY_FD"))
    os.set_inheritable(descriptor, False)
    sys.path[:] = [setup["root"], *(entry for entry in sys.path if entry != os.path.dirname(__file__))]
    encode = json.JSONEncoder(check_circular=False).encode
    with open(descriptor, "w") as replies:
        serve(setup, requests, lambda outcome: print(encode(outcome), file=replies, flush=True))
    if "threading" in sys.modules and sys.modules["threading"].active_count() > 1:
        # Python would wait for the threads that the code left running.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)


if __name__ == "__main__":
    main()
