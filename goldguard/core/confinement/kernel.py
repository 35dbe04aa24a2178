"""The Linux calls that Python has no wrapper for."""

import ctypes
import os

libc = ctypes.CDLL(None, use_errno=True)

_PR_SET_NO_NEW_PRIVS = 38
_CAPABILITY_VERSION = 0x20080522
# CHOWN, DAC_OVERRIDE, FOWNER, FSETID, KILL, SETGID, SETUID and NET_BIND_SERVICE: what ordinary programs
# expect of root. None of them gets past a read-only mount, Landlock or the filter.
_HARMLESS_CAPABILITIES = 0b100_1111_1011


def call(function: str, *arguments: object) -> int:
    """Call a function of the C library, and raise its error."""
    encoded = (os.fsencode(item) if isinstance(item, str) else item for item in arguments)
    words = [ctypes.c_long(item) if isinstance(item, int) else item for item in encoded]
    result: int = getattr(libc, function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def forbid_new_privileges() -> None:
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def drop_capabilities() -> None:
    """Drop them for this thread and its children. Root could otherwise remount a disk, or set the clock."""
    header, sets = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    call("capget", header, sets)
    call("capset", header, (ctypes.c_uint32 * 6)(*(word & _HARMLESS_CAPABILITIES for word in sets[:3])))
