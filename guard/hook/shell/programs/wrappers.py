"""Programs that start another program."""

from goldguard.guard.hook.shell import programs
from goldguard.guard.hook.shell.command import Command, Options, Result
from goldguard.guard.hook.shell.state import UNKNOWN, unknown

# Program: its options that take a value, and how many operands come before the command.
WRAPPERS = {
    "env": ("-u --unset -C --chdir -S", 0),
    "sudo": ("-u -g -D --chdir --user", 0),
    "doas": ("-u", 0),
    "timeout": ("-s -k --signal --kill-after", 1),
    "gtimeout": ("-s -k --signal --kill-after", 1),
    "nice": ("-n", 0),
    "ionice": ("-c -n", 0),
    "time": ("-f -o", 0),
    "exec": ("-a", 0),
    "stdbuf": ("-i -o -e", 0),
    "flock": ("-w -E", 1),
    "xvfb-run": ("-s -n", 0),
    "watch": ("-n", 0),
    "npx": ("-p --package -c --call", 0),
    "uvx": ("--from --with -p --python", 0),
}
ENVIRONMENT_VALUED = (
    "--with --with-requirements --python -p --project --directory -C --group --extra --package --env-file"
    " --from --spec -n --name -e --source --rcfile"
)


def wrapper(command: Command) -> Result | None:
    valued, skipped = WRAPPERS.get(command.name, ("", 0))
    options = command.options(valued, until_operand=True)
    args = options.value("-S").split() + options.operands[skipped:]
    if command.name == "command" and options.has("-v -V"):
        return None
    if script := (options.value("-c --call") if command.name == "npx" else ""):
        return command.run_script(script)
    while args and "=" in args[0] and args[0].partition("=")[0].isidentifier():
        name, _, value = args.pop(0).partition("=")
        command.shell.assign(name, [value])
    if args and command.name in ("command", "builtin", "time"):
        return Command(command.shell, args, command.stdin).dispatch()
    return command.run(args, options.value("-C -D --chdir") if command.name in ("env", "sudo") else "")


def with_script(command: Command) -> Result:
    """Follow `script -c TEXT`, which lends a command a terminal; on macOS, `script FILE COMMAND...`."""
    if script := command.options("-c --command").value("-c --command"):
        return command.run_script(script)
    return command.run(command.options(until_operand=True).operands[1:])


def environment(command: Command) -> Result | None:
    """Follow `uv run ...`, `poetry run ...` and their like."""
    outer = command.options(ENVIRONMENT_VALUED, until_operand=True)
    args = outer.operands[1:] if outer.operands[:1] == ["tool"] else outer.operands
    if args[:1] in (["pip"], ["uninstall"], ["remove"]):
        return command.run(args if args[0] == "pip" else ["pip", *args])
    if args[:1] not in (["run"], ["exec"]):
        return None
    options = Options(args[1:], ENVIRONMENT_VALUED, until_operand=True)
    args = options.operands
    if options.has("-m --module"):
        args = ["python", "-m", *args]
    elif args and (args[0].endswith(".py") or args[0] == "-"):
        args = ["python", *args]
    return command.run(args, outer.value("--directory -C") or options.value("--directory"))


def xargs(command: Command) -> Result | None:
    valued = "-I -J -n -P -L -d -a -s -E -j --max-args --max-procs --arg-file"
    options = command.options(valued, until_operand=True)
    template, listed = options.operands, None
    if ":::" in template:
        at = template.index(":::")
        template, listed = template[:at], template[at + 1 :]
    if not template:
        return None
    name = programs.plain_name(template[0])

    def run() -> Result:
        lines = _lines(command, options, template, listed)
        return Result.joined([command.run(line, stdin=unknown) for line in lines])

    # Only a program that could write is worth listing the files for, unless its output is wanted later.
    return run() if programs.handler_for(template[0], name) else Result(lambda: run().output())


def _lines(
    command: Command, options: Options, template: list[str], listed: list[str] | None
) -> list[list[str]]:
    usual_mark = options.has("-i --replace") or (command.name == "parallel" and "{}" in "".join(template))
    mark = options.value("-I -J", "{}" if usual_mark else "")
    if listed is None:
        source = options.value("-a --arg-file")
        text = command.shell.read(source) if source else command.stdin()
        listed = text.splitlines() if mark or options.has("-0 --null -d") else text.split()
    if mark:
        return [[word.replace(mark, item) for word in template] for item in listed]
    size = options.value("-n --max-args -L", "1" if command.name == "parallel" else "")
    step = max(int(size) if size.isdecimal() else len(listed), 1)
    return [template + listed[at : at + step] for at in range(0, len(listed), step)]


def shell(command: Command) -> Result | None:
    options = command.options("-o -O --rcfile", until_operand=True)
    if options.has("-n --version"):
        return None
    args = options.operands
    if options.has("-c"):
        return command.run_script(args[0], args[1:]) if args else None
    if options.has("-s") or args[:1] in ([], ["-"]):
        return command.run_script(command.stdin(), [UNKNOWN, *args])
    return command.run_script(command.shell.read(args[0]), args, saved=True)
