"""The HTTP server and proxy of one sandbox. It answers from the routes and records the calls."""

import socket
import threading
import time
from contextlib import suppress
from select import POLLIN, poll

from goldguard.golden.comparison.matchers import BadMatcher
from goldguard.golden.model.records import Call
from goldguard.golden.sandbox.http.authority import Authority
from goldguard.golden.sandbox.http.exchange import Handlers, serve
from goldguard.golden.sandbox.http.routes import Route, Router
from goldguard.golden.sandbox.network import OWN_HOST, Network

_MAX_CALLS = 10_000
_MAX_RECORDED_BYTES = 64 * 2**20
_MAX_CONNECTIONS = 64
_MAX_COMPLAINTS = 3
_GRACE_SECONDS = 1


class FixtureServer:
    """A server for the length of a `with` block. Afterwards `calls` and `complaints` are complete."""

    def __init__(self, routes: list[Route], authority: Authority, network: Network):
        self.calls: list[Call] = []
        self.complaints: list[str] = []
        self._router = Router(routes)
        self._own_hosts = (f"{OWN_HOST}:{network.port}", f"localhost:{network.port}")
        self._handlers = Handlers(authority, self._answer, self._complain)
        self._room = _MAX_RECORDED_BYTES
        self._lock = threading.Lock()
        self._open: dict[socket.socket, threading.Thread] = {}
        self._ended_at = float("inf")
        # Closing one end wakes the thread that waits for connections.
        self._stopped, self._stopper = socket.socketpair()
        self._acceptor = threading.Thread(target=self._listen, args=(network,), daemon=True)

    def __enter__(self) -> "FixtureServer":
        self._acceptor.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Stop, but first take any call that was sent just before the program ended."""
        self._ended_at = time.monotonic()
        self._stopper.close()
        self._acceptor.join()
        self._stopped.close()
        for connection, thread in self._open.copy().items():
            thread.join(max(0, self._ended_at + _GRACE_SECONDS - time.monotonic()))
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
            thread.join()

    def _listen(self, network: Network) -> None:
        if not self._can_read(network.handover):
            return
        with network.listener() as listener:
            listener.setblocking(False)
            while self._can_read(listener):
                if len(self._open) >= _MAX_CONNECTIONS:
                    time.sleep(0.002)
                    continue
                with suppress(OSError):
                    connection = listener.accept()[0]
                    connection.setblocking(True)
                    thread = threading.Thread(target=self._serve, args=(connection,), daemon=True)
                    self._open[connection] = thread
                    thread.start()

    def _can_read(self, source: socket.socket) -> bool:
        """Wait until it can be read. False once the run is over and nothing is pending."""
        waiting = poll()
        for watched in (source, self._stopped):
            waiting.register(watched, POLLIN)
        ready = dict(waiting.poll())
        return source.fileno() in ready and time.monotonic() < self._ended_at + _GRACE_SECONDS

    def _serve(self, connection: socket.socket) -> None:
        try:
            with connection, suppress(OSError):
                serve(connection, self._handlers)
        except BadMatcher as error:
            self._complain(f"{error.problem} {error.remedy}")
        except Exception as error:
            self._complain(f"The sandbox could not answer a call: {error!r}.")
        finally:
            del self._open[connection]

    def _answer(self, call: Call) -> Route | None:
        with self._lock:
            self._room -= len(call["body"]) + len(call["path"]) + sum(map(len, call["headers"].values()))
            if self._room < 0 or len(self.calls) >= _MAX_CALLS:
                limits = f"{_MAX_CALLS:,} calls and {_MAX_RECORDED_BYTES // 2**20} MB"
                self._complain(f"The calls are past the sandbox's limit of {limits}.")
                return None
            if call["host"] in self._own_hosts:
                call["host"] = OWN_HOST
            route = self._router.route(call)
            if route and call["host"] == OWN_HOST:
                call |= {"scheme": route["scheme"] or call["scheme"], "host": route["host"] or OWN_HOST}
            self.calls.append(call | {"routed": route is not None})
            return route

    def _complain(self, complaint: str) -> None:
        if complaint not in self.complaints and len(self.complaints) < _MAX_COMPLAINTS:
            self.complaints.append(complaint)
