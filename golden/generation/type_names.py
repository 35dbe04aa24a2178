"""`input_type`, such as `list[tuple[str, int]]`, as a JSON Schema. The text is parsed and never run."""

import ast
from types import EllipsisType

from goldguard.core.errors import suggestion
from goldguard.core.yamlscalar import Schema

_PLAIN: dict[str, Schema] = {
    **{name: {"type": "integer"} for name in ("int", "integer")},
    **{name: {"type": "number"} for name in ("float", "number")},
    **{name: {"type": "string"} for name in ("str", "string")},
    **{name: {"type": "boolean"} for name in ("bool", "boolean")},
    **{name: {"type": "null"} for name in ("none", "null")},
    **{name: {"type": "array"} for name in ("list", "sequence", "array", "tuple")},
    **{name: {"type": "object"} for name in ("dict", "mapping", "object")},
    "set": {"type": "array", "uniqueItems": True},
    "date": {"type": "string", "format": "date"},
    "datetime": {"type": "string", "format": "date-time"},
    "any": {},
}
_LONGEST = 2000


def schema_of_type(text: str) -> Schema:
    """The schema of the type. Raises ValueError if it cannot be used."""
    text = text.strip().removeprefix("type:").strip()
    if len(text) > _LONGEST:
        raise ValueError(f"it is over {_LONGEST:,} characters long")
    try:
        return _schema(ast.parse(text, mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError("it is not written like a Python type") from None


def _schema(node: ast.expr) -> Schema:
    match node:
        case ast.Constant(value=None):
            return _PLAIN["none"]
        case ast.BinOp(op=ast.BitOr(), left=left, right=right):
            return {"anyOf": [_schema(left), _schema(right)]}
        case ast.Name(id=name) | ast.Attribute(attr=name):
            if name.lower() not in _PLAIN:
                raise ValueError(f"there is no type '{name}'. {suggestion(name, _PLAIN).rstrip('.?')}")
            return _PLAIN[name.lower()]
        case ast.Subscript(value=ast.Name(id=name) | ast.Attribute(attr=name), slice=inside):
            if schema := _generic(name.lower(), inside.elts if isinstance(inside, ast.Tuple) else [inside]):
                return schema
    raise ValueError(f"'{ast.unparse(node)}' is not a type of JSON values")


def _generic(name: str, arguments: list[ast.expr]) -> Schema | None:
    match name, arguments:
        case "literal", [_, *_]:
            values = list(map(ast.literal_eval, arguments))
            is_plain = all(isinstance(value, str | int | float | None) for value in values)
            return {"enum": values} if is_plain else None
        case "list" | "sequence" | "array" | "set", [item]:
            return _PLAIN[name] | {"items": _schema(item)}
        case "tuple", [item, ast.Constant(value=EllipsisType())]:
            return {"type": "array", "items": _schema(item)}
        case "tuple", _:
            items = list(map(_schema, arguments))
            return {"type": "array", "items": items, "minItems": len(items), "maxItems": len(items)}
        case "dict" | "mapping", [key, item]:
            return {"type": "object", "propertyNames": _schema(key), "additionalProperties": _schema(item)}
        case "optional", [item]:
            return {"anyOf": [_PLAIN["none"], _schema(item)]}
        case "union", [_, *_]:
            return {"anyOf": list(map(_schema, arguments))}
    return None
