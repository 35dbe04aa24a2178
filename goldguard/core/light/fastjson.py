"""Reading JSON with the standard library's C scanner alone. `import json` is a quarter of a hook call."""

from __future__ import annotations

from _json import make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Defaults:
    strict = False
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def read_object(text: str) -> dict[str, Any]:
    """The object that the text holds; empty if it holds anything else, or is not JSON."""
    text = text.strip("\ufeff \t\r\n")
    try:
        value, end = make_scanner(_Defaults)(text, 0)  # type: ignore[arg-type]
    except (StopIteration, ValueError, RecursionError, SystemError):
        # Python 3.11's scanner fails with SystemError on bad text when `json` is not imported.
        return {}
    return value if isinstance(value, dict) and end == len(text) else {}
