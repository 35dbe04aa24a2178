"""Compressors, which replace a file, and archives, which land on files."""

import os

from goldguard.guard.hook.shell.command import Command, Options
from goldguard.guard.hook.shell.programs.excludes import matches_glob
from goldguard.guard.hook.shell.state import UNKNOWN

MAX_LISTED_BYTES = 32 * 2**20


def compress(command: Command) -> None:
    options = command.options("-S -T")
    if options.has("-c --stdout --to-stdout -l --list -t --test"):
        return
    for name in options.operands:
        if options.has("-d --decompress") or "un" in command.name:
            command.write(os.path.splitext(name)[0])
        if not options.has("-k --keep"):
            command.remove(name, recursive=options.has("-r --recursive"))


def tar(command: Command) -> None:
    args = list(command.args)
    if args and not args[0].startswith("-"):
        args[0] = "-" + args[0].replace("f", "") + ("f" if "f" in args[0] else "")
    options = Options(args, "-f --file -C --directory --exclude --strip-components -T -X")
    archive, folder = options.value("-f --file", "-"), options.value("-C --directory", ".")
    if options.has("-c --create -r -u"):
        command.write(*({archive} - {"-"}))
        for name in options.operands if options.has("--remove-files") else []:
            command.remove(os.path.join(folder, name))
    elif options.has("-x --extract --get") and not options.has("-O --to-stdout -k --keep-old-files"):
        strip = options.number("--strip-components", 0)
        for name in _chosen(_members(command, archive), options.operands, options.values("--exclude")):
            command.write(os.path.join(folder, *name.split("/")[strip:]))


def unzip(command: Command) -> None:
    options = command.options("-d -x -P")
    if options.operands and not options.has("-l -t -p -c -v -Z -n"):
        archive, *wanted = options.operands
        for name in _chosen(_members(command, archive), wanted, options.values("-x")):
            target = os.path.basename(name) if options.has("-j") else name
            command.write(os.path.join(options.value("-d"), target))


def _chosen(members: list[str], wanted: list[str], skipped: list[str]) -> list[str]:
    chosen = [name for name in members if not wanted or matches_glob(name, wanted)] if members else wanted
    return [name for name in chosen if not matches_glob(name, skipped)]


def _members(command: Command, archive: str) -> list[str]:
    if archive == "-":
        return [name for name in command.stdin().splitlines() if UNKNOWN not in name]
    import tarfile
    import zipfile

    path = command.folder(archive)
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > MAX_LISTED_BYTES:
            return []
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as zipped:
                return [name for name in zipped.namelist() if not name.endswith("/")]
        with tarfile.open(path) as packed:
            return [member.name for member in packed if not member.isdir()]
    except (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile):
        return []
