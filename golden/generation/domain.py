"""The inputs that a target takes: as declared, or as its examples suggest."""

import builtins
import difflib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from typing import Any

import fastjsonschema

from goldguard.core.errors import InputError
from goldguard.core.project import Feature
from goldguard.core.values import Json, parts_of, without_entries
from goldguard.core.yamlscalar import Schema
from goldguard.golden.generation.checker import InputChecker
from goldguard.golden.generation.inferred import Inference, has_fixed_length
from goldguard.golden.generation.schemas import FORMATS, shape_of_schema
from goldguard.golden.generation.shape import Shape, either
from goldguard.golden.generation.type_names import schema_of_type
from goldguard.golden.model.goldens import has_python_golden
from goldguard.golden.model.records import has_failed
from goldguard.golden.model.targets import Target
from goldguard.golden.vectors.file import VectorFile

_VAGUE: tuple[Schema, ...] = ({"type": "array"}, {"type": "object"}, {})
_REMEDIES = {
    "input_type": "Write a type such as list[int], dict[str, float] or tuple[str, int | None].",
    "input_schema": "Give a JSON Schema, such as {type: integer, minimum: 1}, and no input_type beside it.",
}


@dataclass(frozen=True)
class Domain:
    """A shape and the `examples` that lie in it. `admits` checks what a schema says beyond the shape.

    It `is_only_generated` if nothing but the golden's `generate` says where it ends.
    """

    shape: Shape
    examples: list[Json]
    admits: Callable[[Json], bool] | None = None
    is_only_generated: bool = False

    def holds(self, value: Json) -> bool:
        return self.shape.holds(value) and (self.admits is None or self.admits(value))


def check_declaration(target: Target) -> None:
    """Raise ValueError if `input_type` or `input_schema` cannot be used."""
    if target.input_type and target.input_schema is not None:
        raise ValueError("the target also has an input_type")
    _declared(target)


def domain_of(
    checker: InputChecker, annotations: Sequence[str], more_examples: Sequence[Json] = ()
) -> Domain | None:
    """The target's domain, or None if nothing says what it is. `annotations` are the spec's `type:` notes."""
    accepted = [
        trial for trial in checker.examples if not has_failed(trial.outcome) and "invalid" not in trial.answer
    ]
    examples = [*(trial.value for trial in accepted), *more_examples]
    shape, admits = _declared(checker.target)
    shape = shape or _annotated(annotations, examples)
    is_vague = checker.target.input_type and schema_of_type(checker.target.input_type) in _VAGUE
    is_only_generated = shape is None and checker.probe.defines == ["generate"]
    # Refused examples may be of any kind at all, so they count only where there are no others.
    known = examples or [trial.value for trial in checker.examples]
    if known and (shape is None or (is_vague and all(map(shape.holds, known)))):
        is_fixed = partial(has_fixed_length, checker, accepted)
        inference = Inference(checker.hints, checker.target.spread, is_fixed)
        shape = inference.shape(known)
    if shape is None:
        return None
    domain = Domain(shape, [], admits, is_only_generated)
    for example in filter(domain.holds, known):
        shape.learn(example)
        domain.examples.append(example)
    return domain


def _declared(target: Target) -> tuple[Shape | None, Callable[[Json], bool] | None]:
    if target.input_type:
        return shape_of_schema(schema_of_type(target.input_type)), None
    if target.input_schema is None:
        return None, None
    try:
        admits = _validator(target.input_schema)
        return shape_of_schema(target.input_schema), admits
    except (fastjsonschema.JsonSchemaDefinitionException, re.error) as error:
        raise ValueError(str(error).rstrip(".")) from None
    except (TypeError, LookupError, AttributeError, ArithmeticError, RecursionError, SyntaxError):
        raise ValueError("it is not a valid JSON Schema") from None


def _annotated(annotations: Sequence[str], examples: Sequence[Json]) -> Shape | None:
    """The shape that the spec's notes give. They may be about other things, so one must fit an example."""
    shapes = []
    for text in dict.fromkeys(annotations):
        try:
            schema = schema_of_type(text)
        except ValueError:
            continue
        shape = shape_of_schema(schema)
        if not examples or (schema not in _VAGUE and any(map(shape.holds, examples))):
            shapes.append(shape)
    return either(shapes if examples else shapes[:1]) if shapes else None


def _validator(schema: Schema) -> Callable[[Json], bool]:
    parts = [part for part in parts_of(schema) if isinstance(part, dict)]
    if any(isinstance(part.get("$ref"), str) and not part["$ref"].startswith("#") for part in parts):
        raise ValueError("a $ref must point into the schema itself, as in #/$defs/item")
    unknown = {part["format"] for part in parts if isinstance(part.get("format"), str)} - FORMATS.keys()
    formats: dict[str, Any] = dict.fromkeys(unknown, "") | {
        "uuid": r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\Z",
        "date": partial(_parses, date.fromisoformat, r"\d{4}-\d\d-\d\d"),
        "date-time": partial(
            _parses, datetime.fromisoformat, r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)"
        ),
    }
    # The validator would fetch an id's address to resolve a reference.
    local = without_entries(schema, lambda key, item: key in ("$id", "id") and isinstance(item, str))
    validate = fastjsonschema.compile(local, formats=formats, use_default=False)

    def admits(value: Json) -> bool:
        try:
            validate(value)
        except fastjsonschema.JsonSchemaValueException:
            return False
        return True

    return admits


def _parses(parse: Callable[[str], object], pattern: str, text: str) -> bool:
    try:
        return bool(re.fullmatch(pattern, text) and parse(text))
    except ValueError:
        return False


def refuse_bad_declarations(feature: Feature, authored: VectorFile) -> None:
    """Check what each target declares about its inputs and errors, before anything is generated."""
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
