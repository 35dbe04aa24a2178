"""The files that `fd` selects, and what it runs on them."""

import os
from fnmatch import fnmatchcase

from goldguard.core.light import disk
from goldguard.guard.hook.shell.command import Command, Options
from goldguard.guard.hook.shell.programs.excludes import gitignore_matcher, is_found

RUNS = ("-x", "-X", "--exec", "--exec-batch")


def _fd_parts(command: Command) -> tuple[list[str], list[str]]:
    """The arguments that select, and the command to run on each file."""
    args = command.args
    at = next((at for at, word in enumerate(args) if word in RUNS), len(args))
    return args[:at], [word for word in args[at + 1 :] if word != ";"]


def fd_output(command: Command) -> str:
    options = Options(_fd_parts(command)[0], "-e --extension -t --type -E --exclude -d")
    if not options.value("-t --type", "f").startswith("f"):
        return ""
    pattern, *folders = options.operands or [""]
    suffixes = tuple(options.values("-e --extension")) or ("",)
    lines = []
    for folder in folders or [""]:
        top = command.folder(folder)
        is_excluded = gitignore_matcher(options.values("-E --exclude"), top)
        for name in disk.files_under(top):
            base, is_shown = os.path.basename(name), options.has("-H") or "/." not in f"/{name}"
            fits = fnmatchcase(base, pattern) if options.has("-g --glob") else is_found(pattern, base)
            if fits and is_shown and name.endswith(suffixes) and not is_excluded(name):
                lines.append(os.path.join(folder, name) + "\n")
    return "".join(lines)


def fd(command: Command) -> None:
    if args := _fd_parts(command)[1]:
        template = args if "{}" in "".join(args) else [*args, "{}"]
        for name in fd_output(command).splitlines():
            command.run([word.replace("{}", name) for word in template])
