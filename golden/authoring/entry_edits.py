"""Changing entries of `vectors.yaml` as text, so that every other byte stays as it is."""

import copy
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml.nodes import MappingNode, ScalarNode

from goldguard.core.errors import InputError
from goldguard.core.values import Json, canonical
from goldguard.core.yamlfile import MAX_YAML_BYTES, parse_yaml
from goldguard.core.yamlscalar import fold
from goldguard.golden.vectors.edits import Entry, flow_yaml, last_index, next_line
from goldguard.golden.vectors.schema import VECTORS_SCHEMA

_Splice = tuple[int, int, str]
_SWITCHES = ("draft", "snapshot")


def as_data(value: Json) -> Json:
    """An expected value in which no key is taken for a matcher, or for a misspelt one."""
    return {"$literal": value} if '"$' in canonical(value) and _has_dollar_key(value) else value


def _has_dollar_key(value: Json) -> bool:
    if isinstance(value, dict):
        return any(key.startswith("$") or _has_dollar_key(item) for key, item in value.items())
    return isinstance(value, list) and any(map(_has_dollar_key, value))


def can_be_stored(value: Json) -> bool:
    """Whether the value reads back from `vectors.yaml` as it is."""
    in_place = {"vectors": [{"output": value}]}
    try:
        return canonical(parse_yaml(flow_yaml(in_place), Path(), {}).data) == canonical(in_place)
    except (InputError, RecursionError):
        return False


def with_keys(saved: str, path: Path, changes: Mapping[int, Entry]) -> str:
    """The file's text with these keys set in the vectors at these indexes. `draft: False` deletes the key."""
    mark = "\ufeff" if saved.startswith("\ufeff") else ""
    line_end = "\r\n" if "\r\n" in saved else "\n"
    text = saved.removeprefix(mark)
    before = parse_yaml(text, path, VECTORS_SCHEMA)
    wanted = before.data | {"vectors": [copy.copy(entry) for entry in before.data["vectors"]]}
    pairs = before.root.value if before.root else []
    nodes: list[MappingNode] = next((items.value for key, items in pairs if fold(key.value) == "vectors"), [])
    splices: list[_Splice] = []
    for index, keys in changes.items():
        wanted["vectors"][index] |= keys
        splices += _splices(text, nodes[index], keys) if nodes else []
    pieces, done = [], 0
    for start, end, new in sorted(splices):
        pieces += [text[done:start], new.replace("\n", line_end)]
        done = end
    edited = "".join([*pieces, text[done:]])
    if len(edited.encode()) > MAX_YAML_BYTES:
        raise InputError(f"would be over the limit of {MAX_YAML_BYTES // 2**20} MB.", "Approve fewer.", path)
    if not _reads_as(edited, path, wanted):
        listing = "".join(
            f"\n  line {before.line('vectors', index)}: {flow_yaml(keys)}" for index, keys in changes.items()
        )
        raise InputError("has a layout that goldguard cannot edit.", f"Set these keys:{listing}", path)
    return mark + edited


def _reads_as(text: str, path: Path, wanted: dict[str, Any]) -> bool:
    def meaning(data: dict[str, Any]) -> str:
        unset = dict.fromkeys(_SWITCHES, False)
        return canonical(data | {"vectors": [unset | entry for entry in data.get("vectors", [])]})

    try:
        return meaning(parse_yaml(text, path, VECTORS_SCHEMA).data) == meaning(wanted)
    except InputError:
        return False


def _splices(text: str, node: MappingNode, keys: Entry) -> Iterator[_Splice]:
    present = {fold(str(key.value)): at for at, (key, _) in enumerate(node.value)}
    for name, value in keys.items():
        if name in present:
            old = node.value[present[name]][1]
            deletion = _deletion(text, node, present[name]) if value is False else None
            gap = " " if old.start_mark.index == old.end_mark.index else ""
            yield deletion or (old.start_mark.index, old.end_mark.index, gap + flow_yaml(value))
    if lines := [f"{name}: {flow_yaml(value)}" for name, value in keys.items() if name not in present]:
        yield _addition(text, node, lines)


def _deletion(text: str, node: MappingNode, at: int) -> _Splice | None:
    """None where a comment would go with the key."""
    key, value = node.value[at]
    start, end = key.start_mark.index, value.end_mark.index
    line_start, line_end = text.rfind("\n", 0, start) + 1, next_line(text, end)
    if not node.flow_style and not (text[line_start:start] + text[end:line_end]).strip():
        return line_start, line_end, ""
    if at + 1 < len(node.value):
        end = node.value[at + 1][0].start_mark.index
    elif at and node.flow_style:
        start = node.value[at - 1][1].end_mark.index
    else:
        return None
    # An alias has the marks of its anchor, which lie far away.
    return (start, end, "") if re.fullmatch(r"[\s,]*\W?\w+\W?\s*:\s*\w+[\s,]*", text[start:end]) else None


def _addition(text: str, node: MappingNode, lines: list[str]) -> _Splice:
    if not node.value:
        return node.end_mark.index - 1, node.end_mark.index - 1, ", ".join(lines)
    key, value = node.value[-1]
    indent = " " * key.start_mark.column
    is_alias = value.start_mark.index < key.start_mark.index
    if is_alias or (isinstance(value, ScalarNode) and value.style in ("|", ">")):
        # Where such a value ends is not known, or what follows it changes it.
        joint = ", " if node.flow_style else "\n" + indent
        return key.start_mark.index, key.start_mark.index, "".join(line + joint for line in lines)
    if node.flow_style:
        return value.end_mark.index, value.end_mark.index, "".join(", " + line for line in lines)
    at = next_line(text, last_index(node) - 1)
    return at, at, "\n" * (not text[:at].endswith("\n")) + "".join(f"{indent}{line}\n" for line in lines)
