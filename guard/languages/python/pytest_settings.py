"""pytest's configuration, and the files that Python or pytest loads before any test."""

import re
import shlex
from itertools import pairwise
from typing import Any

from goldguard.core.filetypes import is_among_tests
from goldguard.guard.languages.python.free_settings import Reliance, deciding_options
from goldguard.guard.source.disk import Disk, ancestors, beside, folder_of, joined, nested, remembered
from goldguard.guard.source.parts import PRESENT, Parts, PartsByFile, digest, short

OWN_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini")
CONFIG_FILES = (*OWN_FILES, "pyproject.toml", "tox.ini", "setup.cfg")

_COSMETIC_KEY = re.compile(
    r"markers|minversion|cache_dir|console_output_style|(?:junit|log_cli|log_file|verbosity).*"
)
_COSMETIC_OPTION = re.compile(
    r"-[qvl]+|-r[a-zA-Z]+|--(?:verbose|quiet|showlocals|no-header|strict-markers|strict-config)"
    r"|--(?:tb|color|durations|durations-min|junit-?xml|cov(?:-[\w-]+)?|no-cov)(?:=.*)?"
)
_TAKES_VALUE = re.compile(r"--(?:tb|color|durations|junit-?xml|cov|cov-report|cov-config|cov-fail-under)")
# What pytest imports as it starts. `python -m pytest` would take the project's file of that name instead.
_START_UP = frozenset(
    {"pytest", "_pytest", "pluggy", "py", "iniconfig", "pygments", "unittest", "xdist", "runpy", "argparse"}
    | {"sitecustomize", "usercustomize", "goldguard_pytest", "goldguard_tampering", "pdb", "bdb", "difflib"}
)


@remembered
def stated(disk: Disk, path: str) -> dict[str, Any] | None:
    """The file's section for pytest, or None if it has none."""
    is_own = path.rpartition("/")[2] in OWN_FILES
    if not disk.is_file(path) or not (is_own or "pytest" in disk.text(path) or path.endswith(".toml")):
        return None
    if path.endswith(".toml"):
        section = nested(disk.document(path), "tool", "pytest") or nested(disk.document(path), "pytest")
        if isinstance(section, dict):
            inner = section.get("ini_options")
            return {**section, **inner, "ini_options": ""} if isinstance(inner, dict) else section
        return {} if is_own or nested(disk.document(path), "tool", "pytest") == {} else None
    sections = ini_sections(disk, path)
    return sections.get("pytest", sections.get("tool:pytest", {} if is_own else None))


@remembered
def ini_sections(disk: Disk, path: str) -> dict[str, dict[str, str]]:
    import configparser

    parser = configparser.RawConfigParser(strict=False, default_section="\0")
    try:
        parser.read_string(re.sub(r"(?m)^(\[[^\]\n]*\]).*", r"\1", disk.text(path)))
    except configparser.Error:
        return {"pytest": {"content": digest(disk.text(path))}}
    return {name: dict(parser[name]) for name in parser.sections()}


def configures_pytest(disk: Disk, folder: str) -> bool:
    return any(stated(disk, joined(folder, name)) is not None for name in CONFIG_FILES)


def words(value: Any) -> list[str]:
    if isinstance(value, list):
        return [str(item) for item in value]
    try:
        return shlex.split(str(value).lower() if isinstance(value, bool) else str(value))
    except ValueError:
        return str(value).split()


@remembered
def settings_parts(disk: Disk, path: str, reliance: Reliance | None) -> Parts:
    """The settings that count. Without `reliance`, only cosmetic ones are left out, as before edition 4."""
    values = {key: words(value) for key, value in (stated(disk, path) or {}).items()}
    values["addopts"] = _without_cosmetics(values.get("addopts", []))
    if reliance:
        values = _deciding(disk, values, nested(stated(disk, path), "filterwarnings") or "", reliance)
    return {
        f"pytest setting {key}": short(shlex.join(kept))
        for key, kept in values.items()
        if not _COSMETIC_KEY.fullmatch(key) and (kept or key not in ("addopts", "ini_options"))
    }


def _deciding(
    disk: Disk, values: dict[str, list[str]], listing: Any, reliance: Reliance
) -> dict[str, list[str]]:
    lines = listing if isinstance(listing, list) else str(listing).split("\n")
    filters = [text for line in lines if (text := str(line).strip())]
    deciding = reliance.deciding_filters(disk, filters, values["addopts"])
    kept = {key: value for key, value in values.items() if not reliance.frees_key(key)}
    kept["addopts"] = deciding_options(values["addopts"], deciding)
    if filters := [text for text in filters if text in deciding]:
        return kept | {"filterwarnings": filters}
    return {key: value for key, value in kept.items() if key != "filterwarnings"}


def _without_cosmetics(options: list[str]) -> list[str]:
    return [
        option
        for before, option in pairwise(["", *options])
        if not _COSMETIC_OPTION.fullmatch(option)
        and (option[:1] == "-" or not _TAKES_VALUE.fullmatch(before))
    ]


@remembered
def configuration_files(disk: Disk, folders: tuple[str, ...]) -> list[str]:
    """The files with a section for pytest. In one folder, an earlier one takes precedence."""
    paths = (joined(folder, name) for folder in folders for name in CONFIG_FILES)
    return [path for path in paths if stated(disk, path) is not None]


