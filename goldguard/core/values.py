"""JSON values: what vectors hold and programs answer."""

import json
from typing import TypeAlias

Json: TypeAlias = "bool | int | float | str | list[Json] | dict[str, Json] | None"

MAX_DEPTH = 100


def canonical(value: object) -> str:
    """One spelling for each value, to hash or to use as a key."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"))
