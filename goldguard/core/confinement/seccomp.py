"""A seccomp filter that hands some system calls to the launcher, and the launcher's end of it."""

from __future__ import annotations

import ctypes
import errno
import os
from struct import pack, unpack_from

from goldguard.core.confinement.kernel import call, libc

# Each call's number on x86-64 and on arm64, which lacks the older ones.
_NUMBERS = """
    bind 49 200,
    connect 42 203, sendto 44 206, sendmsg 46 211, sendmmsg 307 269, kill 62 129, pidfd_send_signal 424 424,
    open 2 -, creat 85 -, openat 257 56, truncate 76 45, mkdir 83 -, mkdirat 258 34, mknod 133 -,
    mknodat 259 33, link 86 -, linkat 265 37, symlink 88 -, symlinkat 266 36, rmdir 84 -, unlink 87 -,
    unlinkat 263 35, rename 82 -, renameat 264 38, renameat2 316 276, chmod 90 -, fchmod 91 52,
    fchmodat 268 53, fchmodat2 452 452, chown 92 -, fchown 93 55, lchown 94 -, fchownat 260 54, utime 132 -,
    utimes 235 -, futimesat 261 -, utimensat 280 88, setxattr 188 5, lsetxattr 189 6, fsetxattr 190 7,
    removexattr 197 14, lremovexattr 198 15, fremovexattr 199 16, seccomp 317 277, io_uring_setup 425 425,
    openat2 437 437, setxattrat 463 463, removexattrat 466 466
"""
_MACHINES = {"x86_64": (1, 0xC000003E), "aarch64": (2, 0xC00000B7)}
# These would go round the filter. Programs take them for missing, and use the older calls.
_HIDDEN = ("io_uring_setup", "openat2", "setxattrat", "removexattrat")
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# A call that is of interest only if this argument has one of these bits.
_ONLY_WITH = {"open": (1, _WRITING), "openat": (2, _WRITING), "sendto": (5, 0xFFFFFFFF)}

_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_ALLOW, _NOTIFY, _MISSING = 0x7FFF0000, 0x7FC00000, 0x50000 | errno.ENOSYS
_SET_FILTER, _KEEP_SPEED, _NEW_LISTENER, _WAIT_KILLABLE = 1, 4, 8, 32
_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1


class Call:
    """A system call that waits for its answer. `pid` is that of the calling thread."""

    def __init__(self, name: str, pid: int, arguments: tuple[int, ...]):
        self.name, self.pid, self.arguments = name, pid, arguments

    def integer(self, at: int) -> int:
        return ctypes.c_int(self.arguments[at]).value

    def memory(self, address: int, size: int) -> bytes:
        descriptor = os.open(f"/proc/{self.pid}/mem", os.O_RDONLY)
        try:
            return os.pread(descriptor, size, address)
        finally:
            os.close(descriptor)


class Filter:
    """A filter on the thread that makes it, and on what that starts. Another thread must answer for it."""

    def __init__(self, watched: list[str]):
        if (machine := os.uname().machine) not in _MACHINES:
            raise OSError(errno.ENOSYS, f"there is none for {machine}")
        column, architecture = _MACHINES[machine]
        calls = (line.split() for line in _NUMBERS.split(","))
        numbers = {words[0]: int(words[column]) for words in calls if words[column] != "-"}
        self._names = {numbers[name]: name for name in watched if name in numbers}
        lines = _program(architecture, self._names, [numbers[name] for name in _HIDDEN])
        code = ctypes.create_string_buffer(b"".join(pack("HBBI", *line) for line in lines))
        # Linux has the last flag from 5.19 on. With it, a signal cannot interrupt a call that we are judging.
        release = [int(part) for part in os.uname().release.replace("-", ".").split(".")[:2]]
        flags = _NEW_LISTENER | _KEEP_SPEED | (_WAIT_KILLABLE if release >= [5, 19] else 0)
        program = pack("HP", len(lines), ctypes.addressof(code))
        self.descriptor = call("syscall", numbers["seccomp"], _SET_FILTER, flags, program)
        self._request = 0

    def receive(self) -> Call | None:
        """The next call. None if the caller is gone."""
        request = ctypes.create_string_buffer(80)
        if libc.ioctl(self.descriptor, ctypes.c_ulong(_RECEIVE), request) < 0:
            return None
        self._request, pid, number, *arguments = unpack_from("QI4xi12x6Q", request)
        return Call(self._names[number], pid, tuple(arguments))

    def answer(self, error: int) -> None:
        """Let the call go ahead, or fail it with this error number."""
        response = pack("QqiI", self._request, 0, -error, 0 if error else _CONTINUE)
        libc.ioctl(self.descriptor, ctypes.c_ulong(_SEND), response)


def _program(architecture: int, watched: dict[int, str], hidden: list[int]) -> list[tuple[int, ...]]:
    lines: list[tuple[int, ...]] = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, architecture)]
    lines += [(_RETURN, 0, 0, _MISSING), (_LOAD, 0, 0, 0)]
    for number in hidden:
        lines += [(_IF_EQUAL, 0, 1, number), (_RETURN, 0, 0, _MISSING)]
    for number, name in watched.items():
        body = [(_RETURN, 0, 0, _NOTIFY)]
        if name in _ONLY_WITH:
            at, bits = _ONLY_WITH[name]
            body = [(_LOAD, 0, 0, 16 + 8 * at), (_IF_ANY_BIT, 0, 1, bits), *body, (_RETURN, 0, 0, _ALLOW)]
        lines += [(_IF_EQUAL, 0, len(body), number), *body]
    return [*lines, (_RETURN, 0, 0, _ALLOW)]
