"""The output of small text tools. NUL-separated output is given as lines."""

import os

from goldguard.guard.hook.shell.command import Command
from goldguard.guard.hook.shell.state import UNKNOWN
from goldguard.guard.hook.shell.words import unescaped


def echo(command: Command) -> str:
    args = command.args
    if args[:1] in (["-e"], ["-n"], ["-ne"], ["-en"]):
        return unescaped(" ".join(args[1:])) + ("" if "n" in args[0] else "\n")
    return " ".join(args) + "\n"


def printf(command: Command) -> str:
    form, *values = (command.args[1:] if command.args[:1] == ["--"] else command.args) or [""]
    first, *pieces = unescaped(form).replace("%b", "%s").replace("%d", "%s").split("%s")
    if not pieces:
        return first
    rounds = [values[at : at + len(pieces)] for at in range(0, len(values), len(pieces))]
    return "".join(first + "".join(map(str.__add__, group, pieces)) for group in rounds)


def cat(command: Command) -> str:
    names = command.options().operands if command.name == "cat" else []
    return "".join(command.stdin() if name == "-" else command.shell.read(name) for name in names or ["-"])


def select_lines(command: Command) -> str:
    options = command.options("-n" if command.name in ("head", "tail") else "")
    if command.name == "tr":
        old, *new = [unescaped(word) for word in options.operands] or [""]
        return command.stdin().replace(old, new[0]) if len(old) == len(new) == 1 else UNKNOWN
    text = "".join(map(command.shell.read, options.operands)) if options.operands else command.stdin()
    lines = text.splitlines(keepends=True)
    if command.name in ("sort", "uniq"):
        return "".join(sorted(lines, reverse=options.has("-r")) if command.name == "sort" else lines)
    count = options.value("-n") or next((word[1:] for word in command.args if word[1:].isdecimal()), "10")
    if not count.isdecimal() or options.has("-c"):
        return UNKNOWN
    return "".join(lines[: int(count)] if command.name == "head" else lines[len(lines) - int(count) :])


def cut(command: Command) -> str:
    options = command.options("-d -f")
    separator, field = options.value("-d") or "\t", options.value("-f")
    if options.operands or not field.isdecimal():
        return UNKNOWN
    lines = (line.split(separator) for line in command.stdin().splitlines())
    return "".join((parts[int(field) - 1 :] or parts)[0] + "\n" for parts in lines)


def path_part(command: Command) -> str:
    name, suffix = [*command.options().operands, "", ""][:2]
    if command.name == "dirname":
        return (os.path.dirname(name.rstrip("/")) or ".") + "\n"
    if command.name == "basename":
        return os.path.basename(name.rstrip("/")).removesuffix(suffix) + "\n"
    path = command.folder(name)
    return (path if command.name == "pwd" or UNKNOWN in path else os.path.realpath(path)) + "\n"


def mktemp(command: Command) -> str:
    """A made-up name outside every project, so that what is put there can be followed."""
    return f"/dev/temporary/{command.shell.shared.steps}\n"
