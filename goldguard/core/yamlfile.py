"""Reading a YAML file into JSON values, with the line of each for messages.

The schema steers the reading: `007` is text where a name belongs and refused where it could be a number,
and our own keys are found in any letter case.
"""

import json
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import fastjsonschema
from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from goldguard.core.errors import InputError, errors_in, suggestion
from goldguard.core.files import read_text
from goldguard.core.values import MAX_DEPTH, canonical
from goldguard.core.yamlscalar import Schema, fold, is_blank, scalar_text, scalar_value, types_of

MAX_YAML_BYTES = 4 * 2**20
MAX_EXPANDED_BYTES = 16 * 2**20
_CORE_TAG = re.compile(r"tag:yaml\.org,2002:(?:str|int|float|bool|null|timestamp|value|merge|map|seq)")
_SYNTAX_REMEDY = "Check the indentation (spaces, not tabs), and put quotes around text that has : # { [ or *."


@dataclass(frozen=True)
class YamlFile:
    """A parsed file, which can point an error at one of its values."""

    path: Path
    data: dict[str, Any]
    root: Node | None = None

    def line(self, *steps: str | int) -> int:
        """The line of the value at these keys and indexes, or of its nearest parent."""
        node, line = self.root, 0
        for step in steps:
            if isinstance(node, SequenceNode) and str(step).isdigit() and int(step) < len(node.value):
                marked = node = node.value[int(step)]
            elif pair := entry_of(node, str(step)):
                marked, node = pair
            else:
                break
            line = marked.start_mark.line
        return line + 1

    def error(self, problem: str, remedy: str, *steps: str | int) -> InputError:
        return InputError(problem, remedy, self.path, self.line(*steps))


def entry_of(node: Node | None, key: str) -> Sequence[Node]:
    """The nodes of this key and of its value; empty unless `node` is a mapping that has it."""
    pairs = node.value if isinstance(node, MappingNode) else []
    return next((pair for pair in pairs if fold(str(pair[0].value)) == fold(key)), ())


def read_yaml(path: Path, schema: Schema) -> YamlFile:
    """Read and check the file. A missing or empty one reads as an empty mapping."""
    if not path.exists():
        _refuse_misnamed(path)
        return YamlFile(path, {})
    return parse_yaml(read_text(path, MAX_YAML_BYTES), path, schema)


def parse_yaml(text: str, path: Path, schema: Schema) -> YamlFile:
    with errors_in(path):
        root = _compose(text)
        if root is None or is_blank(root):
            return YamlFile(path, {})
        if "*" in text:
            _expanded_size(root, {})
        document = YamlFile(path, _value(root, schema, 0), root)
    try:
        _validator(canonical(schema))(document.data)
    except fastjsonschema.JsonSchemaValueException as error:
        raise _explained(error, document) from None
    return document


@cache
def _validator(schema: str) -> Any:
    return fastjsonschema.compile(json.loads(schema), use_default=False)


def _compose(text: str) -> Node | None:
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = MAX_DEPTH
    try:
        with warnings.catch_warnings(action="ignore"):
            root: Node | None = yaml.compose(text)
    except MaxDepthExceededError as error:
        raise too_deep(error.problem_mark.line + 1) from None
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        opened = f" (from line {error.context_mark.line + 1})" if error.context_mark else ""
        reason = ", ".join(filter(None, [error.context and error.context + opened, error.problem]))
        raise InputError(f"is not valid YAML: {reason}.", _syntax_remedy(text), line=mark.line + 1) from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        problem = f"holds the control character U+{error.character:04X}."
        raise InputError(problem, "Delete it, or write it as \\uXXXX in double quotes.", line=line) from None
    except (ValueError, AssertionError) as error:
        raise InputError(f"is not valid YAML: {error}.", _SYNTAX_REMEDY) from None
    return root


