"""The predicates of `find`, such as `-name` and `-mtime`."""

import os
import re
import time
from fnmatch import fnmatchcase

from goldguard.core.light import disk
from goldguard.guard.hook.shell.programs.excludes import is_found

PRINTS = ("-print", "-print0")
ALWAYS_TRUE = ("-true", "-depth", "-d", "-xdev", "-follow", "-readable", "-writable", "-ls", *PRINTS)
KINDS = {
    "f": lambda path: os.path.isfile(path) and not os.path.islink(path),
    "d": disk.is_folder,
    "l": os.path.islink,
}
SIZE_UNITS = {"": 512, "c": 1, "k": 2**10, "M": 2**20, "G": 2**30}


def passes(test: str, value: str, name: str, path: str) -> bool:
    """Whether the predicate holds. An unknown one does not, and is left to the check after the call."""
    if test.startswith("-i"):
        test, value, name = "-" + test[2:], value.lower(), name.lower()
    if test == "-name":
        return fnmatchcase(os.path.basename(name), value)
    if test in ("-path", "-wholename"):
        return fnmatchcase(name, value)
    if test == "-regex":
        return is_found(re.sub(r"\\([(|)])", r"\1", f"^(?:{value})$"), name)
    if test == "-type":
        return any(KINDS[kind](path) for kind in value.split(",") if kind in KINDS)
    if test == "-empty":
        return disk.read_bytes(path, 1) == b""
    if test in ("-mtime", "-mmin", "-size") and os.path.exists(path):
        return _measures(test, value, os.stat(path))
    return test in ALWAYS_TRUE


def _measures(test: str, value: str, status: os.stat_result) -> bool:
    match = re.fullmatch(r"([+-]?)(\d{1,12})([ckMG]?)", value)
    if not match:
        return False
    age = (time.time() - status.st_mtime) // (60 if test == "-mmin" else 86400)
    amount = -(-status.st_size // SIZE_UNITS[match[3]]) if test == "-size" else age
    return {"+": amount > int(match[2]), "-": amount < int(match[2]), "": amount == int(match[2])}[match[1]]
