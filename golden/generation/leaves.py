"""Reading and rewriting the numbers and texts inside a value."""

import json
from typing import Any

from goldguard.core.values import Json, rewritten

# Keys keep their order, which a program can see.
compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def leaves_of(value: Json, keys: bool = False) -> list[Any]:
    found: list[Any] = []
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            pending += reversed(item)
        elif isinstance(item, dict):
            pending += reversed(item.values())
            found += item if keys else ()
        else:
            found.append(item)
    return found


def numbers_in(value: Json) -> list[float]:
    return [leaf for leaf in leaves_of(value) if type(leaf) in (int, float)]


def with_leaf(value: Json, at: int, leaf: Json) -> Json:
    leaves = leaves_of(value)
    leaves[at] = leaf
    remaining = iter(leaves)
    return rewritten(value, lambda _: next(remaining))
