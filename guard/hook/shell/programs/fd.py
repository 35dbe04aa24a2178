"""`fd`: which files it selects, and what it runs on them."""

import os
from fnmatch import fnmatchcase

from goldguard.core.light import disk
from goldguard.guard.hook.shell.command import Command, Options
from goldguard.guard.hook.shell.programs.excludes import is_excluded
from goldguard.guard.hook.shell.programs.find_tests import is_found


def _fd_parts(command: Command) -> tuple[list[str], list[str]]:
    """The arguments that select, and the command to run on each file."""
    args = command.args
    at = next(
        (at for at, word in enumerate(args) if word in ("-x", "-X", "--exec", "--exec-batch")), len(args)
    )
    return args[:at], [word for word in args[at + 1 :] if word != ";"]


def fd_output(command: Command) -> str:

    options = Options(_fd_parts(command)[0], "-e --extension -t --type -E --exclude -d")
    pattern, *folders = options.operands or [""]
    suffixes = tuple(options.values("-e --extension")) or ("",)
    lines = []
    for folder in folders or [""]:
        for name in disk.files_under(command.folder(folder)):
            base = os.path.basename(name)
            fits = fnmatchcase(base, pattern) if options.has("-g --glob") else is_found(pattern, base)
            left_out = is_excluded(
                name, options.values("-E --exclude") + ([] if options.has("-H") else [".*"])
            )
            if (
                fits
                and name.endswith(suffixes)
                and not left_out
                and options.value("-t --type", "f")[:1] == "f"
            ):
                lines.append(os.path.join(folder, name) + "\n")
    return "".join(lines)


def fd(command: Command) -> None:
    if args := _fd_parts(command)[1]:
        for name in fd_output(command).splitlines():
            command.run(
                [word.replace("{}", name) for word in (args if "{}" in "".join(args) else [*args, "{}"])]
            )
