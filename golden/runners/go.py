"""What is particular to Go: `go run`, and how a crash looks."""

import hashlib
import re
import shlex
from itertools import takewhile
from pathlib import Path

from goldguard.core import layout
from goldguard.core.artifacts import artifacts_folder
from goldguard.core.filetypes import GO
from goldguard.golden.model.records import Outcome

_FLAGS_WITH_VALUE = "-C -p -tags -mod -modfile -ldflags -gcflags -asmflags -overlay -pgo -coverpkg".split()
_CRASH = re.compile(r"^(?:panic|fatal error): .*", re.MULTILINE)


def split_go_run(root: Path, command: list[str]) -> tuple[list[str], list[str]] | None:
    """A `go run` as a build and a run of what that builds. None for any other command.

    `go run` turns every exit status into 1, links anew each time, and works only in its module.
    """
    if command[:2] != ["go", "run"] or "-exec" in command:
        return None
    end = 2
    while end < len(command) and command[end].startswith("-"):
        end += 2 if command[end] in _FLAGS_WITH_VALUE else 1
    flags, rest = command[2:end], command[end:]
    package = list(takewhile(lambda word: word.endswith(GO), rest)) or rest[:1]
    if not package or "@" in package[0]:
        return None
    name = hashlib.sha256(shlex.join(flags + package).encode()).hexdigest()[:12]
    program = str(artifacts_folder(root) / layout.BUILT / name)
    build = ["go", "build", *flags, "-buildvcs=false", "-o", program, *package]
    return build, [program, *rest[len(package) :]]


def with_crash(outcome: Outcome) -> Outcome:
    """The outcome, as a fault if it is a Go crash. Many programs refuse an input with the same status."""
    stderr = outcome.get("stderr", "")
    if outcome.get("exit") == 2 and "\ngoroutine " in stderr and (crash := _CRASH.search(stderr)):
        return {"stdout": outcome["stdout"], "stderr": stderr, "fault": f"crashed with {crash[0][:200]}"}
    return outcome
