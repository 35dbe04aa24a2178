"""The harness of JavaScript and TypeScript tests."""

import json
import re
from collections.abc import Iterable, Iterator

from goldguard.guard.harness.script_imports import (
    SUFFIXES,
    candidates,
    is_test_side,
    loaded_files,
    specifiers,
)
from goldguard.guard.source.disk import (
    Disk,
    Parts,
    Record,
    ancestors,
    beside,
    digest,
    folder_of,
    joined,
    merge,
    nested,
    remembered,
    short,
)
from goldguard.guard.source.tokens import CLOSING, Token, canonical, closers, tokenize, tokens

CONFIG = re.compile(
    r"(?:vite|vitest|jest|babel)\.(?:[\w-]+\.)*(?:config|workspace|projects)(?:\.[\w-]+)*\.(?:[cm]?[jt]s|json)"
    r"|\.babelrc(?:\.\w+)?"
)
_FREE_KEY = re.compile(
    r"coverage\w*|collectCoverage\w*|reporters|outputFile|verbose|server|build|preview|base"
)
_LOADED_KEY = re.compile(
    r"setupFiles\w*|global(?:Setup|Teardown)|(?:test)?(?:[eE]nvironment|[rR]unner)|transform|resolver|preset|projects|snapshotSerializers"
)
_MOCKED = re.compile(r"""\b(?:doM|m)ock\(\s*(?:import\(\s*)?["'`]([^"'`\n]+)""")
_A_TEST = re.compile(r"\.(?:test|spec)\.[cm]?[jt]sx?$")
_RUNNER = re.compile(r"vitest|jest|@vitest/expect|@jest/globals|expect|chai")


def script_harness(disk: Disk, tests: list[str], locked: set[str]) -> Record:
    record: Record = {}
    named = {name for test in tests for name in specifiers(disk, test)}
    folders = {
        place for folder in {folder_of(test) for test in tests} for place in ancestors(joined(folder, "_"))
    }
    for folder in folders:
        merge(record, _configuration(disk, folder))
        merge(record, _aliases(disk, folder, named))
        if "node_modules" in disk.names(folder) and is_test_side(joined(folder, "_")):
            for name in (
                named & disk.names(joined(folder, "node_modules"))
                if "package.json" not in disk.names(folder)
                else ()
            ):
                record[joined(folder, f"node_modules/{name}")] = {"module": "present"}
    helpers = {file for test in tests for file in _helpers_of(disk, test)}
    merge(record, whole(disk, helpers - locked))
    merge(record, whole(disk, _mocks(disk, [*tests, *record], named, folders)))
    for test in tests:
        for snapshot in (
            joined(folder_of(test), f"__snapshots__/{test.rpartition('/')[2]}.snap"),
            f"{test}.snapshot",
        ):
            if disk.is_file(snapshot):
                record[snapshot] = {"snapshot": digest(disk.text(snapshot))}
    return record


@remembered
def _helpers_of(disk: Disk, path: str) -> set[str]:
    return set(filter(is_test_side, loaded_files(disk, path)))


def whole(disk: Disk, paths: Iterable[str]) -> Record:
    """The code of these files, and of the test-side files that they import."""
    record: Record = {}
    pending = list(paths)
    while pending:
        if (path := pending.pop()) not in record:
            record[path] = {"code": _code_digest(disk, path)}
            pending += _helpers_of(disk, path)
    return record


@remembered
def _code_digest(disk: Disk, path: str) -> str:
    return digest(canonical(tokens(disk, path)))


@remembered
def _configuration(disk: Disk, folder: str) -> Record:
    record: Record = {}
    for name in filter(CONFIG.fullmatch, disk.names(folder)):
        merge(record, config_file(disk, joined(folder, name)))
    path = joined(folder, "package.json")
    package = disk.document(path)
    for key in package.keys() & {"jest", "babel", "imports"}:
        merge(record, _settings(disk, path, key, list(tokenize(json.dumps(package[key], sort_keys=True)))))
    for kind in ("dependencies", "devDependencies", "overrides", "resolutions"):
        for name, source in table.items() if isinstance(table := package.get(kind), dict) else ():
            if _RUNNER.fullmatch(name) and re.match(r"file:|link:|npm:|git|https?:|[./]", str(source)):
                merge(record, {path: {f"source of {name}": short(source)}})
    options = re.findall(
        r"(?mi)^\s*(script[-_]shell|node[-_]options)\s*=\s*(.*?)\s*$", disk.text(joined(folder, ".npmrc"))
    )
    merge(record, {joined(folder, ".npmrc"): {name: short(value) for name, value in options}})
    return record


