"""Programs that are built: a vector must meet the code as it is now, and never an older build of it."""

import hashlib
import json
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from goldguard.core import layout
from goldguard.core.artifacts import artifacts_folder
from goldguard.core.builds import run_build
from goldguard.core.child import run_now
from goldguard.core.environment import PACKAGE_MANAGERS, split_command
from goldguard.core.filetypes import is_source
from goldguard.core.git import git_paths
from goldguard.core.tree import NOT_SOURCE, code_files
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.model.targets import Target
from goldguard.golden.runners.runner import Place, Run

_GO_FLAGS_WITH_VALUE = frozenset(
    {
        "-C",
        "-p",
        "-tags",
        "-mod",
        "-modfile",
        "-ldflags",
        "-gcflags",
        "-asmflags",
        "-overlay",
        "-pgo",
        "-coverpkg",
    }
)
_SCRIPTS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
_TEST = re.compile(r"(?:^|[/_.])(?:tests?|spec|e2e)[/_.]")
_COMPILED = (".go", ".rs", ".c", ".h", ".cc", ".cpp", ".hpp", ".java", ".kt", ".scala", ".cs", ".swift")

# A command is run once for each state of the source.
_last_builds: dict[tuple[Path, tuple[str, ...]], tuple[list[tuple[str, int, int]], "Unbuilt | None"]] = {}


@dataclass(frozen=True)
class Unbuilt:
    """Stands in for the runner of a program that cannot be run as the code is now."""

    fault: str
    output: str = ""
    is_warm: bool = True

    def answer(self, vectors: Sequence[Vector], place: Place, run: Run) -> list[Outcome]:
        return [{"fault": self.fault, "stderr": self.output, "unloaded": True} for _ in vectors]


def obstacle_to_running(root: Path, target: Target, run: Run | None = None) -> Unbuilt | None:
    """Run the target's `build_cmd`. Without one, see that what it runs is not older than its source.

    With `run`, builds go through it and leave the project as it is, as a mutant's must.
    """
    if target.build_cmd:
        return _build(root, target.build_cmd, target, run)
    words = target.real_cmd or [(target.call or "").partition(":")[0]]
    for word in _files_named(root, [word.replace("{root}/", "") for word in words]):
        if source := _newer_source(root, word):
            remedy = "build it again, or give the target a build_cmd"
            return Unbuilt(f"was not run, because {word} is older than {source}: {remedy}")
    return None


def without_go_run(
    root: Path, command: list[str], target: Target, run: Run | None = None
) -> list[str] | Unbuilt:
    """`go run` turns every exit status into 1, links anew each time, and works only in its module."""
    if command[:2] != ["go", "run"] or "-exec" in command:
        return command
    end = 2
    while end < len(command) and command[end].startswith("-"):
        end += 2 if command[end] in _GO_FLAGS_WITH_VALUE else 1
    flags, package = command[2:end], command[end : end + 1]
    while (
        package and package[-1].endswith(".go") and "".join(command[end + len(package) :][:1]).endswith(".go")
    ):
        package.append(command[end + len(package)])
    if not package or "@" in package[0]:
        return command
    name = hashlib.sha256(shlex.join(flags + package).encode()).hexdigest()[:12]
    program = str(artifacts_folder(root) / layout.BUILT / name)
    build = ["go", "build", *flags, "-buildvcs=false", "-o", program, *package]
    return _build(root, build, target, run) or [program, *command[end + len(package) :]]


def _build(root: Path, command: list[str], target: Target, run: Run | None) -> Unbuilt | None:
    def build() -> Unbuilt | None:
        failure = run_build(root, command, target.python, run=run or run_now)
        return Unbuilt(failure.reason, failure.output) if failure else None

    if run:
        return build()
    key = (root, tuple(command))
    if key not in _last_builds or _last_builds[key][0] != _state(root):
        failure = build()
        _last_builds[key] = _state(root), failure
    return _last_builds[key][1]


def _state(root: Path) -> list[tuple[str, int, int]]:
    stats = ((name, (root / name).stat()) for name in code_files(root))
    return [(name, stat.st_mtime_ns, stat.st_size) for name, stat in stats]


def _files_named(root: Path, words: list[str], folder: str = "", depth: int = 5) -> Iterator[str]:
    """The words of a command as paths from the root, and those of the package script that it starts."""
    paths = [os.path.normpath(os.path.join(folder, word)) for word in words]
    yield from (_as_node_finds(root, path) for path in paths) if "node" in words else paths
    start = next((at for at, word in enumerate(words) if word in PACKAGE_MANAGERS), None)
    if start is None or not depth:
        return
    names, rest = [], iter(words[start + 1 :])
    for word in rest:
        option, equals, value = word.partition("=")
        if option in ("--prefix", "-C", "--dir", "--cwd", "-w", "--workspace"):
            folder = os.path.join(folder, value if equals else next(rest, ""))
        elif not word.startswith("-") and word not in ("run", "run-script"):
            names.append(word)
    # A script with a step before it, or with several of its own, may well build what it runs.
    with suppress(OSError, ValueError, LookupError, TypeError):
        scripts = json.loads((root / folder / "package.json").read_bytes())["scripts"]
        if f"pre{names[0]}" not in scripts:
            line = re.sub(r"\$(?:\w+|\{\w+\})", "", scripts[names[0]])
            yield from _files_named(root, split_command(line), folder, depth - 1)


def _as_node_finds(root: Path, word: str) -> str:
    """`node .` and `node dist/cli` name a file too."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        word = os.path.join(word, json.loads((root / word / "package.json").read_bytes())["main"])
    return next(
        (name for name in (word, f"{word}.js", f"{word}/index.js") if os.path.isfile(root / name)), word
    )


def _newer_source(root: Path, word: str) -> str | None:
    """A script that git ignores, or a binary that it does not track, is taken to be a build."""
    name = os.path.normpath(word)
    is_own = not os.path.isabs(name) and not name.startswith("..") and NOT_SOURCE.isdisjoint(name.split("/"))
    if not (is_own and os.path.isfile(root / name)) or (is_source(name) and not name.endswith(_SCRIPTS)):
        return None
    files = code_files(root)
    if name.endswith(_SCRIPTS):
        suffixes: tuple[str, ...] = () if name in files else _SCRIPTS
    else:
        with (root / name).open("rb") as file:
            is_program = os.access(root / name, os.X_OK) or name.endswith(".jar")
            suffixes = (
                _COMPILED if is_program and b"\0" in file.read(1000) and not _is_tracked(root, name) else ()
            )
    built = (root / name).stat().st_mtime_ns
    sources = (path for path in files if path.endswith(suffixes) and not _TEST.search(path))
    return next((path for path in sources if (root / path).stat().st_mtime_ns > built), None)


def _is_tracked(root: Path, name: str) -> bool:
    """A checkout gives committed files their times in no useful order."""
    return layout.git_folder(str(root)) is not None and bool(
        git_paths(root, "ls-files", "--", f":(literal){name}")
    )
