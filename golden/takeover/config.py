"""Golden Demo's `config.json` as our settings."""

import json
import re
from pathlib import Path
from typing import Any

from goldguard.core.environment import split_command
from goldguard.core.errors import InputError
from goldguard.core.files import read_text
from goldguard.core.settings import SETTINGS_SCHEMA
from goldguard.core.yamlfile import parse_yaml
from goldguard.golden.vectors.entries import flow_yaml

_KEYS = ("real_cmd", "input_method", "input_size_threshold_bytes", "snapshot_mode")
_PLACEHOLDER = re.compile(r"""(?<!\S)(['"]?)\{input\}\1(?![^\s|;&)])""")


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
            if key not in _KEYS:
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
        script, placed = _PLACEHOLDER.subn('"$@"', line)
        if not line.strip() or "{input}" in script:
            raise InputError("a shell would read the input as part of the command.") from None
        return ["sh", "-c", script if placed else f'{script} "$@"', "sh"]
    return line
