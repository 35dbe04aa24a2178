"""FR-006, one character at a time."""

from typing import Any


def escaped(text: str, special: str) -> str:
    return "".join(f"%{ord(character):02X}" if character in special else character for character in text)


def execute(input_data: list[Any]) -> str:
    file, line, title, message = input_data
    file, title = escaped(file, "%\r\n:,"), escaped(title, "%\r\n:,")
    return f"::error file={file},line={line},title={title}::" + escaped(message, "%\r\n")
