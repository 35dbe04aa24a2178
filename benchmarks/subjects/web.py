"""The least web framework that the Python services need. It starts faster than a real one."""

import json
import os
import re
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

ROUTES: list[tuple[str, re.Pattern[str], int, Callable[..., Any]]] = []


class Refusal(Exception):
    pass


def need(condition: Any, status: int) -> Any:
    if not condition:
        raise Refusal(status)
    return condition


def route(method: str, path: str, status: int = 200) -> Callable[..., None]:
    pattern = re.compile(path.replace("*", "([^/]+)"))
    return lambda function: ROUTES.append((method, pattern, status, function))


class Request(BaseHTTPRequestHandler):
    def field(self, name: str, kind: type, default: Any = None) -> Any:
        try:
            body = json.loads(self.raw)
        except ValueError:
            raise Refusal(422) from None
        need(isinstance(body, dict) and type(value := body.get(name, default)) is kind and value != "", 422)
        return value

    def number(self, name: str, default: int) -> int:
        return int(need(re.fullmatch(r"[0-9]{1,4}", self.query.get(name, str(default))), 422)[0])

    def dispatch(self) -> tuple[int, Any]:
        url = urlsplit(self.path)
        self.query = dict(parse_qsl(url.query, keep_blank_values=True))
        self.raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        routes = {method: rest for method, *rest in ROUTES if rest[0].fullmatch(url.path)}
        self.allowed = ", ".join(need(routes, 404))
        pattern, status, function = need(routes.get(self.command), 405)
        return status, function(self, *map(unquote, pattern.fullmatch(url.path).groups()))

    def answer(self) -> None:
        try:
            status, body = self.dispatch()
        except Refusal as refusal:
            status, body = refusal.args[0], {"error": self.responses[refusal.args[0]][0]}
        except Exception as error:
            status, body = 500, {"error": repr(error)}
        data = b"" if status == 204 else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        if status == 405:
            self.send_header("Allow", self.allowed)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_TRACE = do_QUERY = answer

    def log_message(self, *_: object) -> None:
        pass


def serve() -> None:
    HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Request).serve_forever()
