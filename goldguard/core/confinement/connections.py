"""The filter's rule for calls that name an address: a run reaches its own servers, and those opened to it."""

from __future__ import annotations

import _socket
import errno
import os
from struct import unpack, unpack_from

from goldguard.core.confinement.policy import Policy
from goldguard.core.confinement.processes import descendants
from goldguard.core.confinement.seccomp import Call
from goldguard.core.confinement.writes import is_within, real_path

CALLS = ["connect", "sendto", "sendmsg", "sendmmsg"]
NAME_LOOKUP = "the look-up of a host name"

_DNS = 53
_LISTENING = b"0A"
_MESSAGE_BYTES = 64
# The C library tries these, and does without them.
_SYSTEM_SOCKETS = ["/run/nscd", "/run/systemd", "/var/lib/sss", "/dev/log"]


class Connections:
    """Judges one run's connections. `outside` is a descriptor of the root folder as goldguard sees it."""

    def __init__(self, policy: Policy, layered: list[str], outside: int, has_own_network: bool):
        self._policy, self._layered, self._outside = policy, layered, outside
        self._has_own_network = has_own_network
        self._own_sockets: dict[bytes, bytes] = {}  # For each inode, the path of a descriptor that had it.
        self._own_listeners: dict[int, set[bytes]] = {}
        self._harmless_ports: set[int] = set()

    def judge(self, call: Call) -> tuple[int, str]:
        """The error and what was refused, or 0. What nobody would have answered has no name."""
        for address in _addresses(call):
            family = unpack_from("H", address)[0]
            if family == _socket.AF_UNIX:
                verdict = self._judge_local(call.pid, address[2:])
            elif family in (_socket.AF_INET, _socket.AF_INET6):
                packed = address[4:8] if family == _socket.AF_INET else address[8:24]
                host = _socket.inet_ntop(family, packed).removeprefix("::ffff:")
                verdict = self._judge_internet(host, unpack_from("!H", address, 2)[0])
            else:
                verdict = 0 if family in (_socket.AF_UNSPEC, _socket.AF_NETLINK) else errno.EACCES, ""
            if verdict[0]:
                return verdict
        return 0, ""

    def _judge_internet(self, host: str, port: int) -> tuple[int, str]:
        # Port 0 reaches nobody: the C library uses it to sort a host's addresses.
        if not port or (host, port) in self._policy["addresses"]:
            return 0, ""
        if port == _DNS:
            return (0, "") if self._policy["looks_up_names"] else (errno.ENETUNREACH, NAME_LOOKUP)
        shown = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        if not (host.startswith("127.") or host in ("::1", "::", "0.0.0.0")):
            return errno.ENETUNREACH, shown
        # The tables of sockets are slow to read, and a scenario connects thousands of times.
        if port in self._harmless_ports or self._are_still_open(self._own_listeners.get(port, set())):
            return 0, ""
        listeners = _listeners("self", port)
        if listeners and self._are_own(listeners):
            self._own_listeners[port] = listeners
            return 0, ""
        if _listeners(str(self._policy["parent"]), port):
            return errno.ECONNREFUSED, shown
        # In a network of its own, a run can reach nobody else.
        self._harmless_ports |= {port} if self._has_own_network else set()
        return 0 if self._has_own_network else errno.ECONNREFUSED, ""

    def _judge_local(self, pid: int, name: bytes) -> tuple[int, str]:
        is_abstract = name.startswith(b"\0")
        name = name.replace(b"\0", b"@") if is_abstract else name.partition(b"\0")[0]
        with open("/proc/self/net/unix", "rb") as table:
            sockets = [line.rstrip(b"\n").split(None, 7) for line in table]
        if any(self._are_own({fields[6]}) for fields in sockets if fields[7:] == [name]):
            return 0, ""
        if is_abstract:
            return errno.ECONNREFUSED, ""
        path = real_path(pid, os.fsdecode(name))
        if is_within(path, self._policy["writable"]) or not os.path.exists(path):
            return 0, ""
        if is_within(path, self._layered) and not os.access(f".{path}", os.F_OK, dir_fd=self._outside):
            return 0, ""
        return errno.ECONNREFUSED, "" if is_within(path, _SYSTEM_SOCKETS) else path

    def _are_own(self, inodes: set[bytes]) -> bool:
        if not inodes <= self._own_sockets.keys():
            for pid in descendants():
                self._own_sockets |= _sockets_of(pid)
        return inodes <= self._own_sockets.keys()

    def _are_still_open(self, inodes: set[bytes]) -> bool:
        return bool(inodes) and all(_socket_at(self._own_sockets[inode]) == inode for inode in inodes)


def fixed_port(call: Call) -> int:
    """The port that a call of `bind` asks for. 0 if it leaves the choice to the system."""
    address = call.memory(call.arguments[1], 4)
    is_internet = unpack_from("H", address)[0] in (_socket.AF_INET, _socket.AF_INET6)
    return int.from_bytes(address[2:], "big") if is_internet else 0


def _addresses(call: Call) -> list[bytes]:
    if call.name in ("connect", "sendto"):
        at = 1 if call.name == "connect" else 4
        places = [(call.arguments[at], call.integer(at + 1))]
    else:
        count = min(call.integer(2), 1024) if call.name == "sendmmsg" else 1
        starts = (call.arguments[1] + number * _MESSAGE_BYTES for number in range(count))
        places = [unpack("PI", call.memory(start, 12)) for start in starts]
    return [call.memory(address, min(size, 128)) for address, size in places if address and size >= 2]


def _listeners(process: str, port: int) -> set[bytes]:
    """The inodes of the sockets that take this port, in the network that the process sees."""
    found = set()
    for name in ("tcp", "tcp6", "udp", "udp6"):
        if os.path.exists(path := f"/proc/{process}/net/{name}"):
            with open(path, "rb", buffering=1024) as table:
                next(table)
                for fields in map(bytes.split, table):
                    if name.startswith("tcp") and fields[3] != _LISTENING:
                        break  # Listeners come first, and the rest is slow to list.
                    if fields[1].endswith(b":%04X" % port):
                        found.add(fields[9])
    return found


def _sockets_of(pid: int) -> dict[bytes, bytes]:
    folder = b"/proc/%d/fd/" % pid
    try:
        paths = [folder + name for name in os.listdir(folder)]
    except OSError:
        return {}
    return {inode: path for path in paths if (inode := _socket_at(path))}


def _socket_at(descriptor: bytes) -> bytes:
    """The inode of the socket that is open there; empty if none is."""
    try:
        target = os.readlink(descriptor)
    except OSError:
        return b""
    return target[8:-1] if target.startswith(b"socket:[") else b""
