"""The import rules of docs/architecture.md."""

import ast
import subprocess
import sys

import pytest

from tests.support.scratch import REPOSITORY

MAY_IMPORT = {
    "goldguard/core": {"core", "__version__"},
    "golden": {"core", "golden", "templates", "__version__"},
    "guard": {"core", "guard", "templates", "__version__"},
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_each_half_imports_only_the_core(folder):
    used = {
        (name.split(".")[1], str(path.relative_to(REPOSITORY)))
        for path in (REPOSITORY / folder).rglob("*.py")
        for name in imports_of(path)
        if name.startswith("goldguard.")
    }
    assert used
    assert [(part, path) for part, path in used if part not in MAY_IMPORT[folder]] == []


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("goldguard.guard.hook.main", {"invoke", "sh", "ruamel", "pathlib"}),
        ("goldguard.cli", {"sh", "ruamel", "markdown_it", "jinja2", "nox"}),
        ("goldguard.commands.verify", {"openai", "trustme", "jinja2"}),
    ],
)
def test_an_entry_point_does_not_load_what_it_does_not_need(module, heavy):
    script = f"import sys; before = set(sys.modules); import {module}; print(*set(sys.modules) - before)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert heavy.isdisjoint(loaded.split())
