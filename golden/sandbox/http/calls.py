"""`http_expected_calls.json`, and how the calls that a run made differ from the expected ones."""

import re
from collections import defaultdict
from itertools import zip_longest
from pathlib import Path
from typing import Any, TypedDict
from urllib.parse import parse_qsl, unquote

from goldguard.core.terminal import clipped
from goldguard.core.values import rewritten, spelled
from goldguard.golden.comparison.matchers import escaped, matcher_in, searches_text
from goldguard.golden.comparison.pairing import unpaired
from goldguard.golden.comparison.values import DEFAULT_TOLERANCE, NOTHING, Comparison, Tolerance, compare
from goldguard.golden.model.records import Call, Difference
from goldguard.golden.sandbox.jsonfile import FixtureJson, parsed_or, read_json

# An expected call as the user wrote it, with any of _KEYS.
Wanted = dict[str, Any]

_KEYS = ("method", "url", "host", "path", "query", "headers", "body")
_SHAPE = 'Write [{"method": "GET", "path": "/users"}]; [] expects no call.'
_USUAL_PORT = re.compile(r":(?:80|443)$")
_URL = re.compile(r"(https?)://([^/?#\s]+)([^#]*)(?:#.*)?", re.IGNORECASE)
_SPELLINGS: dict[str, tuple[str | re.Pattern[str], str]] = {
    "method": ("[A-Za-z-]+", "Write one such as GET, or leave the key out for any method."),
    "url": (_URL, "Start it with http:// or https://, or use path."),
    "host": (r"[^/\s]+", "Write only the name, such as api.shop.test; for a whole address, use url."),
    "path": ("/.*", "Start it with a slash; for a whole address, use url."),
}
# What a client library adds by itself, so that a golden's and the code's differ.
_CLIENT_HEADER = re.compile(
    r"host|user-agent|accept(-.*)?|connection|keep-alive|content-(length|type)|transfer-encoding|te|expect"
    r"|sec-.*|proxy-.*"
)


class ExpectedCalls(TypedDict):
    """The calls that a run must make, and whether their order counts."""

    calls: list[Wanted]
    ordered: bool


def split_url(url: str) -> tuple[str, str, str] | None:
    """The scheme, the host, and the path with its query."""
    found = _URL.fullmatch(url)
    return found and (found[1].lower(), plain_host(found[2]), "/" + found[3].removeprefix("/"))


def plain_host(host: str) -> str:
    return _USUAL_PORT.sub("", host.lower())


def parameters(query: str) -> dict[str, Any]:
    """The parameters of a query. A name that is repeated gets a list."""
    values = defaultdict(list)
    for name, value in parse_qsl(query, keep_blank_values=True, errors="surrogateescape"):
        values[name].append(value)
    return {name: found if len(found) > 1 else found[0] for name, found in sorted(values.items())}


def described(call: Call) -> str:
    return clipped(f"{call['method']} {_url(call)}", 200)


def read_expected_calls(path: Path) -> ExpectedCalls:
    file = read_json(path)
    file.check_matchers()
    unordered = isinstance(file.value, dict) and file.value.keys() == {"$unordered"}
    entries, above = (file.value["$unordered"], ["$unordered"]) if unordered else (file.value, [])
    if not isinstance(entries, list):
        raise file.error("must be a list of calls.", _SHAPE)
    calls = [
        checked_call(file, file.keyed(entry, "call", _KEYS, *above, at), *above, at)
        for at, entry in enumerate(entries)
    ]
    return {"calls": calls, "ordered": not unordered}


def checked_call(file: FixtureJson, stated: Wanted, *steps: str | int) -> Wanted:
    wanted = dict(stated)
    for key in sorted(stated.keys() & _SPELLINGS.keys()):
        if not (isinstance(stated[key], str) or matcher_in(stated[key])):
            raise file.error(f"'{key}' must be text or a matcher.", _SHAPE, *steps, key)
        if isinstance(stated[key], str):
            wanted[key] = stated[key].strip()
            pattern, remedy = _SPELLINGS[key]
            if not re.fullmatch(pattern, wanted[key]):
                raise file.error(f"'{stated[key]}' is not a {key}.", remedy, *steps, key)
    if isinstance(stated.get("query"), str):
        wanted["query"] = parameters(stated["query"].removeprefix("?"))
    for key in wanted.keys() & {"query", "headers"}:
        if not isinstance(wanted[key], dict) or (key == "headers" and matcher_in(wanted[key])):
            raise file.error(f"'{key}' must be an object.", "Map each name to its value.", *steps, key)
        wanted[key] = rewritten(wanted[key], _as_text)
    if "headers" in wanted:
        wanted["headers"] = {name.lower(): value for name, value in wanted["headers"].items()}
    return wanted


