"""The tree that a run must leave, and how the one that it left differs."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import accumulate, zip_longest
from posixpath import dirname

from goldguard.core.terminal import clipped, counted
from goldguard.core.values import spelled
from goldguard.golden.comparison.matchers import searches_text
from goldguard.golden.comparison.values import NOTHING, Comparison, Tolerance, compare
from goldguard.golden.model.records import Difference, FileEntry, Tree, Vector
from goldguard.golden.sandbox.jsonfile import parsed_or

_NOT_JSON = object()


class FileRules:
    """What a vector's `ignore` and `absent` make of a fixture's files."""

    def __init__(self, vector: Vector, seed: Tree, expected: Tree | None):
        self._ignore, self._absent = vector.get("ignore", []), vector.get("absent", [])
        self._seed, self._expected = seed, expected or {}
        self.are_stated = expected is not None or bool(self._absent)
        self.expect_no_change = expected == {} and not self._absent
        self.matched = {path for path, entry in self._expected.items() if "matcher" in entry}
        named = [*self._expected, *filter(self.must_be_gone, seed)]
        self._named = {step for path in named for step in _ancestry(path)}

    def must_be_gone(self, path: str) -> bool:
        return path not in self._expected and any(_covers(pattern, path) for pattern in self._absent)

    def ignores(self, path: str) -> bool:
        """Whether `ignore` covers the path. What the fixture or `absent` names is never ignored."""
        return (
            any(_covers(pattern, path) or _fits_a_name(pattern, path) for pattern in self._ignore)
            and path not in self._named
            and not self.must_be_gone(path)
        )

    def final_tree(self) -> Tree:
        replaced = {path for path, entry in self._expected.items() if entry["kind"] != "folder"}
        kept = {
            path: entry
            for path, entry in _leaves(self._seed).items()
            if not (self.must_be_gone(path) or self.ignores(path)) and replaced.isdisjoint(_ancestry(path))
        }
        return kept | self._expected


def compare_files(expected: Tree, actual: Tree, rules: FileRules, tolerance: Tolerance) -> Comparison:
    """How the trees differ. As in git, a folder that nobody asked for counts only by what it holds."""
    wanted = {path: entry for path, entry in _leaves(expected).items() if "holds_skipped" not in entry}
    unexpected = [
        path
        for path, entry in actual.items()
        if path not in wanted and (entry["kind"] != "folder" or rules.must_be_gone(path))
    ]
    by_path = [
        list(_differences(f"fs/{path}", wanted.get(path), actual.get(path), tolerance))
        for path in sorted([*wanted, *unexpected])
    ]
    return Comparison.over(by_path, len(by_path), "files_mismatch")


def _ancestry(path: str) -> list[str]:
    return list(accumulate(path.split("/"), "{}/{}".format))


def _covers(pattern: str, path: str) -> bool:
    """Whether the pattern fits the path or a folder above it. `*` crosses slashes."""
    pattern = pattern.removeprefix("./").rstrip("/")
    forms = {pattern, pattern.replace("**/", "")}
    return any(step == form or fnmatchcase(step, form) for step in _ancestry(path) for form in forms)


def _fits_a_name(pattern: str, path: str) -> bool:
    return any(fnmatchcase(name, pattern.rstrip("/")) for name in path.split("/"))


def _leaves(tree: Tree) -> Tree:
    parents = set(map(dirname, tree))
    return {path: entry for path, entry in tree.items() if path not in parents}


def _differences(
    path: str, expected: FileEntry | None, actual: FileEntry | None, tolerance: Tolerance
) -> Iterator[Difference]:
    if expected and actual and "matcher" in expected and "text" in actual:
        yield from _against_matcher(path, expected, actual["text"], tolerance)
    elif expected and actual and _are_same(expected, actual):
        return
    elif expected and actual and "text" in expected and "text" in actual:
        yield _first_unlike_line(path, expected["text"], actual["text"])
    else:
        yield {"path": path, "expected": _described(expected), "actual": _described(actual)}


def _are_same(expected: FileEntry, actual: FileEntry) -> bool:
    same = all(expected.get(key) == actual.get(key) for key in ("kind", "sha256", "target"))
    return same and actual["kind"] != "unread"


def _against_matcher(path: str, expected: FileEntry, text: str, tolerance: Tolerance) -> list[Difference]:
    actual = text if searches_text(expected["matcher"]) else parsed_or(text, text.removesuffix("\n"))
    return compare(expected["matcher"], actual, tolerance, root=f"{path}:$").differences


def _first_unlike_line(path: str, expected: str, actual: str) -> Difference:
    lines = zip_longest(expected.splitlines(keepends=True), actual.splitlines(keepends=True))
    number, pair = next((number, pair) for number, pair in enumerate(lines, 1) if pair[0] != pair[1])
    wanted, got = (NOTHING if line is None else clipped(spelled(line), 200) for line in pair)
    return {"path": f"{path}:{number}", "expected": wanted, "actual": got + _cause(expected, actual)}


def _cause(expected: str, actual: str) -> str:
    """A note on a difference that an editor or git may have made, and that is hard to see."""
    if expected.removeprefix("\ufeff") == actual.removeprefix("\ufeff"):
        return " (only a byte-order mark differs)"
    if expected.replace("\r\n", "\n").rstrip("\n") == actual.replace("\r\n", "\n").rstrip("\n"):
        return " (only the line ends differ)"
    if (value := parsed_or(expected, _NOT_JSON)) is not _NOT_JSON and value == parsed_or(actual, _NOT_JSON):
        return ' (only the JSON layout differs; to allow that, wrap the expected value in {"$literal": ...})'
    return ""


def _described(entry: FileEntry | None) -> str:
    if entry is None:
        return NOTHING
    if entry["kind"] == "file":
        shown = clipped(spelled(entry["text"]), 120) if "text" in entry else f"SHA-256 {entry['sha256'][:12]}"
        return f"a file of {counted(entry['size'], 'byte')}, {shown}"
    if entry["kind"] == "link":
        return f"a link to {clipped(entry['target'], 200)}"
    return entry.get("why", "a folder")