@remembered
def config_file(disk: Disk, path: str) -> Record:
    record = _settings(disk, path, "configuration", tokens(disk, path))
    for other in loaded_files(disk, path):
        if not other.endswith("package.json"):
            merge(record, _settings(disk, other, "configuration", tokens(disk, other)))
    return record


def _settings(disk: Disk, path: str, label: str, code: list[Token]) -> Record:
    """The settings that can decide a result, and the files that they have the runner load."""
    kept: list[Token] = []
    loaded: set[str] = set()
    skip_to = loads_to = 0
    for place, key, end in _keys(code):
        if place >= skip_to and _FREE_KEY.fullmatch(key):
            skip_to = end + (code[min(end, len(code) - 1)].text == ",")
        if place >= skip_to:
            kept.append(code[place])
            loads_to = max(loads_to, end) if _LOADED_KEY.fullmatch(key) else loads_to
            if text := code[place].string:
                files = candidates(disk, beside(folder_of(path), text.replace("<rootDir>", ".").lstrip("/")))
                loaded.update(file for file in files if place < loads_to or _is_helper(file))
    record = whole(disk, loaded - {path})
    merge(record, {path: {label: digest(canonical(kept))}})
    return record


def _is_helper(path: str) -> bool:
    return is_test_side(path) and not _A_TEST.search(path)


def _keys(code: list[Token]) -> Iterator[tuple[int, str, int]]:
    """Each place; where an object's key stands, also the key and where its value ends."""
    ends = closers(code)
    for place, token in enumerate(code):
        is_key = 0 < place < len(code) - 1 and code[place - 1].text in "{," and code[place + 1].text == ":"
        end = place
        while is_key and end < len(code) and code[end].text != "," and code[end].text not in CLOSING:
            end = ends.get(end, end) + 1
        yield place, token.text.removeprefix('"') if is_key else "", end


def _aliases(disk: Disk, folder: str, named: set[str]) -> Record:
    """Those that the tests import through, and any that lead to the tests' side."""
    record: Record = {}
    for path in _compiler_settings(disk, folder):
        options = nested(disk.document(path), "compilerOptions")
        aliases, base = nested(options, "paths"), nested(options, "baseUrl") or "."
        parts: Parts = {}
        for alias, targets in aliases.items() if isinstance(aliases, dict) else ():
            places = [beside(beside(folder, str(base)), str(target)) for target in targets or ()]
            is_used = alias in named or (
                "*" in alias and any(name.startswith(alias.partition("*")[0]) for name in named)
            )
            if is_used or any(map(is_test_side, places)):
                parts[f"alias {alias}"] = short(" ".join(places))
        record[path] = parts
    return record


@remembered
def _compiler_settings(disk: Disk, folder: str) -> list[str]:
    return [joined(folder, name) for name in disk.names(folder) if re.fullmatch(r"[jt]sconfig.*\.json", name)]


def _mocks(disk: Disk, files: list[str], named: set[str], folders: set[str]) -> Iterator[str]:
    """A module's mock counts once something asks for it. Jest takes that of a package unasked."""
    if not (known := _mock_files(disk)):
        return
    asked = {_stem(name) for path in files for name in _MOCKED.findall(disk.text(path))}
    is_automatic = any("automock" in disk.text(path) for path in files)
    has_jest = any('"jest' in disk.text(joined(folder, "package.json")) for folder in folders)
    for path in known:
        home, _, inner = f"/{path}".partition("/__mocks__/")
        stem = _stem(inner)
        is_package = not candidates(disk, joined(home[1:], stem)) and (has_jest or stem in named)
        if is_automatic or is_package or stem in asked:
            yield path


def _stem(specifier: str) -> str:
    return re.sub(r"\.[cm]?[jt]sx?$", "", specifier.rpartition("/")[2])


@remembered
def _mock_files(disk: Disk) -> list[str]:
    folders = [joined(folder, "__mocks__") for folder, names in disk.walk().items() if "__mocks__" in names]
    return [
        path for folder in folders for path in disk.files_under(folder) if path.endswith((*SUFFIXES, ".json"))
    ]
