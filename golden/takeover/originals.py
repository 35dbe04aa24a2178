"""Reading Golden Demo's settings, vectors, goldens and fixtures."""

import ast
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from goldguard.core.environment import split_command
from goldguard.core.errors import InputError
from goldguard.core.files import read_text
from goldguard.core.settings import SETTINGS_SCHEMA
from goldguard.core.values import Json
from goldguard.core.yamlfile import parse_yaml
from goldguard.golden.sandbox.database.kind import EXPECTED_ROWS
from goldguard.golden.sandbox.http.kind import EXPECTED_CALLS
from goldguard.golden.sandbox.registry import kinds_named
from goldguard.golden.vectors.entries import flow_yaml

_HEADING = re.compile(r"#+\s*vector\s+([\w.-]+)\s*", re.IGNORECASE)
_FIELD = re.compile(r"\s*[-*+]\s*([A-Za-z ]+?)\s*:(.*)")
# Values in the skeletons that it writes for a new fixture.
_PLACEHOLDERS = {
    EXPECTED_ROWS: {"example": [{"id": 1, "value": "expected_value"}]},
    EXPECTED_CALLS: [{"method": "GET", "host": "api.example.com", "path": "/users", "body": ""}],
}
_SETTINGS = ("real_cmd", "input_method", "input_size_threshold_bytes", "snapshot_mode")
_INPUT_WORD = re.compile(r"""(?<!\S)(['"]?)\{input\}\1(?![^\s|;&)])""")


@dataclass(frozen=True)
class OldVector:
    """A vector of Golden Demo. Its `fields` are by their labels in lower case, such as "expected output"."""

    number: str
    fields: dict[str, str]

    @property
    def name(self) -> str:
        return f"vector_{self.number}"

    def get(self, label: str) -> str:
        text = self.fields.get(label, "")
        return "" if text.lower() == "not specified" else text

    @property
    def side_effects(self) -> list[str]:
        return kinds_named(filter(str.strip, self.get("side effects").split(",")))


@dataclass(frozen=True)
class OldGolden:
    """A golden of Golden Demo. A "constant" or "snapshot" always returns `value`. `code` has no comments."""

    kind: Literal["none", "broken", "constant", "snapshot", "function"]
    source: str = ""
    code: str = ""
    value: Json = None

    @property
    def is_model_written(self) -> bool:
        return "/speckit.auto-golden" in self.source


def read_vectors(path: Path) -> list[OldVector]:
    vectors: dict[str, OldVector] = {}
    fields: dict[str, str] = {}
    for number, line in enumerate(read_text(path).split("\n") if path.exists() else [], 1):
        if heading := _HEADING.fullmatch(line.strip()):
            if heading[1] in vectors:
                raise InputError(f"has Vector {heading[1]} twice.", "Give one another number.", path, number)
            fields = {}
            vectors[heading[1]] = OldVector(heading[1], fields)
        elif field := _FIELD.fullmatch(line):
            fields[field[1].lower()] = field[2].strip()
    return list(vectors.values())


def literal(text: str) -> list[Json]:
    """The value of a JSON or Python literal, in a list that is empty if the text is none."""
    for parse in (
        json.loads,
        ast.literal_eval,
        lambda word: json.loads(word.lower() if word.isalpha() else ""),
    ):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return [json.loads(json.dumps(parse(text.strip("`"))))]
    return []


def read_golden(path: Path) -> OldGolden:
    if not path.exists():
        return OldGolden("none")
    try:
        tree = ast.parse(source := read_text(path))
    except (InputError, SyntaxError, ValueError, RecursionError, MemoryError):
        return OldGolden("broken")
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    for body in [tree.body, *(function.body for function in functions)]:
        body[:] = [statement for statement in body if not _does_nothing(statement)]
    execute = next((node for node in reversed(functions) if node.name == "execute"), None)
    if not tree.body or (execute and not execute.body):
        return OldGolden("none")
    match execute.body if execute else None:
        case [ast.Return(value=returned)] if returned and (value := literal(ast.unparse(returned))):
            is_snapshot = "# snapshot captured" in source.lower()
            return OldGolden("snapshot" if is_snapshot else "constant", source, value=value[0])
    return OldGolden("function", source, ast.dump(tree)) if "execute" in source else OldGolden("broken")


def _does_nothing(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or isinstance(statement, ast.Pass)


def is_placeholder(fixture: Path) -> bool:
    for name, placeholder in _PLACEHOLDERS.items():
        with suppress(InputError):
            if literal(read_text(fixture / name).strip()) == [placeholder]:
                return True
    return False


def read_config(path: Path, left: list[str]) -> dict[str, Any]:
    """The settings. What cannot be carried over is added to `left`."""
    try:
        stated = json.loads(read_text(path).strip() or "{}") if path.exists() else {}
    except (ValueError, RecursionError) as error:
        problem = f"is not JSON: {getattr(error, 'msg', 'it is nested too deeply')}."
        raise InputError(problem, "Mend it, and run init again.", path, getattr(error, "lineno", 1)) from None
    if not isinstance(stated, dict):
        raise InputError("is not a JSON object.", "Mend it, and run init again.", path, 1)
    settings: dict[str, Any] = {}
    for key, value in stated.items():
        try:
            if key not in _SETTINGS:
                raise InputError("Golden Demo has no such setting.")
            wanted = _command(value) if key == "real_cmd" and isinstance(value, str) else value
            settings |= parse_yaml(flow_yaml({key: wanted}), path, SETTINGS_SCHEMA).data
        except InputError as error:
            left.append(f"The setting {key} of {path.name}: {error.problem}")
    return settings


def _command(line: str) -> str | list[str]:
    """The line as our command. Where it needs Golden Demo's shell, the input is that shell's argument."""
    try:
        split_command(line)
    except ValueError:
        script, placed = _INPUT_WORD.subn('"$@"', line)
        if not line.strip() or "{input}" in script:
            raise InputError("a shell would read the input as part of the command.") from None
        return ["sh", "-c", script if placed else f'{script} "$@"', "sh"]
    return line
