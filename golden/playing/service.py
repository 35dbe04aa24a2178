"""A served program, and the HTTP client that sends it a scenario's requests."""

import json
import socket
import subprocess
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import urllib3

from goldguard.core.values import MAX_DEPTH, is_too_deep
from goldguard.golden.comparison.printed import json_value
from goldguard.golden.model.records import Outcome
from goldguard.golden.playing.players import Player
from goldguard.golden.playing.programs import decoded, encoded_input, ended
from goldguard.golden.steps.actions import FIRST_ERROR_STATUS, Step
from goldguard.golden.steps.names import text_of

if TYPE_CHECKING:
    from goldguard.golden.playing.cookies import Cookies

_HOSTS = ("127.0.0.1", "::1")
_SECONDS_TO_END = 2
_FORM = "application/x-www-form-urlencoded"


class Service(Player):
    """A service on a port of its own. It prints to the driver's streams, and goldguard keeps the time."""

    _cookies: "Cookies | None" = None

    def start(self) -> Outcome:
        self._process = subprocess.Popen(self.setup["command"], stdin=subprocess.DEVNULL)
        pause = 0.008
        while not self._is_ready():
            if (status := self._process.poll()) is not None:
                return {"fault": f"{ended(status)} before it was ready"}
            time.sleep(pause := min(pause * 1.15, 0.05))
        self._cookies = None
        return {}

    def play(self, action: Step, reads_output: bool) -> Outcome:
        try:
            return self._send(action)
        except (urllib3.exceptions.HTTPError, OSError) as error:
            with suppress(subprocess.TimeoutExpired):
                return {"fault": f"{ended(self._process.wait(0.3))}, without a reply"}
            return {"fault": f"gave no reply ({error.args[-1]})"}
        except ValueError as error:
            return {"fault": f"could not be sent this request ({error})"}

    def stop(self) -> None:
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(min(_SECONDS_TO_END, self.setup["timeout"] / 2))

    def _is_ready(self) -> bool:
        for host in _HOSTS:
            with suppress(OSError, urllib3.exceptions.HTTPError):
                socket.create_connection((host, self.setup["port"])).close()
                self._pool = urllib3.HTTPConnectionPool(host, self.setup["port"], timeout=None, retries=False)
                probe = {"request": f"GET {self.setup['ready']}"}
                return not self.setup["ready"] or self._send(probe).get("status", 0) < FIRST_ERROR_STATUS
        return False

    def _send(self, action: Step) -> Outcome:
        method, _, address = action["request"].partition(" ")
        # A kept connection that the service closes just then would look like its fault.
        headers = urllib3.HTTPHeaderDict({"Connection": "close"})
        if self._cookies and (cookie := self._cookies.header_for(address)):
            headers["Cookie"] = cookie
        if "input" in action:
            headers["Content-Type"] = "application/json"
        headers.update(action.get("headers", {}))
        body = _body(action["input"], headers["Content-Type"].lower()) if "input" in action else None
        reply = self._pool.urlopen(method, address, body, headers, redirect=False, preload_content=False)
        most = self.setup["output_mb"] * 2**20
        content = reply.read(most + 1)
        reply.close()
        if len(content) > most:
            return {"fault": f"replied with more than {self.setup['output_mb']} MB", "limit": "output"}
        if "Set-Cookie" in reply.headers:
            from goldguard.golden.playing.cookies import Cookies

            self._cookies = self._cookies or Cookies()
            self._cookies.keep(address, reply.headers.getlist("Set-Cookie"))
        named = {name.lower(): text for name, text in reply.headers.itermerged()}
        told: Outcome = {"request": action["request"], "status": reply.status, "headers": named}
        return told | _read(decoded(content), named.get("content-type", ""))


def _body(value: Any, media_type: str) -> bytes:
    if media_type.startswith(_FORM) and isinstance(value, dict):
        lists = {key: item if isinstance(item, list) else [item] for key, item in value.items()}
        return urlencode(
            {key: list(map(text_of, items)) for key, items in lists.items()}, doseq=True
        ).encode()
    return value.encode() if isinstance(value, str) and "json" not in media_type else encoded_input(value)


def _read(text: str, media_type: str) -> Outcome:
    """The body as a value. Unless it is JSON and says so, it may also be compared as text."""
    as_text: Outcome = {"printed": True, "stdout": text}
    too_deep: Outcome = {"fault": f"replied with a value that is nested over {MAX_DEPTH} levels"}
    try:
        value = json_value(text)
    except json.JSONDecodeError:
        return as_text | {"value": text or None, "is_json": False}
    except ValueError as error:
        return {"fault": f"replied with JSON in which {error}"}
    except RecursionError:
        return too_deep
    if text.count("[") + text.count("{") > MAX_DEPTH and is_too_deep(value):
        return too_deep
    return {"value": value} if "json" in media_type.lower() else as_text | {"value": value}
