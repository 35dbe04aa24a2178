"""Which of the project's files a Python module loads."""

import re
import sys
from collections.abc import Collection, Iterator

from goldguard.core.filetypes import is_among_tests
from goldguard.guard.languages.python.pytest_settings import search_folders
from goldguard.guard.source.disk import Disk, folder_of, folders_down_to, joined, remembered

# Thousands of locked files are read on each check, and parsing them all would take seconds.
_IMPORT = re.compile(
    r"\n[ \t]*(?:from[ \t]+([.\w]+)[ \t]+import\b[ \t]*(\([^)]*\)|(?:\\\n|[^\n#;])*)|import[ \t]+([^\n#;]+))"
)
_BY_NAME = re.compile(r"""(?:import_module|__import__|importorskip)\(\s*["']([\w.]+)["']""")
_PLUGINS = re.compile(r"pytest_plugins\b[^=\n]*=\s*(\[[^\]]*\]|\([^)]*\)|.*)")
_HELPER_FOLDERS = frozenset("testing testutils test_utils test_helpers testsupport test_support".split())
_PACKAGE_FILES = ("__init__.py", "__init__.pyc")


def is_test_side(path: str) -> bool:
    """True for a test, and for a path where Python projects keep the helpers of tests."""
    return is_among_tests(path) or not _HELPER_FOLDERS.isdisjoint(path.split("/")[:-1])


@remembered
def loaded_files(disk: Disk, path: str) -> set[str]:
    """Every file that an import could mean: which one wins depends on how pytest is started."""
    text, folder = disk.text(path), folder_of(path)
    statements = _IMPORT.findall("\n" + text)
    found = {file for statement in statements for file in _imported(disk, folder, statement)}
    if "import_module" in text or "__import__" in text or "importorskip" in text:
        found.update(file for name in _BY_NAME.findall(text) for file in module_files(disk, folder, name))
    return found - {path}


def plugin_files(disk: Disk, path: str) -> set[str]:
    """The modules that the file names in `pytest_plugins`."""
    listings = _PLUGINS.findall(disk.text(path)) if "pytest_plugins" in disk.text(path) else []
    names = [name for listing in listings for name in re.findall(r"[\w.]+", listing)]
    return {file for name in names for file in module_files(disk, folder_of(path), name)}


def shadowing_paths(disk: Disk, files: Collection[str], programs: Collection[str]) -> Iterator[str]:
    """Where a new file would hide a module that the files import. Python looks beside the program first."""
    statements = (statement for path in files for statement in _IMPORT.findall("\n" + disk.text(path)))
    listings = (package or plain for package, _, plain in statements if not package.startswith("."))
    modules = {item.split()[0] for listing in listings for item in listing.split(",") if item.strip()}
    for module in modules - {"__future__", *sys.builtin_module_names}:
        for start in {"", *map(folder_of, programs)}:
            place = joined(start, module.partition(".")[0])
            if not (disk.is_folder(place) and module_files(disk, start, module)):
                yield from (f"{place}.py", f"{place}/__init__.py")


@remembered
def _imported(disk: Disk, folder: str, statement: tuple[str, str, str]) -> set[str]:
    package, members, plain = statement
    items = re.sub(r"#.*|[()\\]", " ", members or plain).split(",")
    listed = [item.split()[0] for item in items if item.strip()]
    prefix = package if package.endswith(".") or not package else f"{package}."
    modules = [package, *(prefix + name for name in listed)]
    return {file for module in modules if module for file in module_files(disk, folder, module)}


@remembered
def module_files(disk: Disk, folder: str, module: str) -> list[str]:
    """The module's file and the `__init__.py` of its packages, for an import written in the folder."""
    above = folders_down_to(folder)
    dots = len(module) - len(module.lstrip("."))
    if dots > len(above):
        return []
    bases = (above[-dots],) if dots else search_folders(disk, tuple(above))
    found = [joined(bases[0], "__init__.py")] if dots and "__init__.py" in disk.names(bases[0]) else []
    for place in bases:
        for name in filter(None, module.split(".")):
            entries = disk.entries(place)
            place = joined(place, name)
            found += [place + suffix for suffix in (".py", ".pyc") if name + suffix in entries]
            if not entries.get(name):
                break
            found += [f"{place}/{init}" for init in _PACKAGE_FILES if init in disk.names(place)]
    return found
