"""Adding entries to `vectors.yaml` as text, so that every byte that the user wrote stays as it is."""

import io
import json
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from goldguard.core.errors import InputError
from goldguard.core.files import read_exact, write_atomic
from goldguard.core.terminal import printable
from goldguard.core.values import canonical
from goldguard.core.yamlfile import parse_yaml
from goldguard.core.yamlscalar import fold, is_blank
from goldguard.golden.vectors.schema import VECTORS_SCHEMA

Entry = dict[str, Any]


def entry_yaml(entry: Entry) -> str:
    """One item of the list `vectors:`, with one key a line."""
    lines = [f"{key}: {flow_yaml(value)}" for key, value in entry.items()]
    return "- " + "\n  ".join(lines) + "\n"


def flow_yaml(value: Any) -> str:
    """The value on one line, with quotes wherever its text could be read as something else."""
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style = True
    yaml.width = 2**30
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.representer.ignore_aliases = lambda _: True
    yaml.representer.add_representer(str, _represent_text)
    written = io.StringIO()
    yaml.dump({"v": value}, written)
    return written.getvalue().strip().removeprefix("{v: ").removesuffix("}")


def _represent_text(representer: Any, text: str) -> Any:
    needs_escapes = "\n" in text or printable(text) != text
    return representer.represent_scalar("tag:yaml.org,2002:str", text, '"' if needs_escapes else None)


def append_vectors(path: Path, entries: Sequence[Entry], new_file: str = "") -> None:
    """`new_file` is the text to start from if there is no file yet."""
    saved = read_exact(path) if path.exists() else new_file
    mark = "\ufeff" if saved.startswith("\ufeff") else ""
    line_end = "\r\n" if "\r\n" in saved else "\n"
    text = saved.removeprefix(mark)
    before = parse_yaml(text, path, VECTORS_SCHEMA)
    at, addition = _addition(text, before.root, entries) if entries else (0, "")
    edited = text[:at] + addition.replace("\n", line_end) + text[at:]
    wanted = before.data | {"vectors": [*before.data.get("vectors", []), *entries]}
    if not _reads_as(edited, path, wanted):
        listing = textwrap.indent("".join(map(entry_yaml, entries)), "  ")
        raise InputError(
            "has a layout that goldguard cannot add to.", f"Add these under vectors:\n{listing}", path
        )
    write_atomic(path, mark + edited)


def _reads_as(text: str, path: Path, wanted: dict[str, Any]) -> bool:
    try:
        return canonical({"vectors": []} | parse_yaml(text, path, VECTORS_SCHEMA).data) == canonical(wanted)
    except InputError:
        return False


def _addition(text: str, root: Node | None, entries: Sequence[Entry]) -> tuple[int, str]:
    """Where to insert, and what."""
    pairs = root.value if isinstance(root, MappingNode) else []
    key, items = next((pair for pair in pairs if fold(pair[0].value) == "vectors"), (None, None))
    as_json = ", ".join(map(json.dumps, entries))
    if isinstance(items, SequenceNode) and items.flow_style:
        last = items.value[-1].end_mark.index if items.value else items.start_mark.index + 1
        return last, (", " if items.value else "") + as_json
    if key is None and isinstance(root, MappingNode) and root.flow_style:
        return root.start_mark.index + 1, f'"vectors": [{as_json}]' + (", " if pairs else "")
    block = "".join(map(entry_yaml, entries))
    if key is None or items is None:
        at, addition = len(text), "vectors:\n" + textwrap.indent(block, "  ")
    elif is_blank(items):
        at, addition = next_line(text, key.end_mark.index), textwrap.indent(block, "  ")
    else:
        at, addition = (
            next_line(text, last_index(items) - 1),
            textwrap.indent(block, " " * items.start_mark.column),
        )
    return at, addition if text[:at].endswith("\n") or not at else "\n" + addition


def last_index(node: Node) -> int:
    """The end of the last value. A block's own end mark lies past the comments that follow it."""
    if isinstance(node, MappingNode | SequenceNode) and not node.flow_style:
        last = node.value[-1]
        return max(map(last_index, last if isinstance(node, MappingNode) else [last]))
    return 0 if is_blank(node) else int(node.end_mark.index)


def next_line(text: str, index: int) -> int:
    return text.find("\n", index) + 1 or len(text)
