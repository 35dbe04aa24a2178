"""JSON values: what vectors hold and programs answer."""

import hashlib
import json
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

Json: TypeAlias = "bool | int | float | str | list[Json] | dict[str, Json] | None"

MAX_DEPTH = 100


def canonical(value: object) -> str:
    """One spelling for each value, to hash or to use as a key."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def digest_of(value: object) -> str:
    return hashlib.sha256(canonical(value).encode()).hexdigest()


def spelled(value: object) -> str:
    """The value as people read it."""
    return json.dumps(value, ensure_ascii=False)


def is_too_deep(value: Json) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        if not (containers := [item for item in level if isinstance(item, list | dict)]):
            return False
        level = [item for each in containers for item in (each.values() if isinstance(each, dict) else each)]
    return True


def parts_of(value: Any) -> Iterator[Any]:
    """The value and every value inside it, in no particular order."""
    pending = [value]
    while pending:
        yield (part := pending.pop())
        if isinstance(part, list | dict):
            pending += part.values() if isinstance(part, dict) else part


def rewritten(value: Json, change: Callable[[Any], Any], keys: bool = False) -> Json:
    """The value with each leaf changed, from first to last."""
    if isinstance(value, list):
        return [rewritten(item, change, keys) for item in value]
    if isinstance(value, dict):
        return {change(key) if keys else key: rewritten(item, change, keys) for key, item in value.items()}
    changed: Json = change(value)
    return changed


def without_entries(value: Any, is_unwanted: Callable[[str, Any], bool]) -> Any:
    """The value without the entries of its mappings, at any depth, whose key and item are unwanted."""
    if isinstance(value, dict):
        return {k: without_entries(v, is_unwanted) for k, v in value.items() if not is_unwanted(k, v)}
    return [without_entries(item, is_unwanted) for item in value] if isinstance(value, list) else value
