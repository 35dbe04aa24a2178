"""What is particular to Node.js: which files a command runs, also through the scripts of package.json."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from goldguard.core.environment import PACKAGE_MANAGERS, split_command


def files_named(root: Path, words: list[str], folder: str = "", depth: int = 5) -> Iterator[str]:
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
            yield from files_named(root, split_command(line), folder, depth - 1)


def _as_node_finds(root: Path, word: str) -> str:
    """The file that Node.js takes a word for, as in `node .` and `node dist/cli`."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        word = os.path.join(word, json.loads((root / word / "package.json").read_bytes())["main"])
    names = (word, f"{word}.js", f"{word}/index.js")
    return next((name for name in names if os.path.isfile(root / name)), word)