def configuration(disk: Disk, folders: tuple[str, ...], reliance: Reliance | None) -> PartsByFile:
    """The settings in the folders. pytest reads only one file, so a new one may count even if it is empty."""
    frozen = {path: dict(settings_parts(disk, path, reliance)) for path in configuration_files(disk, folders)}
    deciding = [path for path, parts in frozen.items() if parts]
    for path, parts in frozen.items():
        counts = _may_hide(disk, path, deciding) if reliance else deciding or "/" in path or path in OWN_FILES
        if counts and path not in deciding:
            parts["pytest configuration"] = PRESENT
    return frozen


def coverage_plugins(disk: Disk, folder: str) -> PartsByFile:
    """The modules that coverage is told to load into the runner, by the file that says so."""
    frozen: PartsByFile = {}
    for name in disk.names(folder) & {".coveragerc", "setup.cfg", "tox.ini", "pyproject.toml"}:
        if "plugins" not in disk.text(path := joined(folder, name)):
            continue
        if name == "pyproject.toml":
            plugins = nested(disk.document(path), "tool", "coverage", "run", "plugins")
        else:
            sections = ini_sections(disk, path)
            plugins = nested(sections, "run", "plugins") or nested(sections, "coverage:run", "plugins")
        if plugins:
            frozen[path] = {"coverage plugins": short(" ".join(words(plugins)))}
    return frozen


def _may_hide(disk: Disk, path: str, deciding: list[str]) -> bool:
    """True if pytest may, for this file's sake, pass over other settings or over a conftest.py above it."""
    folder, _, name = path.rpartition("/")
    earlier = [joined(folder, other) for other in CONFIG_FILES[: CONFIG_FILES.index(name)]]
    cuts_off = any("conftest.py" in disk.names(above) for above in ancestors(path)[:-1])
    return cuts_off or is_among_tests(path) or any(other not in earlier for other in deciding)


def setting(disk: Disk, paths: list[str], key: str) -> list[tuple[str, str]]:
    """Each word of the setting in these files, with the file's folder."""
    return [
        (folder_of(path), word) for path in paths for word in words((stated(disk, path) or {}).get(key, []))
    ]


@remembered
def search_folders(disk: Disk, folders: tuple[str, ...]) -> tuple[str, ...]:
    """Where a test in the last of these folders may import from, nearest first."""
    stated_folders = [
        beside(*pair) for pair in setting(disk, configuration_files(disk, folders), "pythonpath")
    ]
    sources = [joined(folder, "src") for folder in folders if "src" in disk.names(folder)]
    return tuple(dict.fromkeys([*reversed(folders), *stated_folders, *sources]))


@remembered
def start_up(disk: Disk, folder: str) -> PartsByFile:
    """What stands in for the runner, or runs before it, when this folder is on Python's path."""
    frozen: PartsByFile = {}
    for name, is_folder in disk.entries(folder).items():
        path, stem = joined(folder, name), name.partition(".")[0]
        if stem in _START_UP and "__init__.py" not in disk.names(folder):
            if not is_folder and name.endswith((".py", ".pyc", ".so")):
                frozen[path] = {"start-up code": digest(disk.text(path))}
            elif any(inner.startswith(("__init__.", "__main__.")) for inner in disk.names(path)):
                code = disk.text(f"{path}/__init__.py") + disk.text(f"{path}/__main__.py")
                frozen[path] = {"start-up code": digest(code)}
    for path, plugins in entry_points(disk, folder).items():
        frozen[path] = {"pytest plugins": short(" ".join(plugins))}
    return frozen


@remembered
def entry_points(disk: Disk, folder: str) -> dict[str, list[str]]:
    """The modules that the project registers as pytest plugins, by the file that says so."""
    found = {}
    for name in disk.names(folder) & {"pyproject.toml", "setup.cfg", "setup.py"}:
        path = joined(folder, name)
        if name == "pyproject.toml":
            document = disk.document(path)
            table = nested(document, "project", "entry-points", "pytest11")
            table = table or nested(document, "tool", "poetry", "plugins", "pytest11")
            found[path] = sorted(map(str, table.values())) if isinstance(table, dict) else []
        else:
            found[path] = _listed_plugins(disk.text(path))
    declared = [*found.values(), *(entry_points(disk, folder_of(folder)).values() if folder else ())]
    for name in disk.names(folder):
        if name.lower().endswith((".egg-info", ".dist-info")):
            path = joined(folder, f"{name}/entry_points.txt")
            # An install writes this file from the declared plugins, and a fresh clone has none.
            plugins = _listed_plugins(disk.text(path))
            found[path] = [plugin for plugin in plugins if not any(plugin in known for known in declared)]
    return {path: plugins for path, plugins in found.items() if plugins}


def _listed_plugins(text: str) -> list[str]:
    listing = re.search(r"pytest11\W+((?:[\w.-]+\s*=\s*[\w.:]+[\s,'\"]*)+)", text)
    return sorted(re.findall(r"=\s*([\w.:]+)", listing[1])) if listing else []
