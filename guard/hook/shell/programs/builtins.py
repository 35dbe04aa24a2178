"""The shell's own commands, which change what later ones mean."""

import os

from goldguard.guard.hook.shell.command import Command, Result
from goldguard.guard.hook.shell.interpreter import run_block, run_script
from goldguard.guard.hook.shell.state import UNKNOWN, silent


def change_folder(command: Command) -> Result:
    shell = command.shell
    if command.name == "popd":
        target = shell.folder_stack.pop() if shell.folder_stack else shell.cwd
    else:
        target = (command.options().operands or shell.values("HOME"))[0]
    if command.name == "pushd":
        shell.folder_stack.append(shell.cwd)
    if target == "-":
        target = shell.values("OLDPWD")[0]
    found = command.is_folder(target)
    shell.variables["OLDPWD"] = [shell.cwd]
    shell.cwd = command.folder(target)
    if found:
        command.effects.folders.append(shell.cwd)
    return Result(silent, found or None)


def read(command: Command) -> Result:
    options = command.options("-d -p -n -u")
    if command.name != "read":
        command.shell.assign((options.operands or ["MAPFILE"])[0], command.stdin().splitlines())
        return Result(silent)
    names = options.operands or ["REPLY"]
    line = command.stdin().partition("\n")[0]
    separator = "".join(command.shell.variables.get("IFS", [])).strip(UNKNOWN + " \t\n")[:1] or None
    parts = line.split(separator, len(names) - 1)
    for at, name in enumerate(names):
        command.shell.assign(name, [UNKNOWN] if UNKNOWN in line else parts[at : at + 1] or [""])
    return Result(silent)


def set_arguments(command: Command) -> Result:
    shell = command.shell
    if command.name == "shift":
        count = int(command.args[0]) if command.args and command.args[0].isdecimal() else 1
        shell.arguments = shell.arguments[:1] + shell.arguments[1 + count :]
    elif "--" in command.args:
        shell.arguments = shell.arguments[:1] + command.args[command.args.index("--") + 1 :]
    return Result(silent, True)


def leave(command: Command) -> Result:
    command.shell.leaving = command.name
    return Result(silent)


def constant(command: Command) -> Result:
    return Result(silent, command.name != "false")


def evaluate(command: Command) -> Result | None:
    shell, args = command.shell, command.args
    if not args or os.path.basename(args[0]) == "activate":
        return None
    if command.name == "trap":
        return command.run_script(args[0])
    before = shell.certain_only
    shell.certain_only |= command.name != "eval"
    shell.depth += 1
    script = " ".join(args) if command.name == "eval" else shell.read(args[0])
    result = run_script(shell, script, command.stdin)
    shell.depth -= 1
    shell.certain_only, shell.leaving = before, ""
    return result


def call_function(command: Command) -> Result:
    shell = command.shell
    before = shell.arguments
    shell.arguments = before[:1] + command.args
    shell.depth += 1
    result = run_block(shell, shell.functions[command.program].children_by_field_name("body"), command.stdin)
    shell.depth -= 1
    shell.arguments, shell.leaving = before, ""
    return result