def _value(node: Node, schema: Schema, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise too_deep(node.start_mark.line + 1)
    if not _CORE_TAG.fullmatch(str(node.tag)):
        raise _error(node, f"The tag '{node.tag}' has no JSON value.", "Quote the text, or drop the tag.")
    if isinstance(node, MappingNode):
        return _mapping(node, schema, depth)
    if isinstance(node, SequenceNode):
        return [_value(item, schema.get("items", {}), depth + 1) for item in node.value]
    assert isinstance(node, ScalarNode)
    try:
        return scalar_value(node, schema)
    except ValueError as error:
        raise _error(node, str(error), "Put text in quotes, and write a number in plain digits.") from None


def _mapping(node: MappingNode, schema: Schema, depth: int) -> dict[str, Any]:
    known, others = schema.get("properties", {}), schema.get("additionalProperties", {})
    merged: dict[str, Any] = {}
    own, seen = {}, set()
    for key_node, item in node.value:
        if str(key_node.tag).endswith(":merge"):
            for source in item.value if isinstance(item, SequenceNode) else [item]:
                if not isinstance(source, MappingNode):
                    raise _error(source, "'<<' takes a mapping.", "Point it at an anchored mapping.")
                merged = _value(source, schema, depth + 1) | merged
            continue
        key = _key(key_node, schema)
        if key in seen:
            raise _error(key_node, f"The key '{key}' appears twice.", "Keep one of them.")
        seen.add(key)
        if key not in known or not is_blank(item):
            own[key] = _value(item, known.get(key, others), depth + 1)
        elif not types_of(known[key]):
            raise _error(key_node, f"'{key}' has no value.", 'Give one; null and "" are values too.')
    return merged | own


def _key(node: Node, schema: Schema) -> str:
    if not isinstance(node, ScalarNode):
        raise _error(node, "A key must be text.", "Put quotes around it.")
    key = scalar_text(node)
    if schema.get("additionalProperties") is not False:
        return key
    if fold(key) not in schema["properties"]:
        remedy = "Put a space after the colon." if ":" in key else suggestion(key, schema["properties"])
        raise _error(node, f"Unknown key '{key}'.", remedy)
    return fold(key)


def _error(node: Node, problem: str, remedy: str) -> InputError:
    return InputError(problem, remedy, line=node.start_mark.line + 1)


def _expanded_size(node: Node, sizes: dict[int, int]) -> int:
    """The size with aliases expanded; a huge one is refused. A loop fails later, on its depth."""
    if isinstance(node, ScalarNode):
        return 1 + len(node.value)
    if id(node) not in sizes:
        sizes[id(node)] = 1
        children = chain.from_iterable(node.value) if isinstance(node, MappingNode) else node.value
        sizes[id(node)] += sum(_expanded_size(child, sizes) for child in children)
    if sizes[id(node)] > MAX_EXPANDED_BYTES:
        raise _error(node, f"Aliases expand to over {MAX_EXPANDED_BYTES // 2**20} MB.", "Use fewer of them.")
    return sizes[id(node)]


def _syntax_remedy(text: str) -> str:
    """The remedy for bad syntax. Text that was pasted from a page or a chat has faults that do not show."""
    if re.search(r"^\s*```", text, re.MULTILINE):
        return "Delete the ``` lines of the Markdown fence."
    return "Replace its non-breaking spaces (U+00A0) with plain ones." if "\u00a0" in text else _SYNTAX_REMEDY


def too_deep(line: int, path: Path | None = None) -> InputError:
    return InputError(f"is nested over the limit of {MAX_DEPTH} levels.", "Flatten the value.", path, line)


def _refuse_misnamed(path: Path) -> None:
    """Refuse a file under nearly this name, which must not be passed over in silence."""
    meant = {path.stem + ".yml", path.stem + ".yaml"}
    for sibling in path.parent.glob("*"):
        if sibling.name.lower() in meant:
            raise InputError("would not be read under this name.", f"Rename it to {path.name}.", sibling)


_KINDS = {
    "object": "a mapping of keys to values",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
}


def _explained(error: Any, document: YamlFile) -> InputError:
    steps = error.path[1:]
    name = next((f"'{step}'" for step in reversed(steps) if not step.isdigit()), "The file")
    if steps and steps[-1].isdigit():
        name = f"Each item of {name}"
    remedy = error.definition.get("description", "")
    if error.rule == "type":
        problem = f"{name} must be {' or '.join(_KINDS[kind] for kind in types_of(error.definition))}."
    elif error.rule == "enum":
        problem = f"{name} must be one of {', '.join(error.rule_definition)}, not '{error.value}'."
    else:
        problem = f"{name}{error.message.removeprefix(error.name)}."
    return document.error(problem, remedy, *steps)
