"""Which OpenAPI files a service has, and what they hold."""

import os
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from goldguard.core.errors import InputError
from goldguard.core.files import read_text
from goldguard.core.project import Feature
from goldguard.core.tree import files_in
from goldguard.core.values import parts_of
from goldguard.core.yamlfile import MAX_YAML_BYTES, YamlFile, parse_yaml
from goldguard.golden.model.targets import Target

_SUFFIXES = (".yaml", ".yml", ".json")
_VERSION = re.compile(
    rb"""(?:^[^\w#\n]*|")(?:openapi|swagger)["']?\s*:\s*["']?\d""", re.MULTILINE | re.IGNORECASE
)
TURN_OFF = "`openapi: false` on the target turns the check of replies off."


def with_contracts(feature: Feature, file: YamlFile, target: Target) -> Target:
    """The target with its contracts: the file that it names, or else those in the feature's contracts/."""
    if not (target.serves and target.openapi):
        return target
    if target.openapi is True:
        return replace(target, contracts=contracts_in(feature))
    places = (Path(os.path.normpath(folder / target.openapi)) for folder in (feature.root, feature.folder))
    paths = [path for path in places if path.is_file() and path.is_relative_to(feature.root)][:1]
    if not paths:
        remedy = "Give its path from the project's root or from the feature's folder."
        raise file.error(
            f"The project has no file '{target.openapi}'.", remedy, "targets", target.name, "openapi"
        )
    return replace(target, contracts=sorted(map(feature.project.relative, paths)))


def contracts_in(feature: Feature) -> list[str]:
    found = (path for path in files_in(feature.folder / "contracts") if path.suffix.lower() in _SUFFIXES)
    return sorted(feature.project.relative(path) for path in found if path.is_file() and _is_a_contract(path))


def _is_a_contract(path: Path) -> bool:
    # One in UTF-16 must be found too, so that it is refused and not passed over.
    return _VERSION.search(path.read_bytes().replace(b"\0", b"")) is not None


def contract_files(root: Path, target: Target) -> set[str]:
    """The target's contracts, and the files that they refer to."""
    paths = {path for name in target.contracts for path in documents(root, name)}
    return {os.path.relpath(path, root) for path in paths}


def documents(root: Path, name: str) -> dict[Path, YamlFile]:
    """A contract, followed by each file of the project that it refers to. Nothing is fetched."""
    found = {root / name: _read(root / name)}
    if not isinstance(found[root / name].data, dict) or not found[root / name].data.keys() & {
        "openapi",
        "swagger",
    }:
        raise InputError("is not an OpenAPI file.", f"It needs the key `openapi`. {TURN_OFF}", root / name)
    pending = list(found)
    while pending:
        path = pending.pop()
        references = {part["$ref"] for part in parts_of(found[path].data) if is_reference(part)}
        for address in filter(lambda address: address.path and not address.scheme, map(urlsplit, references)):
            other = Path(os.path.normpath(path.parent / unquote(address.path)))
            if other not in found and other.is_relative_to(root) and other.is_file():
                found[other] = _read(other)
                pending.append(other)
    return found


def is_reference(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("$ref"), str)


def _read(path: Path) -> YamlFile:
    return _parsed(read_text(path, MAX_YAML_BYTES), path)


@lru_cache(maxsize=64)
def _parsed(text: str, path: Path) -> YamlFile:
    try:
        return parse_yaml(text, path, {})
    except InputError as error:
        error.remedy += f" {TURN_OFF}"
        raise
