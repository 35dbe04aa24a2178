"""What is known about Python's library: the calls that write files, and those that build paths."""

import os

from goldguard.core.light import disk
from goldguard.guard.hook.shell.command import Command
from goldguard.guard.hook.shell.globs import glob
from goldguard.guard.hook.shell.state import UNKNOWN, bounded

OPENERS = ("open", "io.open", "codecs.open", "gzip.open", "tarfile.open", "zipfile.ZipFile")
STARTERS = """
    os.system os.popen pty.spawn subprocess.run subprocess.call subprocess.check_call subprocess.check_output
    subprocess.Popen
""".split()
# For each shell command, the functions and the methods of a path (with a dot in front) that do the same.
LIKE_COMMANDS = {
    "rm": "os.remove os.unlink .unlink",
    "rm -r": "shutil.rmtree",
    "tee": "os.truncate .write_text .write_bytes",
    "touch": ".touch",
    "mv": "shutil.move",
    "mv -T": "os.rename os.replace .rename .replace",
    "ln -s": "os.symlink",
    "cp": "shutil.copy shutil.copy2 shutil.copyfile",
    "cp -rT": "shutil.copytree",
}
COMMAND_OF = {name: line.split() for line, names in LIKE_COMMANDS.items() for name in names.split()}
SAVERS = ("to_csv", "to_json", "to_parquet", "savefig", "save")
UNCHANGED = ("sorted", "list", "tuple", "set", "reversed", "os.path.normpath", "os.fspath")


class PathText(str):
    """A `pathlib.Path`, whose `replace` moves a file."""


class FileText(str):
    """An open file, by its name."""


def _texts(values: list[object]) -> list[str]:
    return [str(value) if isinstance(value, str) else UNKNOWN for value in values]


def _run_like(command: Command, start: list[str], args: list[str]) -> None:
    paths = args[:2] if start[0] in ("mv", "ln", "cp") else args[:1]
    command.run([*start, "--", *paths])


def _open(command: Command, name: str, mode: object) -> FileText:
    if isinstance(mode, str) and set(mode.partition(":")[0]) & set("wax+"):
        command.write(name)
    return FileText(name)


def function(command: Command, name: str, args: list[object], keywords: dict[str, object]) -> object:
    named = [keywords[key] for key in ("file", "path", "src", "dst", "files", "args") if key in keywords]
    args = args + named
    first, words = args[0] if args else None, _texts(args) or [""]
    if name in OPENERS:
        return _open(command, words[0], keywords.get("mode", args[1] if len(args) > 1 else "r"))
    if name in COMMAND_OF:
        _run_like(command, COMMAND_OF[name], words)
    elif name in STARTERS:
        folder = _texts([keywords.get("cwd", "")])[0]
        if isinstance(first, list):
            command.run(_texts(first), folder)
        else:
            command.run_script(words[0], folder=folder)
    elif name.startswith("fileinput.") and keywords.get("inplace"):
        command.write(*(_texts(first) if isinstance(first, list) else words[:1]))
    elif name.startswith("goldguard."):
        command.run(["goldguard", *name.split("."), *(_texts(first) if isinstance(first, list) else words)])
    elif name in ("os.chdir", "contextlib.chdir"):
        command.shell.cwd = command.folder(words[0])
    elif name in UNCHANGED:
        return first
    return None if UNKNOWN in "".join(words) else _path_function(command, name, words)


def _path_function(command: Command, name: str, words: list[str]) -> object:
    match name.removeprefix("pathlib."):
        case "Path" | "PurePath":
            return PathText(os.path.normpath(bounded(os.path.join(*words))))
        case "Path.cwd" | "os.getcwd" | "os.path.abspath" | "os.path.realpath":
            return (PathText if name.endswith(".cwd") else str)(command.folder(words[0]))
        case "str" | "os.path.join":
            return bounded(os.path.join(*words))
        case "os.path.dirname" | "os.path.basename":
            return (os.path.basename if name.endswith("basename") else os.path.dirname)(words[0])
        case "glob.glob" | "glob.iglob":
            return glob(command.shell.cwd, words[0])
        case "os.listdir":
            return disk.entries(command.folder(words[0]))
        case "os.walk":
            inside = disk.files_under(command.folder(words[0]))
            found = (os.path.split(os.path.join(words[0], inner)) for inner in inside)
            return [[folder, None, [base]] for folder, base in found]
    return None


def attribute(owner: object, name: str) -> object:
    if not isinstance(owner, PathText) or UNKNOWN in owner:
        return None
    folder, base = os.path.split(owner)
    stem, suffix = os.path.splitext(base)
    parents = [PathText(owner.rsplit("/", up)[0]) for up in range(1, owner.count("/") + 1)]
    parts = {"parent": PathText(folder or "."), "parents": parents, "parts": owner.split("/")}
    return (parts | {"name": base, "stem": stem, "suffix": suffix}).get(name)


def method(
    command: Command, owner: object, name: str, args: list[object], keywords: dict[str, object]
) -> object:
    words = _texts(args)
    if name in SAVERS:
        command.write(*words[:1])
    elif isinstance(owner, list) and name == "append":
        owner.extend(args)
    elif isinstance(owner, dict) and name == "items":
        return [list(pair) for pair in owner.items()]
    elif isinstance(owner, PathText | FileText) and name in ("read", "read_text"):
        return command.shell.read(owner)
    elif isinstance(owner, PathText):
        if name == "open":
            return _open(command, owner, keywords.get("mode", args[0] if args else "r"))
        if f".{name}" not in COMMAND_OF:
            return _path_method(command, owner, name, words)
        _run_like(command, COMMAND_OF[f".{name}"], [owner, *words])
    elif isinstance(owner, str) and UNKNOWN not in owner:
        return _text_method(owner, name, args)
    return None


def _path_method(command: Command, path: str, name: str, words: list[str]) -> object:
    match name, words:
        case "resolve" | "absolute", _:
            return PathText(command.folder(path))
        case "as_posix", _:
            return str(path)
        case "joinpath", _:
            return PathText(os.path.join(path, *words))
        case "with_name", [base]:
            return PathText(os.path.join(os.path.dirname(path), base))
        case "with_suffix", [suffix]:
            return PathText(os.path.splitext(path)[0] + suffix)
        case "glob" | "rglob" | "iterdir", _:
            pattern = ("**/" if name == "rglob" else "") + (words or ["*"])[0]
            found = glob(command.folder(path), pattern, hidden=True)
            return [PathText(os.path.normpath(os.path.join(path, inner))) for inner in found]
    return None


def _text_method(text: str, name: str, args: list[object]) -> object:
    match name, args:
        case "startswith" | "endswith", [str() | list() as ends]:
            return getattr(text, name)(tuple(_texts(ends)) if isinstance(ends, list) else ends)
        case "replace", [str(old), str(new)] if old and UNKNOWN not in old:
            return bounded(text.replace(old, new)) if len(new) * text.count(old) < 2**20 else None
        case "format", _ if text.count("{}") == len(args):
            return bounded("".join(map(str.__add__, text.split("{}"), [*_texts(args), ""])))
        case "split", []:
            return text.split()
        case "join", [list(parts)]:
            return bounded(text.join(_texts(parts)))
    return None
