"""Entries of `vectors.yaml` that goldguard writes: their ids, their values and their spelling."""

import io
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from goldguard.core.errors import InputError
from goldguard.core.terminal import printable
from goldguard.core.values import Json, canonical, parts_of
from goldguard.core.yamlfile import parse_yaml

# One item of the list `vectors:`, as in the user's file.
Entry = dict[str, Any]


def claim_id(stem: str, taken: set[str]) -> str:
    """The stem, with a number if it is taken. The id is added to `taken`."""
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    taken.add(name)
    return name


def entry_yaml(entry: Entry) -> str:
    """One item of the list `vectors:`, with one key or one step a line."""
    lines = [f"{key}: {flow_yaml(value)}" for key, value in entry.items() if key != "steps"]
    if "steps" in entry:
        lines += ["steps:", *(f"  - {flow_yaml(step)}" for step in entry["steps"])]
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


def as_data(value: Json) -> Json:
    """An expected value in which no key is taken for a matcher, or for a misspelt one."""
    keys = (key for part in parts_of(value) if isinstance(part, dict) for key in part)
    return {"$literal": value} if any(key.startswith("$") for key in keys) else value


def can_be_stored(value: Json) -> bool:
    """Whether the value reads back from `vectors.yaml` as it is."""
    in_place = {"vectors": [{"output": value}]}
    try:
        return canonical(parse_yaml(flow_yaml(in_place), Path(), {}).data) == canonical(in_place)
    except (InputError, RecursionError):
        return False
