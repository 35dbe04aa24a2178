"""The values of `${name...}` expansions."""

from goldguard.guard.hook.shell import words
from goldguard.guard.hook.shell.state import UNKNOWN, Shell
from goldguard.guard.hook.shell.syntax import Node, text

MAX_TRIMMED_LENGTH = 4096


def expand_parameter(shell: Shell, node: Node) -> str:
    parts = node.children[1:-1]
    if not parts or not parts[0].is_named:
        return UNKNOWN
    current = _current(shell, text(parts[0]))
    if len(parts) == 1:
        return current
    operator, rest = parts[1].type, parts[2:]
    if operator in (":-", "-", ":=", "="):
        # A variable that the command line does not set is most likely not set at all.
        return words.value(shell, rest) if current in ("", UNKNOWN) else current
    if operator in (":?", "?"):
        return current
    if UNKNOWN in current or len(current) > MAX_TRIMMED_LENGTH:
        return UNKNOWN
    if operator in ("#", "##", "%", "%%"):
        return _trimmed(current, operator, words.pattern(shell, rest))
    if operator in ("/", "//"):
        slash = next((at for at, part in enumerate(rest) if part.type == "/"), len(rest))
        old, new = words.value(shell, rest[:slash]), words.value(shell, rest[slash + 1 :])
        return UNKNOWN if "*" in old else current.replace(old, new, 1 if operator == "/" else -1)
    return UNKNOWN


def _current(shell: Shell, reference: str) -> str:
    name, _, index = reference.rstrip("]").partition("[")
    values = shell.values(name)
    if index in ("@", "*") or name in ("@", "*"):
        return words.FIELD_BREAK.join(values)
    return "".join(values[int(index or 0) :][:1]) if (index or "0").isdecimal() else UNKNOWN


def _trimmed(value: str, operator: str, pattern: str) -> str:
    from goldguard.guard.hook.shell.globs import matches

    lengths = range(len(value) + 1)
    for length in reversed(lengths) if len(operator) == 2 else lengths:
        cut = length if operator[0] == "#" else len(value) - length
        removed, kept = (value[:cut], value[cut:]) if operator[0] == "#" else (value[cut:], value[:cut])
        if matches(removed, pattern):
            return kept
    return value
