"""A folder of seeded files, which a run may change."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from goldguard.golden.comparison.values import Finding, Tolerance
from goldguard.golden.model.records import State, Tree, Vector
from goldguard.golden.sandbox.files.rules import FileRules, compare_files
from goldguard.golden.sandbox.files.seed import (
    PLACEHOLDER,
    copy_seed,
    read_expected_files,
    read_seed,
    without_placeholders,
)
from goldguard.golden.sandbox.files.tree import list_tree
from goldguard.golden.sandbox.protocol import Kind, Sandbox, unstated

SEED, EXPECTED = "fs", "fs_expected"
_FILES_CHANGED = (
    "The run changed files, and nothing says that it should. If it should, put them into the fixture's "
    "fs_expected/, or under the vector's `absent` or `ignore`."
)


@dataclass
class Files(Kind):
    """The files that a run finds and, if the fixture states them, those that it must leave."""

    name = "filesystem"
    aliases = ("fs", "file", "files")
    entries = (SEED, EXPECTED)
    skeleton: ClassVar = {f"{SEED}/{PLACEHOLDER}": "", f"{EXPECTED}/{PLACEHOLDER}": ""}

    seed: Tree = field(default_factory=dict)
    expected_files: Tree | None = None

    def prepare(self, entries: Mapping[str, Path], template: Path) -> None:
        if SEED in entries:
            self.seed = read_seed(entries[SEED])
            copy_seed(entries[SEED], self.seed, template / SEED)
        if EXPECTED in entries:
            self.expected_files = read_expected_files(entries[EXPECTED])

    def start(self, sandbox: Sandbox) -> None:
        (sandbox.folder / SEED).mkdir(exist_ok=True)
        sandbox.env["GOLDEN_DEMO_FS_ROOT"] = str(sandbox.folder / SEED)

    def capture(self, sandbox: Sandbox, vector: Vector) -> None:
        rules = FileRules(vector, self.seed, self.expected_files)
        tree = list_tree(sandbox.folder / SEED, rules.ignores, rules.matched)
        sandbox.state["files"] = without_placeholders(tree)

    def compare(self, vector: Vector, state: State, golden: State, tolerance: Tolerance) -> Iterator[Finding]:
        if "files" not in state:
            return
        rules = FileRules(vector, self.seed, self.expected_files)
        follows_golden = "files" in golden and not rules.are_stated
        expected = golden["files"] if follows_golden else rules.final_tree()
        comparison = compare_files(expected, state["files"], rules, tolerance)
        if not (rules.are_stated or follows_golden):
            yield from unstated(_FILES_CHANGED, comparison.differences)
        # That the seed is untouched proves nothing by itself: a program that does nothing would pass.
        elif comparison.drift or not rules.expect_no_change:
            yield Finding.of(comparison)

    def contradiction(self, vector: Vector) -> str:
        both = [path for path in vector.get("absent", []) if path in (self.expected_files or {})]
        return f"'{both[0]}' must be absent, but it is in the fixture's {EXPECTED}/." if both else ""