def calls_like(calls: list[Call]) -> ExpectedCalls:
    """What a golden's calls ask of the code's."""
    wanted = [
        {
            "method": call["method"],
            "url": _url(call),
            "headers": {
                name: text for name, text in call["headers"].items() if not _CLIENT_HEADER.fullmatch(name)
            },
            "body": escaped(body) if isinstance(body := _parsed_body(call), dict | list) else call["body"],
        }
        for call in calls
    ]
    return {"calls": wanted, "ordered": True}


def compare_call(
    wanted: Wanted, call: Call, tolerance: Tolerance = DEFAULT_TOLERANCE, root: str = ""
) -> list[Difference]:
    """How the call differs on the keys given. `path` and `url` include the query, unless `query` is given."""
    sides = {key: _sides(key, wanted, call) for key in wanted}
    expected, actual = ({key: pair[side] for key, pair in sides.items()} for side in (0, 1))
    return compare(expected, actual, tolerance, root=root).differences


def compare_calls(expected: ExpectedCalls, calls: list[Call], tolerance: Tolerance) -> Comparison:
    wanted = expected["calls"]
    pairs: list[tuple[int | None, int | None]] = list(zip_longest(range(len(wanted)), range(len(calls))))
    if not expected["ordered"]:
        left_over = unpaired(wanted, calls, lambda one, call: not compare_call(one, call, tolerance))
        pairs = list(zip_longest(*left_over))
    by_call: list[list[Difference]] = []
    for want, made in pairs:
        path = f"http[{made if want is None else want}]"
        if want is not None and made is not None:
            by_call.append(compare_call(wanted[want], calls[made], tolerance, path))
            continue
        asked = NOTHING if want is None else "the call " + clipped(spelled(wanted[want]), 200)
        got = NOTHING if made is None else described(calls[made])
        by_call.append([{"path": path, "expected": asked, "actual": got}])
    return Comparison.over(by_call, max(len(wanted), len(calls)), "calls_mismatch")


def _as_text(leaf: Any) -> Any:
    """A number as text, since queries and headers carry only text."""
    return leaf if leaf is None or isinstance(leaf, str) else spelled(leaf)


def _url(call: Call) -> str:
    return f"{call['scheme']}://{call['host']}{call['path']}"


def _sides(key: str, wanted: Wanted, call: Call) -> tuple[Any, Any]:
    """The expected and the actual value under one key, in the form in which they compare."""
    expected = wanted[key]
    if key in ("path", "url"):
        actual = call["path"] if key == "path" else _url(call)
        actual = actual.partition("?")[0] if "query" in wanted else actual
        is_same = isinstance(expected, str) and _address(expected) == _address(actual)
        return expected, expected if is_same else actual
    if key == "query":
        return expected, parameters(call["path"].partition("?")[2])
    if key == "headers":
        return expected, {name: call["headers"].get(name) for name in expected}
    if key == "body":
        as_text = isinstance(expected, str) or searches_text(expected)
        return expected, call["body"] if as_text else _parsed_body(call)
    if isinstance(expected, str):
        expected = expected.upper() if key == "method" else plain_host(expected)
    return expected, call["method"] if key == "method" else call["host"]


def _address(text: str) -> tuple[Any, ...]:
    """A key that two spellings of one address share: with other escapes, or parameters in another order."""
    scheme, host, target = split_url(text) or ("", "", text)
    path, _, query = target.partition("?")
    names = [unquote(name, errors="surrogateescape") for name in path.split("/")]
    return scheme, host, names, parameters(query)


def _parsed_body(call: Call) -> Any:
    body = call["body"]
    is_form = call["headers"].get("content-type", "").startswith("application/x-www-form-urlencoded")
    return parsed_or(body, parameters(body) if is_form and "=" in body else body or None)
