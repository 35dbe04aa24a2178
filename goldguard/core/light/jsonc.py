"""JSON with comments, as in tsconfig.json and the agents' settings."""

import json
import re
from collections.abc import Callable

# A string or comment that never ends matches too, so that no text is scanned twice.
_STRING = r'("(?:[^"\\]|\\.)*+"?)'
_STRING_OR_COMMENT = re.compile(_STRING + r"|//[^\r\n]*|/\*.*?(\*/|\Z)|^\ufeff", re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*+,?\s*+[}\]])", re.DOTALL)


def replace_comments(text: str, replacement: Callable[[str], str]) -> str:
    """The text with each finished comment, and a byte order mark, replaced."""
    return _STRING_OR_COMMENT.sub(
        lambda found: found[0] if found[1] or found[2] == "" else replacement(found[0]), text
    )


def loads(text: str) -> object:
    """The value of a text that may have comments and trailing commas. It raises what `json.loads` does."""
    # Stored locks hold digests of these values, read with only a line feed as the end of a comment.
    text = replace_comments(text.replace("\r", "\t"), lambda comment: "")
    return json.loads(_STRING_OR_LAST_COMMA.sub(lambda found: found[1] or "", text))
