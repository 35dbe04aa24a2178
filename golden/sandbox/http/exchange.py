"""One connection to the fixture server: a call and its reply, plain or through TLS. Nothing is forwarded."""

import base64
import re
import socket
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from typing import Any

from goldguard.golden.model.records import Call
from goldguard.golden.sandbox.http.authority import Authority
from goldguard.golden.sandbox.http.calls import plain_host, split_url
from goldguard.golden.sandbox.http.routes import Reply

MAX_BODY_BYTES = 32 * 2**20

_TLS_GREETING = b"\x16"
_BOUNDARY = re.compile(r'multipart/.*boundary="?([^";]+)', re.IGNORECASE)
_NO_ROUTE: Reply = {
    "status": 404,
    "headers": [("Content-Type", "application/json")],
    "body": base64.b64encode(b'{"error": "the goldguard fixture has no route for this call"}').decode(),
}


@dataclass(frozen=True)
class Handlers:
    """Where an exchange gets its reply, and tells of a call that it could not read."""

    authority: Authority
    answer: Callable[[Call], Reply | None]
    complain: Callable[[str], None]


def serve(connection: socket.socket, handlers: Handlers, tunnel: str = "") -> None:
    """Answer one call. `tunnel` is the host that a CONNECT asked for, if it comes through one."""
    if connection.recv(1, socket.MSG_PEEK) == _TLS_GREETING:
        _serve_tls(connection, handlers, tunnel)
    else:
        _Exchange(connection, handlers, "http", tunnel)


def _serve_tls(connection: socket.socket, handlers: Handlers, host: str) -> None:
    context = handlers.authority.context(re.sub(r":\d+$", "", host).strip("[]"))
    try:
        # A duplicate, so that the server can still shut the connection down.
        secured = context.wrap_socket(connection.dup(), server_side=True)
    except OSError as error:
        reason = getattr(error, "reason", None)
        if reason is None or "EOF" in reason:
            return  # It hung up, as a program does that exits while a second call is under way.
        handlers.complain(
            f"The sandbox could not intercept an HTTPS call{host and ' to ' + plain_host(host)} ({reason}): "
            "the client must trust the authority in SSL_CERT_FILE, and speak HTTP/1.1."
        )
        return
    with secured:
        _Exchange(secured, handlers, "https", host)


class _Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, connection: socket.socket, handlers: Handlers, scheme: str, tunnel: str):
        self.handlers, self.scheme, self.tunnel = handlers, scheme, tunnel
        super().__init__(connection, ("", 0), None)  # type: ignore[arg-type]

    def __getattr__(self, name: str) -> Callable[[], None]:
        """One handler for do_GET and every other method that the base class looks for."""
        if name.startswith("do_"):
            return self._answer
        raise AttributeError(name)

    def do_CONNECT(self) -> None:
        self.close_connection = True
        self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
        if isinstance(self.connection, ssl.SSLSocket):
            self.handlers.complain("The sandbox cannot intercept a tunnel inside a tunnel.")
        else:
            serve(self.connection, self.handlers, self.path)

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        why = (message or str(code))[:100]
        self.handlers.complain(f"The sandbox could not read a call as HTTP/1.1: {why}.")
        super().send_error(code)

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _answer(self) -> None:
        try:
            call = self._call(self._body())
        except ValueError as error:
            self.send_error(400, str(error))
            return
        reply = self.handlers.answer(call) or _NO_ROUTE
        has_body = reply["status"] not in (204, 304)
        body = base64.b64decode(reply["body"])
        length = [("Content-Length", str(len(body)))] if has_body else []
        self.send_response_only(reply["status"])
        for name, value in [*reply["headers"], *length]:
            self.send_header(name, value)
        # One call a connection: an idle client then holds none of the server's threads.
        self.send_header("Connection", "close")
        self.end_headers()
        if has_body and self.command != "HEAD":
            self.wfile.write(body)

    def _call(self, content: bytes) -> Call:
        target = self.requestline.split()[1].encode("latin-1").decode("utf-8", "surrogateescape")
        named = plain_host(self.headers.get("Host") or self.tunnel)
        scheme, host, path = split_url(target) or (self.scheme, named, target)
        headers = {name.lower(): ", ".join(self.headers.get_all(name, [])) for name in self.headers}
        body = content.decode("utf-8", "surrogateescape")
        if boundary := _BOUNDARY.match(headers.get("content-type", "")):
            body = body.replace("--" + boundary[1], "--boundary")
        return Call(
            method=self.command, scheme=scheme, host=host, path=path, headers=headers, body=body, routed=False
        )

    def _body(self) -> bytes:
        if "chunked" not in self.headers.get("Transfer-Encoding", "").lower():
            return self._exactly(int(self.headers.get("Content-Length") or 0), MAX_BODY_BYTES)
        body = bytearray()
        while size := int(self.rfile.readline(1024).partition(b";")[0], 16):
            body += self._exactly(size, MAX_BODY_BYTES - len(body))
            self.rfile.readline(2)
        while self.rfile.readline(1024).strip():
            pass  # Trailers.
        return bytes(body)

    def _exactly(self, size: int, room: int) -> bytes:
        if not 0 <= size <= room:
            raise ValueError(f"its body is past the limit of {MAX_BODY_BYTES // 2**20} MB")
        if len(content := self.rfile.read(size)) < size:
            raise ValueError("its body is cut short")
        return content
