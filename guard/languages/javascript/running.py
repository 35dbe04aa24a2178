"""Finding the suites of Vitest, Jest and `node --test`, and running them with our reporters."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from goldguard.core.filetypes import JAVASCRIPT, is_test_file
from goldguard.core.tree import code_files
from goldguard.guard.languages.base import RunEnvironment, Suite
from goldguard.guard.languages.javascript.imports import is_test_side
from goldguard.guard.source.disk import Disk, folders_above_with, joined, nested, project_folder

# Some runners take `cart-test.js` for a test, but `ab-test.ts` may well be production code.
DOUBTFUL_NAME = re.compile(r"[_-](?:test|spec)\.\w+$")
_INJECTED = Path(__file__).with_name("injected")
_RUNNER = re.compile(r"\b(?:vitest|jest|react-scripts test)\b|\s--test\b")
_BENDING = ("node_test_context", "npm_config_script_shell", "npm_config_node_options", "update_snapshot")
_BENDING_OPTION = re.compile(
    r"""(?<!\S)(?:(?:-r|--require|--import|--(?:experimental-)?loader)[= ]\s*(?:"[^"]*"|\S+)|--test\S*)"""
)
_REPLACES_EXPECT = re.compile(
    r"\b(?:global|globalThis)\b[^\n=;]{0,12}\bexpect\W{0,2}\s*=(?!=)"
    r"|\bexpect\W{0,2}\.(?:addEqualityTesters\b|extend\([\s\S]{0,2000}?"
    r"\bto(?:Be|Equal|StrictEqual|Throw|ThrowError|Contain|Match|MatchObject|BeCloseTo|HaveLength)\b\W?\s*[:(,}])"
)


def find_suites(disk: Disk, files: Sequence[str]) -> Iterator[Suite]:
    tests = defaultdict(list)
    for path in files:
        if _holds_tests(disk, path):
            tests[_package_of(disk, path)].append(path)
    for home, paths in sorted(tests.items()):
        if command := _stated_runner(disk, home):
            yield Suite(home, command)
        elif any("node:test" in disk.text(path) for path in paths):
            yield Suite(home, "node --test")


def is_always_run(path: str) -> bool:
    """True for a file that Jest or `node --test` runs even if it declares no test."""
    return is_test_file(path) or not {"test", "__tests__"}.isdisjoint(path.split("/"))


def _holds_tests(disk: Disk, path: str) -> bool:
    """True for what the runners take. A doubtful name leaves it to the content."""
    if is_always_run(path):
        return True
    if not DOUBTFUL_NAME.search(path):
        return False
    from goldguard.guard.languages.javascript.declared import declared_tests

    return bool(declared_tests(disk, path))


def _package_of(disk: Disk, test: str) -> str:
    """The nearest package that has a runner, or else the nearest that does not itself lie among tests."""
    packages = folders_above_with(disk, test, "package.json")
    with_runner = (folder for folder in packages if _stated_runner(disk, folder))
    return next(with_runner, project_folder(disk, test, "package.json"))


def _stated_runner(disk: Disk, folder: str) -> str | None:
    package = disk.document(joined(folder, "package.json"))
    if _RUNNER.search(str(nested(package, "scripts", "test") or "")):
        return "npm test"
    for runner, command in (("vitest", "vitest run"), ("jest", "jest")):
        if any(runner in (package.get(kind) or ()) for kind in ("devDependencies", "dependencies")):
            return f"npx --no-install {command}"
    return None


def add_reporters(run: RunEnvironment) -> None:
    run.drop(_BENDING)
    preload = f"--require {json.dumps(str(_INJECTED / 'preload.cjs'), ensure_ascii=False)}"
    harmless = _BENDING_OPTION.sub("", run.variables.get("NODE_OPTIONS", ""))
    run.variables.update(NODE_OPTIONS=f"{harmless} {preload}".strip(), npm_config_update_notifier="false")
    # `node --test` takes no reporter from the environment.
    run.wrap("node", ["/bin/sh", str(_INJECTED / "node_shim.sh")], [str(_INJECTED), preload])


def files_replacing_expect(disk: Disk, runners: Collection[str]) -> dict[str, str]:
    """Production files that change `expect`, which Vitest and Jest share with the code under test."""
    if {"vitest", "jest"}.isdisjoint(runners):
        return {}
    sources = (path for path in code_files(disk.root) if path.endswith(JAVASCRIPT) and not is_test_side(path))
    return {
        path: "Changes what `expect` accepts, so the results cannot be trusted."
        for path in sources
        if "expect" in disk.text(path) and _REPLACES_EXPECT.search(disk.text(path))
    }
