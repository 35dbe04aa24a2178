"""Programs that are built: a vector must meet the code as it is now, and never an older build of it."""

import os
import re
from pathlib import Path

from goldguard.core import builds
from goldguard.core.builds import FailedBuild
from goldguard.core.child import Run
from goldguard.core.filetypes import COMPILED, JAVASCRIPT, is_source
from goldguard.core.git import is_tracked
from goldguard.core.light.disk import NOT_SOURCE
from goldguard.core.tree import code_files
from goldguard.golden.model.targets import Target
from goldguard.golden.runners.node import files_named

# Wider than the names of tests that are locked: an edit of any of these does not make a build old.
_TEST = re.compile(r"(?:^|[/_.])(?:tests?|spec|e2e)[/_.]")

# A command is run once for each state of the source.
_last_builds: dict[tuple[Path, tuple[str, ...]], tuple[object, FailedBuild | None]] = {}


def obstacle_to_running(root: Path, target: Target, run: Run | None = None) -> FailedBuild | None:
    """Run the target's `build_cmd`. Without one, see that what it runs is not older than its source."""
    if target.build_cmd:
        return build(root, target.build_cmd, target, run)
    words = [word.replace("{root}/", "") for word in target.real_cmd or [target.module]]
    for word in files_named(root, words):
        if source := _newer_source(root, word):
            remedy = "build it again, or give the target a build_cmd"
            return FailedBuild(f"was not run, because {word} is older than {source}: {remedy}", "")
    return None


def build(root: Path, command: list[str], target: Target, run: Run | None) -> FailedBuild | None:
    if run:
        return builds.run_build(root, command, target.python, run=run)
    key = (root, tuple(command))
    if key not in _last_builds or _last_builds[key][0] != state_of_code(root):
        failure = builds.run_build(root, command, target.python)
        _last_builds[key] = state_of_code(root), failure
    return _last_builds[key][1]


def state_of_code(root: Path) -> list[tuple[str, int, int]]:
    stats = ((name, (root / name).stat()) for name in code_files(root))
    return [(name, stat.st_mtime_ns, stat.st_size) for name, stat in stats]


def _newer_source(root: Path, word: str) -> str | None:
    """A source that is newer than `word`, if that is a build: ignored JavaScript or an untracked binary."""
    name = os.path.normpath(word)
    is_own = not os.path.isabs(name) and not name.startswith("..") and NOT_SOURCE.isdisjoint(name.split("/"))
    if not (is_own and os.path.isfile(root / name)):
        return None
    if name.endswith(JAVASCRIPT) and name not in code_files(root):
        suffixes: tuple[str, ...] = JAVASCRIPT
    elif not is_source(name) and _is_binary_program(root / name) and not is_tracked(root, name):
        suffixes = COMPILED  # The time of a committed one says nothing: a checkout writes in any order.
    else:
        return None
    built = (root / name).stat().st_mtime_ns
    sources = (path for path in code_files(root) if path.endswith(suffixes) and not _TEST.search(path))
    return next((path for path in sources if (root / path).stat().st_mtime_ns > built), None)


def _is_binary_program(path: Path) -> bool:
    with path.open("rb") as file:
        return (os.access(path, os.X_OK) or path.suffix == ".jar") and b"\0" in file.read(1000)
