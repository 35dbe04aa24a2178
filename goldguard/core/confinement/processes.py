"""The processes of a confined run, which are the launcher's descendants, and the signals that they send."""

from __future__ import annotations

import errno
import os

from goldguard.core.confinement.seccomp import Call

CALLS = ["kill", "pidfd_send_signal"]
_SIGKILL = 9


def descendants() -> dict[int, int]:
    """The process group of each, by its id. psutil would take longer to import than the launcher runs."""
    children: dict[int, list[tuple[int, int]]] = {}
    for name in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{name}/stat", "rb") as file:
                _, parent, group = file.read().rpartition(b")")[2].split()[:3]
        except (OSError, ValueError):
            continue
        children.setdefault(int(parent), []).append((int(name), int(group)))
    found = list(children.get(os.getpid(), []))
    for pid, _group in found:
        found += children.get(pid, [])
    return dict(found)


def end_all() -> None:
    while _has_children():
        for pid in descendants():
            try:
                os.kill(pid, _SIGKILL)
            except OSError:
                continue
        os.wait()


def judge_signal(call: Call) -> int:
    """The error for a signal to a process that the run did not start, else 0."""
    target = call.integer(0)
    if call.name == "pidfd_send_signal":
        with open(f"/proc/{call.pid}/fdinfo/{target}", "rb") as file:
            target = int(file.read().partition(b"Pid:")[2].split()[0])
    if call.integer(1) == 0 or target == 0:
        return 0
    own = descendants()
    if target in own or -target in own.values():
        return 0
    return errno.EPERM if os.path.exists(f"/proc/{abs(target)}") and target != -1 else errno.ESRCH


def _has_children() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True
