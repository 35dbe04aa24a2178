"""Checking what a target declares about its inputs and errors, before anything is generated."""

import builtins
import difflib
import re

from goldguard.core.errors import InputError
from goldguard.core.project import Feature
from goldguard.golden.generation.domain import check_declaration
from goldguard.golden.model.goldens import has_python_golden
from goldguard.golden.model.targets import Target
from goldguard.golden.vectors.file import VectorFile

_REMEDIES = {
    "input_type": "Write a type such as list[int], dict[str, float] or tuple[str, int | None].",
    "input_schema": "Give a JSON Schema, such as {type: integer, minimum: 1}, and no input_type beside it.",
}


def refuse_bad_declarations(feature: Feature, authored: VectorFile) -> None:
    for name, target in authored.targets.items():
        try:
            check_declaration(target)
        except ValueError as error:
            key = "input_type" if target.input_schema is None else "input_schema"
            problem = f"{key} cannot be used: {error}."
            raise _error_at(feature, authored, name, key, problem, _REMEDIES[key]) from None
        if target.errors and has_python_golden(feature, name) and (typo := _misspelt_error(feature, target)):
            problem = f"The golden raises no '{typo[0]}', so the inputs that it refuses would go unchecked."
            raise _error_at(feature, authored, name, "errors", problem, f"Did you mean '{typo[1]}'?")


def _misspelt_error(feature: Feature, target: Target) -> tuple[str, str] | None:
    """A name that is unknown, and nearly one that is known. A library's own exception is neither."""
    sources = (path.read_text("utf-8", "replace") for path in feature.goldens.rglob("*.py") if path.is_file())
    words = {word for source in sources for word in re.findall(r"\b[A-Z]\w+", source)}
    known = words | {name for name, value in vars(builtins).items() if isinstance(value, type)}
    by_folded = {name.casefold(): name for name in known}
    for name in (error.rpartition(".")[2] for error in target.errors):
        if name not in known and (meant := difflib.get_close_matches(name.casefold(), by_folded, 1, 0.88)):
            return name, by_folded[meant[0]]
    return None


def _error_at(
    feature: Feature, authored: VectorFile, target: str, key: str, problem: str, remedy: str
) -> InputError:
    """An error in the file that states this key of the target."""
    if key in authored.file.data.get("targets", {}).get(target, {}):
        return authored.file.error(problem, remedy, "targets", target, key)
    if key in authored.file.data.get("settings", {}):
        return authored.file.error(problem, remedy, "settings", key)
    return feature.project.settings.file.error(problem, remedy, key)
