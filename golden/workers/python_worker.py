"""The worker that calls a function or a golden, in the project's Python 3.8 or later, on its stdlib.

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

    Reply = Callable[[str], object]

encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
decode = json.JSONDecoder().decode

_PLAIN = (str, int, float, bool, type(None))


class NotJson(Exception):
    """The error for an answer that has no JSON form."""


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


def load_golden(path: str, rewritten: str = "", names: dict[str, Any] | None = None) -> Any:
    # A model that cannot be copied is loaded again for each step that is taken back.
    is_first = "goldguard_golden" not in sys.modules
    module = sys.modules["goldguard_golden"] = type(sys)("goldguard_golden")
    vars(module).update(names or {}, __file__=path)
    if is_first:
        # Last, so that a golden named calendar.py can still import calendar.
        sys.path.append(os.path.dirname(path))
    with open(path, "rb") as file:
        source = file.read()
    try:
        code = compile(rewritten or source, path, "exec", dont_inherit=True)
    except SyntaxError:
        # A newer Python wrote it.
        code = compile(source, path, "exec", dont_inherit=True)
    exec(code, vars(module))
    if is_first:
        _refuse_unknown_names(code, set(vars(module)))
    return module


def _refuse_unknown_names(code: Any, known: set[str]) -> None:
    """What a golden raises on is not checked, so a misspelt name would switch a part of the check off."""
    import builtins
    import dis

    used, pending = {}, [code]
    for each in pending:
        pending += [value for value in each.co_consts if type(value) is type(code)]
        for step in dis.get_instructions(each):
            known |= {step.argval} if step.opname == "STORE_GLOBAL" else set()
            used.update({step.argval: each.co_name} if step.opname == "LOAD_GLOBAL" else {})
    for name in sorted(used.keys() - known - vars(builtins).keys()):
        raise NameError(f"name '{name}' is not defined, and is used in {used[name]}")


def arguments_of(request: dict[str, Any], spread: bool) -> tuple[Any, dict[str, Any]]:
    given = request.get("input")
    if spread and isinstance(given, (list, dict)):
        return ((), given) if isinstance(given, dict) else (given, {})
    return (given,) if "input" in request else (), {}


def finished(result: Any) -> Any:
    if type(result).__name__ == "coroutine":
        import asyncio

        return asyncio.run(result)
    # A generator does its work, and raises, only when it is read.
    return list(result) if type(result).__name__ == "generator" else result


def answer(function: Any, arguments: Any, named: dict[str, Any], setup: dict[str, Any]) -> dict[str, Any]:
    try:
        result = finished(function(*arguments, **named))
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


class ImportWatch:
    """A check that a golden does not import the code under test, which would then grade itself."""

    def __init__(self, setup: dict[str, Any]):
        self.files, self.root = setup.get("under_test"), setup["root"]
        self.modules_seen, self.borrowed = 0, ""

    def objection(self) -> dict[str, Any] | None:
        if self.files and self.modules_seen != len(sys.modules):
            modules = [module for module in list(sys.modules.values()) if type(module) is type(sys)]
            loaded = (vars(module).get("__file__") for module in modules)
            self.borrowed = next(
                (path for path in loaded if path and os.path.realpath(path) in self.files), ""
            )
            self.modules_seen = len(sys.modules)
        if self.borrowed:
            return {"fault": f"imports the code under test ({os.path.relpath(self.borrowed, self.root)})"}
        return None


def not_loaded(error: BaseException) -> dict[str, Any]:
    show_traceback(error)
    return {"fault": f"could not be loaded: {type(error).__name__}: {error}"}


def serve(setup: dict[str, Any], requests: list[bytes], reply: Reply) -> None:
    try:
        if "golden" in setup:
            function = load_golden(setup["golden"]).execute
        else:
            function = load_function(setup["root"], setup["module"], setup["function"])
        if not callable(function):
            raise TypeError(f"{function!r} is not a function")
    except BaseException as error:
        reply(encode(not_loaded(error)))
        return
    reply("{}")
    watch, spread = ImportWatch(setup), setup.get("spread", False)
    for request in requests:
        outcome = answer(function, *arguments_of(decode(request.decode()), spread), setup)
        reply(encode(watch.objection() or outcome))


def main(serve: Callable[[dict[str, Any], list[bytes], Reply], None]) -> None:
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(100_000)
    first, *requests = sys.stdin.buffer.read().splitlines()
    setup = {**json.loads(first), "alone": len(requests) == 1}
    descriptor = int(os.environ.pop("GOLDGUARD_REPLY_FD"))
    os.set_inheritable(descriptor, False)
    import_from(setup["root"])
    with open(descriptor, "w", buffering=1) as replies:
        serve(setup, requests, lambda line: replies.write(line + "\n"))
    leave_threads()


def import_from(root: str) -> None:
    sys.path[:] = [root, *(entry for entry in sys.path if entry != os.path.dirname(__file__))]


def leave_threads() -> None:
    if "threading" in sys.modules and sys.modules["threading"].active_count() > 1:
        # Python would wait for the threads that the code left running.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)


if __name__ == "__main__":
    main(serve)
