"""Editing `vectors.yaml` as text, so that every byte that the user wrote stays as it is."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from goldguard.core.errors import InputError
from goldguard.core.files import read_exact, write_atomic
from goldguard.core.values import canonical
from goldguard.core.yamlfile import MAX_YAML_BYTES, entry_of, parse_yaml
from goldguard.core.yamlscalar import fold, is_blank
from goldguard.golden.vectors.entries import Entry, entry_yaml, flow_yaml
from goldguard.golden.vectors.schema import VECTORS_SCHEMA


class _Splice(NamedTuple):
    start: int
    end: int
    new: str


class _Document:
    """The file's text, and the nodes of its key `vectors:` if it has one."""

    def __init__(self, saved: str, path: Path):
        self.text = saved.removeprefix("\ufeff")
        self.order_mark = saved.removesuffix(self.text)
        self.file = parse_yaml(self.text, path, VECTORS_SCHEMA)
        self.vectors: list[Entry] = self.file.data.get("vectors", [])
        self.pair = entry_of(self.file.root, "vectors")
        self.items: Any = self.pair[1] if self.pair else None

    def spliced(self, splices: Iterable[_Splice], vectors: list[Entry]) -> str:
        """The edited text, or nothing if that does not read as the same file with these vectors."""
        line_end = "\r\n" if "\r\n" in self.text else "\n"
        edited, done = "", 0
        for start, end, new in sorted(splices):
            edited += self.text[done:start] + new.replace("\n", line_end)
            done = end
        edited += self.text[done:]
        try:
            found = parse_yaml(edited, self.file.path, VECTORS_SCHEMA).data
        except InputError:
            return ""
        is_right = _meaning(found) == _meaning(self.file.data | {"vectors": vectors})
        return self.order_mark + edited if is_right else ""


def append_vectors(path: Path, entries: Sequence[Entry], new_file: str) -> None:
    """Add the entries to the file, or to the text `new_file` if there is none yet."""
    document = _Document(read_exact(path) if path.exists() else new_file, path)
    splices = [_new_entries(document, entries)] if entries else []
    if not (edited := document.spliced(splices, [*document.vectors, *entries])):
        remedy = f"Add these under vectors:\n{_block(entries, 2)}"
        raise InputError("has a layout that goldguard cannot add to.", remedy, path)
    write_atomic(path, edited)


def with_keys(saved: str, path: Path, changes: Mapping[int, Entry]) -> str:
    """The file's text with these keys set in the vectors at these indexes. `draft: False` deletes the key."""
    document = _Document(saved, path)
    nodes = document.items.value if document.items else []
    splices = [one for at in changes if nodes for one in _set_keys(document.text, nodes[at], changes[at])]
    vectors = [entry | changes.get(at, {}) for at, entry in enumerate(document.vectors)]
    edited = document.spliced(splices, vectors)
    if len(edited.encode()) > MAX_YAML_BYTES:
        raise InputError(f"would be over the limit of {MAX_YAML_BYTES // 2**20} MB.", "Approve fewer.", path)
    if not edited:
        lines = (f"\n  line {document.file.line('vectors', at)}: {flow_yaml(changes[at])}" for at in changes)
        raise InputError("has a layout that goldguard cannot edit.", f"Set these keys:{''.join(lines)}", path)
    return edited


def _meaning(data: Entry) -> str:
    unset = {"draft": False, "snapshot": False}
    return canonical(data | {"vectors": [unset | entry for entry in data.get("vectors", [])]})


def _block(entries: Sequence[Entry], indent: int) -> str:
    return textwrap.indent("".join(map(entry_yaml, entries)), " " * indent)


def _insertion(at: int, new: str) -> _Splice:
    return _Splice(at, at, new)


def _lines_after(text: str, index: int, lines: str) -> _Splice:
    at = _next_line(text, index)
    return _insertion(at, lines if text[:at].endswith("\n") or not at else "\n" + lines)


def _new_entries(document: _Document, entries: Sequence[Entry]) -> _Splice:
    text, root, items = document.text, document.file.root, document.items
    as_json = ", ".join(map(json.dumps, entries))
    if items is None and isinstance(root, MappingNode) and root.flow_style:
        return _insertion(root.start_mark.index + 1, f'"vectors": [{as_json}]' + (", " if root.value else ""))
    if items is None:
        return _lines_after(text, len(text), "vectors:\n" + _block(entries, 2))
    if is_blank(items):
        return _lines_after(text, document.pair[0].end_mark.index, _block(entries, 2))
    if not items.flow_style:
        return _lines_after(text, _last_index(items) - 1, _block(entries, items.start_mark.column))
    if items.value:
        return _insertion(items.value[-1].end_mark.index, f", {as_json}")
    return _insertion(items.start_mark.index + 1, as_json)


def _set_keys(text: str, node: MappingNode, keys: Entry) -> Iterator[_Splice]:
    present = {fold(str(key.value)): at for at, (key, _) in enumerate(node.value)}
    for name, value in keys.items():
        if name in present:
            old = node.value[present[name]][1]
            deletion = _deletion(text, node, present[name]) if value is False else None
            gap = " " if old.start_mark.index == old.end_mark.index else ""
            yield deletion or _Splice(old.start_mark.index, old.end_mark.index, gap + flow_yaml(value))
    if lines := [f"{name}: {flow_yaml(value)}" for name, value in keys.items() if name not in present]:
        yield _new_keys(text, node, lines)


def _deletion(text: str, node: MappingNode, at: int) -> _Splice | None:
    """The splice that deletes a key. None where a comment would go with it."""
    key, value = node.value[at]
    start, end = key.start_mark.index, value.end_mark.index
    line_start, line_end = text.rfind("\n", 0, start) + 1, _next_line(text, end)
    if not node.flow_style and not (text[line_start:start] + text[end:line_end]).strip():
        return _Splice(line_start, line_end, "")
    if at + 1 < len(node.value):
        end = node.value[at + 1][0].start_mark.index
    elif at and node.flow_style:
        start = node.value[at - 1][1].end_mark.index
    else:
        return None
    # An alias has the marks of its anchor, which lie far away.
    is_one_key = re.fullmatch(r"[\s,]*\W?\w+\W?\s*:\s*\w+[\s,]*", text[start:end])
    return _Splice(start, end, "") if is_one_key else None


def _new_keys(text: str, node: MappingNode, lines: list[str]) -> _Splice:
    if not node.value:
        return _insertion(node.end_mark.index - 1, ", ".join(lines))
    key, value = node.value[-1]
    indent = " " * key.start_mark.column
    is_alias = value.start_mark.index < key.start_mark.index
    if is_alias or (isinstance(value, ScalarNode) and value.style in ("|", ">")):
        # Where such a value ends is not known, or what follows it changes it.
        joint = ", " if node.flow_style else "\n" + indent
        return _insertion(key.start_mark.index, "".join(line + joint for line in lines))
    if node.flow_style:
        return _insertion(value.end_mark.index, "".join(", " + line for line in lines))
    return _lines_after(text, _last_index(node) - 1, "".join(f"{indent}{line}\n" for line in lines))


def _last_index(node: Node) -> int:
    """The end of the last value. A block's own end mark lies past the comments that follow it."""
    if isinstance(node, MappingNode | SequenceNode) and not node.flow_style:
        last = node.value[-1]
        return max(map(_last_index, last if isinstance(node, MappingNode) else [last]))
    return 0 if is_blank(node) else int(node.end_mark.index)


def _next_line(text: str, index: int) -> int:
    return text.find("\n", index) + 1 or len(text)
