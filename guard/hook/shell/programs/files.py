"""Programs that make, copy, move and remove files."""

import os
from itertools import islice

from goldguard.core.light import disk
from goldguard.guard.hook.shell.command import Command, Options
from goldguard.guard.hook.shell.state import unknown

MAX_NEW_FILES = 500
TARGET = "-t --target-directory"


def remove(command: Command) -> None:
    options = command.options("-n -s" if command.name == "shred" else "")
    recursive = command.name not in ("rm", "unlink", "shred") or options.has("-r -R --recursive")
    for word in options.operands:
        command.remove(word, recursive)


def make_folder(command: Command) -> None:
    command.shell.shared.new_folders.update(map(command.folder, command.options("-m").operands))


def touch(command: Command) -> None:
    command.write(*(word for word in command.options("-d -r -t").operands if not command.exists(word)))


def tee(command: Command) -> None:
    options = command.options()
    for word in options.operands:
        command.shell.write(word, unknown if options.has("-a --append") else command.stdin)


def placements(command: Command, options: Options) -> list[tuple[str, str]]:
    """Each source with the name it gets, by the rules of `cp`, `mv` and `ln`."""
    sources, target = options.operands, options.value(TARGET)
    if not target:
        if len(sources) < 2:
            return []
        *sources, target = sources
        into_folder = command.is_folder(target) or len(sources) > 1 or target.endswith("/")
        if options.has("-T --no-target-directory") or not into_folder:
            return [(sources[0], target)]
    whole = options.has("--parents")
    return [(name, f"{target}/{name if whole else os.path.basename(name.rstrip('/'))}") for name in sources]


def place(command: Command, source: str, target: str, overwrites: bool = True) -> None:
    """Record the files that a copy of the source, file or folder, lands on."""
    pairs = [(source, target)]
    if command.is_folder(source):
        command.shell.shared.new_folders.add(command.folder(target))
        # A new folder lands on nothing, so a sample of its names is enough to judge it.
        most = None if command.exists(target) else MAX_NEW_FILES
        names = islice(disk.files_under(command.folder(source)), most)
        pairs = [(f"{source}/{name}", f"{target}/{name}") for name in names]
    for origin, name in pairs:
        if overwrites or not command.exists(name):
            path = command.folder(origin)
            command.shell.write(name, lambda path=path: command.shell.read(path))  # type: ignore[misc]


def copy(command: Command) -> None:
    options = command.options(f"{TARGET} -S --suffix" + (" -m -o -g" if command.name == "install" else ""))
    if command.name == "install" and options.has("-d"):
        return
    for source, target in placements(command, options):
        place(command, source, target, overwrites=not options.has("-n --no-clobber"))
        if command.name == "mv":
            command.remove(source.rstrip("/"))


def link(command: Command) -> None:
    options = command.options(TARGET)
    if len(options.operands) == 1 and not options.has(TARGET):
        options.operands.append(".")
    if options.has("-n -h") and os.path.islink(command.folder("".join(options.operands[-1:]))):
        options.given["-T"] = []
    for source, name in placements(command, options):
        if command.exists(name):
            command.remove(name, recursive=False)
        else:
            command.write(name)
        from_link = options.has("-s --symbolic") and not options.has("-r --relative")
        leads_to = os.path.join(os.path.dirname(name), source) if from_link else source
        command.shell.shared.links[command.folder(name)] = command.folder(leads_to)


def rsync(command: Command) -> None:
    from goldguard.guard.hook.shell.programs.excludes import matches_glob

    options = command.options("-e --exclude --include --filter -f --exclude-from --files-from --chmod")
    if options.has("-n --dry-run --list-only --files-from") or len(options.operands) < 2:
        return
    *sources, target = options.operands
    skipped = options.values("--exclude")
    for source in sources:
        inside = f"{target}/{os.path.basename(source)}"
        if not command.is_folder(source):
            place(command, source, inside if command.is_folder(target) else target)
            continue
        names = set(disk.files_under(command.folder(source)))
        if options.has("--remove-source-files"):
            command.remove(source)
        if any(option.startswith("--del") for option in options.given):
            names.update(disk.files_under(command.folder(inside)))
        # Patterns start at the source's own name, unless a slash after it says to copy only what it holds.
        top = "" if os.path.basename(source) in ("", ".") else f"{os.path.basename(source)}/"
        copied = [name for name in sorted(names) if not matches_glob(top + name, skipped)]
        command.write(*(f"{inside}/{name}" for name in copied))


def rename(command: Command) -> None:
    """Follow Perl's `rename s/old/new/ FILES`, or util-linux's `rename OLD NEW FILES`."""
    options = command.options()
    if options.has("-n --no-act --nono") or not options.operands:
        return
    rule, *names = options.operands
    expression = rule[:1] in ("s", "y") and not rule[1:2].isalnum()
    for name in names if expression else [name for name in names[1:] if rule in name]:
        command.remove(name)
