"""Interpreters, followed into the script that they are given."""

import os

from goldguard.core.light import disk
from goldguard.guard.hook.shell.command import Command, Options, Result
from goldguard.guard.hook.shell.state import UNKNOWN

# A script with none of these words writes nothing that we could tell, and is not parsed.
WRITING_WORDS = (
    "open Open write Write append remove unlink rm rename replace copy cp move mv truncate touch inplace"
    " system subprocess exec spawn delete put_contents to_ save ZipFile symlink goldguard"
)
SYSTEM_FOLDERS = ("/usr/", "/bin/", "/opt/")


def _may_write(source: str) -> bool:
    return any(word in source for word in WRITING_WORDS.split())


def _is_saved(command: Command, name: str) -> bool:
    """Whether the script was there before this command line."""
    path = os.path.realpath(command.shell.path(name) or "/")
    return name != "-" and path not in command.shell.shared.contents


def _source(command: Command, name: str) -> str:
    return command.stdin() if name in ("-", "/dev/stdin") else command.shell.read(name)


def python(command: Command) -> Result:
    args = list(command.args)
    while args and args[0].startswith("-") and args[0] != "-":
        option = args.pop(0)
        letters = option[1:].lstrip("BdEiIOPqsSuvb")
        if letters[:1] in ("c", "m"):
            args = [letters[1:], *args] if letters[1:] else args or [""]
            if letters[0] == "m":
                return _module(command, args)
            return _python(command, args[0], ["-c", *args[1:]], saved=False)
        if option in ("-W", "-X"):
            del args[:1]
    args = args or ["-"]
    if os.path.basename(args[0]) == "goldguard":
        return command.run(args)
    return _python(command, _source(command, args[0]), args, _is_saved(command, args[0]))


def _module(command: Command, args: list[str]) -> Result:
    if args[0].partition(".")[0] == "goldguard":
        return command.run(["goldguard", *args[1:]])
    script = args[0].replace(".", "/") + ".py"
    if command.exists(script):
        return _python(command, command.shell.read(script), [script, *args[1:]], _is_saved(command, script))
    return command.run(args)


def _python(command: Command, source: str, argv: list[str], saved: bool) -> Result:
    if _may_write(source):
        from goldguard.guard.hook.shell.scripts.python import follow

        follow(command, source, argv, saved)
    return Result()


def _other(command: Command, inline: list[str], args: list[str]) -> None:
    name, *rest = ["-e", *args] if inline else args or ["-"]
    source = "\n".join(inline) or _source(command, name)
    if _may_write(source):
        from goldguard.guard.hook.shell.scripts.call_patterns import follow

        follow(command, source, name, rest)


def node(command: Command) -> Result | None:
    args = ["-e" if word == "-pe" else word for word in command.args]
    options = Options(args, "-e --eval -p --print -r --require --import --input-type", until_operand=True)
    args = options.operands
    after_run = args[1:] if args[:1] == ["run"] else args
    if command.name == "deno" and args[:1] == ["fmt"]:
        from goldguard.guard.hook.shell.programs.formatters import formatter

        formatter(command)
    elif command.name == "bun" and args and not command.exists(after_run[0] if after_run else "run"):
        return command.run(["yarn", *args])
    elif args[:1] == ["eval"]:
        _other(command, args[1:2], args[2:])
    elif not options.has("--test -c --check -v --version"):
        inline = options.values("-e --eval -p --print")
        _other(command, inline, Options(after_run, until_operand=True).operands)
    return None


def perl(command: Command) -> None:
    """Follow Perl, Ruby or PHP, whose options are much alike."""
    rest, scripts, in_place = list(command.args), [], False
    while rest and rest[0].startswith("-") and rest[0] != "-":
        letters = rest.pop(0)[1:].lstrip("0123456789alnpswWtT")
        in_place |= letters.startswith("i") and command.name != "php"
        if letters[:1] in ("e", "E") or (letters == "r" and command.name == "php"):
            scripts.append(letters[1:] or (rest.pop(0) if rest else ""))
        elif letters in ("I", "r"):
            del rest[:1]
    if in_place:
        from goldguard.guard.hook.shell.programs.editors import edit_in_place

        edit_in_place(command, rest if scripts else rest[1:], scripts)
    _other(command, scripts, rest)


def executable(command: Command) -> Result | None:
    """Follow a script that is started by its path, by its `#!` line. Installed tools are not read."""
    path = command.shell.path(command.program)
    if not path or disk.GENERATED.intersection(path.split("/")) or path.startswith(SYSTEM_FOLDERS):
        return None
    source = command.shell.read(command.program)
    if source.startswith("#!"):
        return command.run([*source[2:].partition("\n")[0].split(), command.program, *command.args])
    if UNKNOWN in source:
        return None
    return command.run_script(source, [command.program, *command.args], saved=True)
