"""The shape of a JSON Schema. It may hold more than the schema does; a validator has the last word."""

import math
from collections.abc import Iterator
from typing import Any

from goldguard.core.values import Json
from goldguard.core.yamlscalar import Schema
from goldguard.golden.generation.hints import INT32
from goldguard.golden.generation.inferred import open_list, open_map, plain_values
from goldguard.golden.generation.lists import List, Tuple
from goldguard.golden.generation.mappings import Map, Struct
from goldguard.golden.generation.numbers import Decimal, Integer
from goldguard.golden.generation.randomness import RandomSource
from goldguard.golden.generation.shape import BOOLEAN, NULL, Choice, Shape, either
from goldguard.golden.generation.texts import Text

FORMATS = {
    "date": "2024-02-28",
    "date-time": "2024-02-28T23:59:00Z",
    "time": "08:30:00Z",
    "email": "ada@shop.test",
    "hostname": "api.shop.test",
    "ipv4": "192.0.2.10",
    "ipv6": "2001:db8::1",
    "uri": "https://shop.test/items/1?page=2",
    "uuid": "3f2b8c1e-5a47-4d09-9b6e-0c1d2e3f4a5b",
}
_TYPE_BY_KEYWORD = {"properties": "object", "items": "array", "pattern": "string", "minimum": "number"}
_LARGEST_MINIMUM = 10_000
_DEEPEST = 60


def shape_of_schema(schema: Schema) -> Shape:
    """The shape of the schema. Raises ValueError if it cannot be used."""
    return _Reader(schema).shape(schema)


class _Reference(Shape):
    """A shape that is still being read, because it holds itself."""

    shape: Shape

    def holds(self, value: Any) -> bool:
        return self.shape.holds(value)

    def fresh(self, rng: RandomSource, depth: int) -> Json:
        return None if depth > _DEEPEST // 6 else self.shape.fresh(rng, depth + 1)

    def vary(self, value: Any, rng: RandomSource, depth: int) -> Json:
        return self.shape.vary(value, rng, depth + 1)

    def edges(self, value: Any, rng: RandomSource) -> Iterator[Json]:
        return iter(())

    def simpler(self, value: Any) -> Iterator[Json]:
        return self.shape.simpler(value)


class _Reader:
    def __init__(self, root: Schema):
        self.root = root
        self.open: dict[str, _Reference] = {}
        self.done: dict[str, Shape] = {}

    def shape(self, schema: Any) -> Shape:
        if not isinstance(schema, dict):
            return plain_values()
        if "$ref" in schema:
            return self._referred(schema["$ref"])
        if "const" in schema or "enum" in schema:
            return Choice([schema["const"]] if "const" in schema else schema["enum"])
        for keyword in schema.keys() & {"allOf"} or sorted(schema.keys() & {"anyOf", "oneOf"}):
            rest = {key: value for key, value in schema.items() if key != keyword}
            if keyword == "allOf":
                return self.shape(self._merged([rest, *schema[keyword]]))
            parts = (self._merged([rest, part]) if "type" in rest else part for part in schema[keyword])
            return either(list(map(self.shape, parts)))
        kinds = schema.get("type") or [kind for word, kind in _TYPE_BY_KEYWORD.items() if word in schema]
        shapes = [self._typed(kind, schema) for kind in ([kinds] if isinstance(kinds, str) else kinds)]
        shape = either(shapes) if shapes else plain_values()
        for example in filter(shape.holds, schema.get("examples", [])):
            shape.learn(example)
        return shape

    def _typed(self, kind: str, schema: Schema) -> Shape:
        if kind in ("integer", "number"):
            return _number(kind == "integer", schema)
        if kind == "string":
            least, most = _least(schema, "minLength"), schema.get("maxLength", 100_000)
            text = Text(least, most, schema.get("pattern", ""))
            text.learn(FORMATS.get(schema.get("format", ""), ""))
            return text
        if kind in ("array", "object"):
            return self._array(schema) if kind == "array" else self._object(schema)
        return BOOLEAN if kind == "boolean" else NULL

    def _array(self, schema: Schema) -> Shape:
        items = schema.get("prefixItems", schema.get("items"))
        if isinstance(items, list):
            return Tuple(list(map(self.shape, items)))
        bounds = _least(schema, "minItems"), schema.get("maxItems", 100_000), schema.get("uniqueItems", False)
        return List(self.shape(items), *bounds) if items else open_list(*bounds)

    def _object(self, schema: Schema) -> Shape:
        required, others = schema.get("required", []), schema.get("additionalProperties")
        if fields := {key: {} for key in required} | schema.get("properties", {}):
            return Struct({key: self.shape(item) for key, item in fields.items()}, fields.keys() - required)
        for pattern, item in schema.get("patternProperties", {}).items():
            return Map(Text(pattern=pattern), self.shape(item))
        key = self.shape({"type": "string"} | schema.get("propertyNames", {}))
        return Map(key, self.shape(others)) if isinstance(others, dict) else open_map()

    def _referred(self, pointer: str) -> Shape:
        if pointer not in self.open:
            self.open[pointer] = _Reference()
            self.done[pointer] = self.open[pointer].shape = self.shape(self._resolved(pointer))
        return self.done.get(pointer, self.open[pointer])

    def _resolved(self, pointer: str) -> Any:
        found: Any = self.root
        for step in pointer.split("/")[1:]:
            key = step.replace("~1", "/").replace("~0", "~")
            found = found[int(key) if isinstance(found, list) else key]
        return found

    def _merged(self, parts: list[Any]) -> Schema:
        merged: Schema = {}
        for part in (part for part in parts if isinstance(part, dict)):
            part = self._resolved(part["$ref"]) if "$ref" in part else part
            joined = {"required": [*merged.get("required", []), *part.get("required", [])]}
            fields = merged.get("properties", {}) | part.get("properties", {})
            merged |= part | joined | ({"properties": fields} if fields else {})
        return merged


def _least(schema: Schema, keyword: str) -> int:
    if (least := int(schema.get(keyword, 0))) > _LARGEST_MINIMUM:
        raise ValueError(f"{keyword} is over the limit of {_LARGEST_MINIMUM:,}")
    return least


def _number(is_whole: bool, schema: Schema) -> Shape:
    step = schema.get("multipleOf", 0)
    lows = [schema["minimum"]] if "minimum" in schema else []
    highs = [schema["maximum"]] if "maximum" in schema else []
    if not isinstance(bound := schema.get("exclusiveMinimum", False), bool):
        lows.append(math.floor(bound) + 1 if is_whole else bound + 1e-6)
    if not isinstance(bound := schema.get("exclusiveMaximum", False), bool):
        highs.append(math.ceil(bound) - 1 if is_whole else bound - 1e-6)
    reach = INT32 if is_whole else 10**9
    least = max(lows) if lows else -reach if min(highs, default=0) > -reach else min(highs) - reach
    most = min(highs) if highs else reach - is_whole if least < reach - 1 else least + reach
    if least > most:
        raise ValueError("a minimum is above its maximum")
    if not is_whole:
        return Decimal(least, most, step)
    step = int(step) if step >= 1 and step == int(step) else 1
    return Integer(-(-math.ceil(least) // step) * step, math.floor(most) // step * step, step)
