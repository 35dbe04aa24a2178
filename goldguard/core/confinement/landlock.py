"""Landlock: the kernel refuses writes outside some folders, with no privilege needed.

The packages for it take longer to import than a whole run of the launcher.
"""

import errno
import os
from struct import pack

from goldguard.core.confinement.kernel import call

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_VERSION, _PATH_BENEATH = 1, 1
_WRITE_FILE, _TRUNCATE = 1 << 1, 1 << 14
# Removing, making and moving each kind of entry.
_CHANGE_FOLDER = (1 << 14) - (1 << 4)


def restrict_writes(writable: list[str]) -> None:
    """Forbid all other writes to this thread and what it starts."""
    version = call("syscall", _CREATE_RULESET, None, 0, _VERSION)
    if version < 2:
        # The first version refuses every move from one folder to another.
        raise OSError(errno.ENOSYS, "it needs Linux 5.19 or later")
    on_files = _WRITE_FILE | (_TRUNCATE if version >= 3 else 0)
    rules = call("syscall", _CREATE_RULESET, pack("Q", on_files | _CHANGE_FOLDER), 8, 0)
    for path in filter(os.path.exists, writable):
        rights = on_files | (_CHANGE_FOLDER if os.path.isdir(path) else 0)
        call("syscall", _ADD_RULE, rules, _PATH_BENEATH, pack("=Qi", rights, os.open(path, os.O_PATH)), 0)
    call("syscall", _RESTRICT_SELF, rules, 0)
