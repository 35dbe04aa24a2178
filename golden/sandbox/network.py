"""What a sandboxed run can reach: a network namespace where the system allows one, else a shared network."""

import dataclasses
import os
import socket
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from goldguard.core.child import Fault, Finished, Launch, Limits, Run
from goldguard.core.confinement.mechanisms import quick_start
from goldguard.core.errors import InputError
from goldguard.golden.sandbox import launcher

ISOLATION_VARIABLE = "GOLDGUARD_ISOLATION"
OWN_HOST = "127.0.0.1"
# Every port is free in a new namespace. This one is below those that the system hands out.
PORT = 28473


def wants_only_proxy() -> bool:
    wanted = os.environ.get(ISOLATION_VARIABLE, "").strip().lower() or "auto"
    if wanted not in ("auto", "proxy"):
        raise InputError(f"{ISOLATION_VARIABLE} cannot be '{wanted}'.", "Use auto or proxy.")
    return wanted == "proxy"


def namespace_obstacle(parent: Path, run: Run) -> str:
    """Why runs get no network namespace here; empty if they do."""
    if wants_only_proxy():
        return f"{ISOLATION_VARIABLE} is proxy"
    if sys.platform != "linux":
        return "only Linux has network namespaces"
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=parent)))
        trial = Namespace(folder, cleanup, serves=True)
        finished = trial.run(run, Launch([], folder, os.environ, Limits(30)))
    if finished.status == 0:
        return ""
    return f"goldguard {finished.fault.message}" if finished.fault else "a trial of the namespace failed"


def proxy_variables(port: int) -> dict[str, str]:
    names = ("http_proxy", "https_proxy", "all_proxy") if port else ()
    return dict.fromkeys([*names, *map(str.upper, names)], f"http://{OWN_HOST}:{port}")


class Namespace:
    """A loopback for one run, with nothing on it but the fixture server.

    Once `handover` can be read, `listener` gives the socket that listens inside the namespace.
    """

    def __init__(self, folder: Path, cleanup: ExitStack, serves: bool):
        self.port = PORT if serves else 0
        self.handover = cleanup.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        self._folder = folder
        if serves:
            descriptor = os.open(folder, os.O_RDONLY)
            cleanup.callback(os.close, descriptor)
            self.handover.bind(launcher.handover_address(descriptor))
            cleanup.callback(_remove_handover, descriptor)

    def listener(self) -> socket.socket:
        return socket.socket(fileno=socket.recv_fds(self.handover, 1, 1)[1][0])

    def run(self, run: Run, launch: Launch) -> Finished:
        prefix = [*quick_start(launcher.__name__), str(self._folder), str(self.port)]
        finished = run(dataclasses.replace(launch, arguments=[*prefix, *launch.arguments]))
        refusal = self._folder / launcher.REFUSAL
        if finished.status == 127 and refusal.is_file() and not refusal.is_symlink():
            with refusal.open("rb") as file:
                return Finished(127, fault=Fault("not_started", os.fsdecode(file.read(1000))))
        return finished


def _remove_handover(folder_descriptor: int) -> None:
    with suppress(OSError):
        os.unlink(launcher.HANDOVER, dir_fd=folder_descriptor)


class SharedNetwork:
    """The machine's own network. Without a server, the proxy is a port that refuses every connection."""

    def __init__(self, folder: Path, cleanup: ExitStack, serves: bool):
        self.handover = cleanup.enter_context(socket.socket())
        self.handover.bind((OWN_HOST, 0))
        if serves:
            self.handover.listen(socket.SOMAXCONN)
        self.port: int = self.handover.getsockname()[1]

    def listener(self) -> socket.socket:
        return self.handover

    def run(self, run: Run, launch: Launch) -> Finished:
        return run(launch)


class NoServer(SharedNetwork):
    """No proxy and no server, for a confined run, which then keeps a network of its own."""

    def __init__(self, folder: Path, cleanup: ExitStack, serves: bool):
        self.port = 0


Network = Namespace | SharedNetwork
