"""The filter's rule for calls that change a file.

Mounts or Landlock refuse most of these anyway. The filter can name the path, and it covers what they
leave open: devices and pipes on a read-only mount, and modes, owners and times under Landlock.
"""

from __future__ import annotations

import errno
import os

from goldguard.core.confinement.seccomp import Call

DEVICES = [f"/dev/{name}" for name in ("null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts")]
SHARED_MEMORY = "/dev/shm"

_OPEN, _MAKE, _REMOVE, _REPLACE, _CHANGE, _CHANGE_LINK = range(6)
# What a call does, to the path in which argument, from the folder in which argument.
_GROUPS: dict[str, list[tuple[int, int | None, int | None]]] = {
    "open creat": [(_OPEN, 0, None)],
    "openat": [(_OPEN, 1, 0)],
    "mkdir mknod": [(_MAKE, 0, None)],
    "mkdirat mknodat": [(_MAKE, 1, 0)],
    "link symlink": [(_MAKE, 1, None)],
    "linkat": [(_MAKE, 3, 2)],
    "symlinkat": [(_MAKE, 2, 1)],
    "rmdir unlink": [(_REMOVE, 0, None)],
    "unlinkat": [(_REMOVE, 1, 0)],
    "rename": [(_REMOVE, 0, None), (_REPLACE, 1, None)],
    "renameat renameat2": [(_REMOVE, 1, 0), (_REPLACE, 3, 2)],
    "truncate chmod chown utime utimes setxattr removexattr": [(_CHANGE, 0, None)],
    "lchown lsetxattr lremovexattr": [(_CHANGE_LINK, 0, None)],
    "fchmod fchown fsetxattr fremovexattr": [(_CHANGE, None, 0)],
    "fchmodat fchmodat2 fchownat futimesat utimensat": [(_CHANGE, 1, 0)],
}
_EFFECTS = {name: effects for names, effects in _GROUPS.items() for name in names.split()}
_LINK_FLAG_AT = {"fchmodat2": 3, "fchownat": 4, "utimensat": 3}
_AT_FDCWD, _AT_SYMLINK_NOFOLLOW = -100, 0x100
_OWN_NAMES = {"/proc/self/": "", "/proc/thread-self/": "", "/dev/fd/": "fd/"}
_OWN_NAMES |= {"/dev/stdin": "fd/0", "/dev/stdout": "fd/1", "/dev/stderr": "fd/2"}

CALLS = list(_EFFECTS)


def is_within(path: str, folders: list[str]) -> bool:
    return any(path == folder or path.startswith(folder.rstrip("/") + "/") for folder in folders)


def real_path(pid: int, path: str, folder: int = _AT_FDCWD, follows: bool = True) -> str:
    """Where a path leads for that process."""
    for start, own in _OWN_NAMES.items():
        path = f"/proc/{pid}/{own}{path[len(start) :]}" if path.startswith(start) else path
    base = f"/proc/{pid}/cwd" if folder == _AT_FDCWD else f"/proc/{pid}/fd/{folder}"
    parent, name = os.path.split(os.path.join(base, path).rstrip("/") or "/")
    if follows or name in (".", "..") or not path:
        return os.path.realpath(os.path.join(parent, name))
    return os.path.join(os.path.realpath(parent), name)


class Writes:
    """Judges one run's changes to files."""

    def __init__(self, writable: list[str], may_add: bool = False):
        self.writable, self._may_add = writable, may_add
        # Locks between processes live there, so a run may add to it even where it gets no layer.
        self._others_memory = os.listdir(SHARED_MEMORY) if os.path.isdir(SHARED_MEMORY) else []

    def judge(self, call: Call) -> tuple[int, str]:
        """The error and what was refused, or 0."""
        for effect, path_at, folder_at in _EFFECTS[call.name]:
            address = 0 if path_at is None else call.arguments[path_at]
            given = os.fsdecode(call.memory(address, 4096).partition(b"\0")[0]) if address else ""
            flags = call.arguments[_LINK_FLAG_AT[call.name]] if call.name in _LINK_FLAG_AT else 0
            follows = effect in (_OPEN, _CHANGE) and not flags & _AT_SYMLINK_NOFOLLOW
            folder = _AT_FDCWD if folder_at is None else call.integer(folder_at)
            path = real_path(call.pid, given, folder, follows)
            if not self._may(effect, path) and not _fails_anyway(effect, path):
                return errno.EROFS, path
        return 0, ""

    def _may(self, effect: int, path: str) -> bool:
        if is_within(path, self.writable) or (effect == _OPEN and is_within(path, DEVICES)):
            return True
        if self._may_add and effect in (_OPEN, _MAKE, _REPLACE) and not os.path.lexists(path):
            self.writable.append(path)
            return True
        if path.startswith(f"{SHARED_MEMORY}/"):
            return path.split("/")[3] not in self._others_memory
        # A pipe, or a file that has no name any more.
        return not os.path.lexists(path) and (path.startswith("/proc/") or path.endswith(" (deleted)"))


def _fails_anyway(effect: int, path: str) -> bool:
    """Whether the kernel refuses the call by itself. Programs count on its error, as `mkdir -p` does."""
    if effect in (_OPEN, _REPLACE):
        return not os.path.isdir(os.path.dirname(path))
    return os.path.lexists(path) == (effect == _MAKE)
