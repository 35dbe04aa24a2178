"""The operations of an OpenAPI contract, and which of them a request is for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin

from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT4, DRAFT202012

from goldguard.core.errors import InputError
from goldguard.golden.contracts.files import TURN_OFF, documents, is_reference

METHODS = ("get", "post", "put", "patch", "delete", "head", "options")
_PARAMETER = re.compile(r"\{[^{}/]*\}")
_MOST_REFERENCES = 20


@dataclass(frozen=True)
class Part:
    """A value in a contract, with the address that a `$ref` to it would have."""

    contract: "Contract"
    address: str
    value: Any

    def __getitem__(self, key: str | int) -> "Part":
        """The part at this key, with references followed. Its value is None if there is none."""
        is_there = isinstance(self.value, list) if isinstance(key, int) else key in self.keys()
        escaped = str(key).replace("~", "~0").replace("/", "~1").replace("%", "%25")
        part = Part(self.contract, f"{self.address}/{escaped}", self.value[key] if is_there else None)
        return part if key == "schema" else part.followed()

    def keys(self) -> list[str]:
        return list(self.value) if isinstance(self.value, dict) else []

    def items(self) -> list["Part"]:
        return [self[at] for at in range(len(self.value))] if isinstance(self.value, list) else []

    def followed(self) -> "Part":
        part = self
        for _ in range(_MOST_REFERENCES):
            if not is_reference(part.value):
                return part
            address = urljoin(urldefrag(part.address).url, part.value["$ref"])
            try:
                value = self.contract.registry.resolver().lookup(address).contents
            except Unresolvable:
                break
            part = Part(self.contract, address if "#" in address else f"{address}#", value)
        raise self.contract.dangling(part.value["$ref"])


@dataclass(frozen=True)
class Operation:
    """One method on one path. `prefixes` are the paths of the contract's servers."""

    method: str
    path: str
    prefixes: tuple[str, ...]
    part: Part
    shared: Part  # What the path says for all its methods.

    def takes(self, method: str, path: str) -> bool:
        if method != self.method:
            return False
        templates = [prefix + self.path for prefix in (*self.prefixes, "")]
        patterns = ("[^/]+".join(map(re.escape, _PARAMETER.split(each.rstrip("/")))) for each in templates)
        segments = "/".join(unquote(segment).replace("/", "%2F") for segment in path.rstrip("/").split("/"))
        return any(re.fullmatch(pattern, segments) for pattern in patterns)


class Contract:
    """One OpenAPI file, of version 2, 3.0 or 3.1, with those that it refers to."""

    def __init__(self, root: Path, name: str):
        files = documents(root, name)
        self.name, self._file = name, files[root / name]
        self.is_json_schema = not str(self._file.data.get("openapi", "3.0")).startswith("3.0")
        dialect = DRAFT202012 if self.is_json_schema else DRAFT4
        resources = [(path.as_uri(), dialect.create_resource(file.data)) for path, file in files.items()]
        self.registry: Registry[Any] = Registry().with_resources(resources)
        self.top = Part(self, f"{self._file.path.as_uri()}#", self._file.data)
        # /tasks/done comes before /tasks/{id}.
        self.operations = sorted(
            self._operations(), key=lambda each: ["{" in word for word in each.path.split("/")]
        )

    def dangling(self, reference: str) -> InputError:
        return self.error(
            f"The reference '{reference}' leads to nothing in the project.", reference.rpartition("#")[2]
        )

    def error(self, problem: str, found_by: str) -> InputError:
        lines = self._file.path.read_bytes().splitlines()
        line = next((at for at, text in enumerate(lines, 1) if found_by and found_by.encode() in text), None)
        return InputError(problem, f"Correct the contract. {TURN_OFF}", self._file.path, line)

    def _operations(self) -> Iterator[Operation]:
        for path in self.top["paths"].keys():  # noqa: SIM118
            shared = self.top["paths"][path]
            for method in (key for key in shared.keys() if key.lower() in METHODS):  # noqa: SIM118
                servers = (
                    shared[method]["servers"].items()
                    or shared["servers"].items()
                    or self.top["servers"].items()
                )
                bases = [str(self.top["basePath"].value or ""), *map(_base_path, servers)]
                prefixes = tuple(dict.fromkeys(base.rstrip("/") for base in bases if base.rstrip("/")))
                yield Operation(method.upper(), path, prefixes, shared[method], shared)


def _base_path(server: Part) -> str:
    def default(variable: re.Match[str]) -> str:
        return str(server["variables"][variable[0][1:-1]]["default"].value or variable[0])

    return re.sub(r"^(?:[^/]*//)?[^/]*", "", _PARAMETER.sub(default, str(server["url"].value or "")))
