"""The import rules of docs/architecture.md. An import inside a function counts too."""

import ast
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest

from goldguard.core import filetypes
from tests.support.scratch import REPOSITORY

SOURCE = REPOSITORY / "goldguard"
FILES = [
    path.relative_to(SOURCE)
    for folder in (SOURCE, SOURCE / "golden", SOURCE / "guard")
    for path in folder.rglob("*.py")
]
LANGUAGES = {path.parent.name for path in SOURCE.glob("guard/languages/*/language.py")}


def imports_of(path):
    for node in ast.walk(ast.parse((SOURCE / path).read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


# Pairs of a module and a name that it imports, each as its parts below `goldguard`.
IMPORTS = {
    (path.with_suffix("").parts, tuple(name.split(".")[1:]))
    for path in FILES
    for name in imports_of(path)
    if name.startswith("goldguard.")
}


def package_of(parts):
    return ".".join(parts[:2] if parts[0] in ("golden", "guard") else parts[:1])


def importers_of(*prefix):
    """The modules outside a package that import from it."""
    size = len(prefix)
    return {".".join(module) for module, name in IMPORTS if name[:size] == prefix != module[:size]}


@pytest.mark.parametrize("layer", ["core", "golden", "guard"])
def test_the_oracle_and_the_lock_stand_on_the_core_alone(layer):
    used = {name[0] for module, name in IMPORTS if module[0] == layer}
    assert "core" in used
    assert used <= {layer, "core", "templates", "__version__"}


def test_no_packages_import_each_other_in_a_circle():
    graph = defaultdict(set)
    for module, name in IMPORTS:
        graph[package_of(module)] |= {package_of(name)} - {package_of(module)}
    order = list(TopologicalSorter(graph).static_order())  # Its CycleError names the circle.
    assert order.index("core") < order.index("guard.languages") < order.index("verdict")


def test_nothing_imports_the_hook():
    assert importers_of("guard", "hook") == set()


@pytest.mark.parametrize("language", sorted(LANGUAGES))
def test_only_the_registry_imports_a_language(language):
    assert importers_of("guard", "languages", language) == {"guard.languages.registry"}


def test_the_table_of_file_types_imports_nothing():
    assert list(imports_of(filetypes.__file__)) == []


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("goldguard.guard.hook.main", {"invoke", "sh", "ruamel", "pathlib"}),
        ("goldguard.cli", {"sh", "ruamel", "markdown_it", "jinja2", "nox"}),
        ("goldguard.commands.verify", {"openai", "trustme", "jinja2", "tree_sitter"}),
    ],
)
def test_an_entry_point_does_not_load_what_it_does_not_need(module, heavy):
    script = f"import sys; before = set(sys.modules); import {module}; print(*set(sys.modules) - before)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert heavy.isdisjoint(loaded.split())
