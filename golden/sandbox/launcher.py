"""The start of a sandboxed run: it enters a network namespace with only loopback, and becomes the program.

Its arguments: FOLDER PORT [PROGRAM ARGUMENT...]. Unless PORT is 0, it listens there and sends the
listening socket to FOLDER/handover, so that goldguard can serve inside the namespace from outside it.
If it cannot go on, it says why in FOLDER/refusal. The program never runs outside the namespace.
"""

import os
import signal
import socket
import sys

from goldguard.core.confinement import namespaces

HANDOVER = "handover"
REFUSAL = "refusal"


def handover_address(folder_descriptor: int) -> str:
    """A short path to the socket. It may have about 100 bytes, which a temporary folder's name can use up."""
    return f"/proc/self/fd/{folder_descriptor}/{HANDOVER}"


def hand_over_listener(folder: str, port: int) -> None:
    with (
        socket.create_server(("127.0.0.1", port), backlog=socket.SOMAXCONN) as listener,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as handover,
    ):
        handover.connect(handover_address(os.open(folder, os.O_RDONLY)))
        socket.send_fds(handover, [b"."], [listener.fileno()])


def main() -> int:
    folder, port, *command = sys.argv[1:]
    attempt = "could not get a network namespace"
    try:
        namespaces.enter(namespaces.NETWORK)
        if int(port):
            hand_over_listener(folder, int(port))
        if not command:
            return 0
        attempt = f"could not start '{command[0]}'"
        # Python ignores these, and the program would inherit that.
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        os.execvp(command[0], command)
    except OSError as error:
        with open(os.path.join(folder, REFUSAL), "wb") as file:
            file.write(os.fsencode(f"{attempt}: {error.strerror}"))
        return 127
