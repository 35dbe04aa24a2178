"""The JSON value of one YAML scalar, in the light of what its schema expects there."""

import re
from typing import Any

from ruamel.yaml.nodes import Node, ScalarNode

from goldguard.core.values import Json

Schema = dict[str, Any]

_WORDS: dict[str, Json] = {"": None, "~": None, "null": None, "true": True, "false": False}
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_INTEGER = re.compile(r"[-+]?(?:0|[1-9][0-9_]*|0x[0-9a-fA-F_]+|0o[0-7_]+|0b[01_]+)")
_FLOAT = re.compile(r"[-+]?(?:[0-9][0-9_]*\.?[0-9_]*|\.[0-9_]+)(?:[eE][-+]?[0-9]+)?")
_LEADING_ZERO = re.compile(r"[-+]?0[0-9]")
_NOT_FINITE = re.compile(r"[-+]?\.inf|\.nan", re.IGNORECASE)


def fold(key: str) -> str:
    """Our keys as we spell them, however they were typed."""
    return key.strip().lower().replace("-", "_")


def types_of(schema: Schema) -> list[str]:
    stated = schema.get("type", [])
    return [stated] if isinstance(stated, str) else list(stated)


def is_blank(node: Node) -> bool:
    return isinstance(node, ScalarNode) and node.value == "" and not node.style


def scalar_text(node: ScalarNode) -> str:
    text: str = node.value
    if node.style != '"':
        return text
    # JSON spells an emoji as two escapes, which the YAML reader leaves apart.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def scalar_value(node: ScalarNode, schema: Schema) -> Json:
    """The scalar's value. Raises ValueError if the spelling could be meant in two ways."""
    text = scalar_text(node)
    types = types_of(schema)
    if "enum" in schema:
        return text.lower() if text.lower() in schema["enum"] else text
    if "boolean" in types and text.lower() in _SWITCHES:
        return _SWITCHES[text.lower()]
    if "string" in types:
        return text
    if "integer" in types or "number" in types:
        return text if _NOT_FINITE.fullmatch(text) else _plain_value(text)
    return text if str(node.tag).endswith((":str", ":timestamp")) else _plain_value(text)


def _plain_value(text: str) -> Json:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _NOT_FINITE.fullmatch(text):
        return float(text.replace(".", ""))
    if _INTEGER.fullmatch(text):
        return int(text, 0)
    if not _FLOAT.fullmatch(text):
        return text
    if _LEADING_ZERO.match(text):
        raise ValueError(f"{text} could be text or a number.")
    return float(text)
