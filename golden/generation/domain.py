"""The inputs that a target takes: as declared, or as its examples suggest."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from typing import Any

import fastjsonschema

from goldguard.core.values import Json
from goldguard.core.yamlscalar import Schema
from goldguard.golden.comparison.expectations import has_failed
from goldguard.golden.generation.arity import has_fixed_length
from goldguard.golden.generation.checker import InputChecker
from goldguard.golden.generation.inferred import Inference
from goldguard.golden.generation.schemas import FORMATS, shape_of_schema
from goldguard.golden.generation.shape import Shape, either
from goldguard.golden.generation.type_names import schema_of_type
from goldguard.golden.model.targets import Target

_VAGUE: tuple[Schema, ...] = ({"type": "array"}, {"type": "object"}, {})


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
    parts = list(_parts(schema))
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
    validate = fastjsonschema.compile(_without_ids(schema), formats=formats, use_default=False)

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


def _parts(schema: Any) -> Iterator[Schema]:
    if isinstance(schema, dict):
        yield schema
    for inner in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        yield from _parts(inner)


def _without_ids(schema: Any) -> Any:
    """The schema without ids, whose addresses the validator would fetch to resolve a reference."""
    if isinstance(schema, list):
        return list(map(_without_ids, schema))
    if not isinstance(schema, dict):
        return schema
    is_id = [key for key in ("$id", "id") if isinstance(schema.get(key), str)]
    return {key: _without_ids(item) for key, item in schema.items() if key not in is_id}
