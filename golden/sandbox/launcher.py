"""Enters a new network namespace, which has only loopback, and becomes the program.

A script: launcher.py FOLDER PORT [PROGRAM ARGUMENT...]. Unless PORT is 0, it listens there and sends the
listening socket to FOLDER/door, so that goldguard can serve inside the namespace from outside it.
If it cannot go on, it says why in FOLDER/refusal. The program never runs outside the namespace.
"""

import ctypes
import fcntl
import os
import signal
import socket
import struct
import sys

DOOR = "door"
REFUSAL = "refusal"

_CLONE_NEWUSER = 0x10000000
_CLONE_NEWNET = 0x40000000
_SIOCSIFFLAGS = 0x8914
_IFF_UP = 0x1


def door_address(folder_descriptor: int) -> str:
    """A socket's path holds about 100 bytes, which a temporary folder's name can use up."""
    return f"/proc/self/fd/{folder_descriptor}/{DOOR}"


def enter_namespace() -> None:
    unshare = ctypes.CDLL(None, use_errno=True).unshare
    user, group = os.geteuid(), os.getegid()
    # Root goes without a user namespace, in which it would lose its access to other users' files.
    if unshare(_CLONE_NEWNET) != 0:
        if unshare(_CLONE_NEWUSER | _CLONE_NEWNET) != 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
        for name, content in maps.items():
            with open(f"/proc/self/{name}", "w") as file:
                file.write(content)
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


def hand_over_listener(folder: str, port: int) -> None:
    with (
        socket.create_server(("127.0.0.1", port), backlog=socket.SOMAXCONN) as listener,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as door,
    ):
        door.connect(door_address(os.open(folder, os.O_RDONLY)))
        socket.send_fds(door, [b"."], [listener.fileno()])


def main() -> int:
    folder, port, *command = sys.argv[1:]
    attempt = "could not get a network namespace"
    try:
        enter_namespace()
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


if __name__ == "__main__":
    sys.exit(main())
