"""`http_routes.json`: which reply each call gets."""

import base64
import json
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any, TypedDict

from goldguard.core.files import MAX_TEXT_BYTES
from goldguard.core.values import canonical
from goldguard.golden.comparison.matchers import BadMatcher, check_matchers
from goldguard.golden.model.records import Call
from goldguard.golden.sandbox.http.calls import (
    Wanted,
    checked_call,
    compare_call,
    parameters,
    plain_host,
    split_url,
)
from goldguard.golden.sandbox.jsonfile import FixtureJson, read_json
from goldguard.golden.sandbox.network import OWN_HOST
from goldguard.golden.sandbox.protocol import STAYS_INSIDE

RESPONSES = "responses"
_CONDITIONS = {key: key for key in ("method", "url", "host", "path", "query")}
_CONDITIONS |= {"request_headers": "headers", "request_body": "body"}
_KEYS = (*_CONDITIONS, "status", "headers", "response", "response_file")
_SHAPE = 'Write [{"method": "GET", "url": "https://api.shop.test/users", "status": 200, "response": []}].'
_HEADER = re.compile(r"[\w!#$%&'*+.^`|~-]+: [\t\x20-\x7e\x80-\xff]*", re.ASCII)


class Reply(TypedDict):
    """What the server sends. `body` is in base64."""

    status: int
    headers: list[tuple[str, str]]
    body: str


class Route(Reply):
    """A reply, with what a call must be to get it."""

    scheme: str | None
    host: str | None
    when: Wanted


def read_routes(path: Path) -> list[Route]:
    file = read_json(path)
    if not isinstance(file.value, list):
        raise file.error("must be a list of routes.", _SHAPE)
    entries = (file.keyed(entry, "route", _KEYS, at) for at, entry in enumerate(file.value))
    return [_route(file, entry, at) for at, entry in enumerate(entries)]


class Router:
    """The choice of each call's route. Those with equal conditions answer in turn, and the last repeats."""

    def __init__(self, routes: list[Route]):
        turns: dict[str, list[Route]] = {}
        for route in routes:
            turns.setdefault(canonical([route["scheme"], route["host"], route["when"]]), []).append(route)
        self._turns = sorted(turns.values(), key=lambda same: -len(same[0]["when"]) - bool(same[0]["host"]))
        self._used: Counter[int] = Counter()

    def route(self, call: Call) -> Route | None:
        """The next reply among the routes that fit and ask the most."""
        for at, same in enumerate(self._turns):
            if _fits(same[0], call):
                self._used[at] += 1
                return same[min(self._used[at], len(same)) - 1]
        return None


def _fits(route: Route, call: Call) -> bool:
    # BASE_URL stands for whichever host the routes name.
    if call["host"] != OWN_HOST and any(route[key] not in (None, call[key]) for key in ("scheme", "host")):
        return False
    if "query" not in route["when"]:
        call = call | {"path": call["path"].partition("?")[0]}
    return not compare_call(route["when"], call)


def _route(file: FixtureJson, entry: dict[str, Any], at: int) -> Route:
    stated = {name: entry[key] for key, name in _CONDITIONS.items() if key in entry}
    try:
        check_matchers(stated)
    except BadMatcher as error:
        raise file.error(error.problem, error.remedy, at) from None
    when = checked_call(file, stated, at)
    scheme, host = None, when.pop("host", None)
    if not isinstance(when.get("url", ""), str) or not isinstance(host or "", str):
        raise file.error("A route's url and host are text.", "A matcher can stand in its path.", at)
    if address := split_url(when.pop("url", "")):
        if host or "path" in when:
            raise file.error("A route has either url, or host and path.", "Delete one of them.", at, "url")
        scheme, host, when["path"] = address
    if "path" not in when:
        raise file.error("This route has no url and no path.", _SHAPE, at)
    if isinstance(when["path"], str) and "?" in when["path"]:
        when["path"], _, query = when["path"].partition("?")
        when["query"] = parameters(query) | when.get("query", {})
    if isinstance(when.get("method"), str):
        when["method"] = when["method"].upper()
    return {"scheme": scheme, "host": host and plain_host(host), "when": when, **_reply(file, entry, at)}


def _reply(file: FixtureJson, entry: dict[str, Any], at: int) -> Reply:
    status = entry.get("status", 200)
    if not re.fullmatch(r"[2-5][0-9][0-9]", str(status)):
        raise file.error(f"The status cannot be {status!r}.", "Give a number from 200 to 599.", at, "status")
    headers = _headers(file, entry.get("headers", {}), at)
    content_type = next((value for name, value in headers if name.lower() == "content-type"), None)
    response = entry.get("response", {})
    if "response_file" in entry:
        body, usual_type = _response_file(file, entry, at), "application/octet-stream"
    else:
        is_text = isinstance(response, str) and content_type is not None and "json" not in content_type
        text = response if is_text else json.dumps(response)
        body, usual_type = text.encode("utf-8", "backslashreplace"), "application/json"
    headers += [] if content_type else [("Content-Type", usual_type)]
    return {"status": int(status), "headers": headers, "body": base64.b64encode(body).decode()}


def _headers(file: FixtureJson, stated: Any, at: int) -> list[tuple[str, str]]:
    remedy = 'Write {"Retry-After": "1"}: one line of Latin-1 text each, or a list of them.'
    if not isinstance(stated, dict):
        raise file.error("'headers' must be an object.", remedy, at, "headers")
    headers = []
    for name, values in stated.items():
        for value in values if isinstance(values, list) else [values]:
            if type(value) not in (str, int, float) or not _HEADER.fullmatch(f"{name}: {value}"):
                raise file.error(f"The header '{name}' cannot be sent.", remedy, at, "headers", name)
            headers.append((name, str(value)))
    # The server frames the reply itself.
    framing = ("content-length", "transfer-encoding", "connection")
    return [(name, value) for name, value in headers if name.lower() not in framing]


def _response_file(file: FixtureJson, entry: dict[str, Any], at: int) -> bytes:
    name, steps = str(entry["response_file"]), (at, "response_file")
    if "response" in entry:
        raise file.error("A route has either response or response_file.", "Delete one of them.", *steps)
    folder = file.path.parent.resolve() / RESPONSES
    path = Path(os.path.realpath(file.path.parent / name.replace("\0", "")))
    if not path.is_relative_to(folder):
        raise file.error(f"'{name}' is not under the fixture's responses/.", STAYS_INSIDE, *steps)
    if not path.is_file() or path.stat().st_size > MAX_TEXT_BYTES:
        problem = f"'{name}' is not a file of up to {MAX_TEXT_BYTES // 2**20} MB."
        raise file.error(problem, "Give its path from the fixture's folder.", *steps)
    return path.read_bytes()
