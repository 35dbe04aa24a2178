"""The output of programs that list files."""

import os
import re

from goldguard.core.light import disk
from goldguard.core.light import git as query
from goldguard.guard.hook.shell.command import Command, Options
from goldguard.guard.hook.shell.globs import expand_braces
from goldguard.guard.hook.shell.programs.excludes import is_excluded
from goldguard.guard.hook.shell.programs.git import subcommand
from goldguard.guard.hook.shell.programs.git_commits import NAMES_ONLY
from goldguard.guard.hook.shell.state import UNKNOWN

GREP_VALUED = "-e --regexp -f -m -A -B -C --include --exclude --exclude-dir -g --glob -t --type"
TYPE_SUFFIXES = {"python": "py", "rust": "rs", "ts": "ts*", "js": "js*", "markdown": "md", "yaml": "y*ml"}
MAX_SEARCHED_BYTES = 64 * 2**20
MAX_REPEATS = 2


def _lines(names: list[str]) -> str:
    return "".join(f"{name}\n" for name in names)


def ls(command: Command) -> str:
    options = command.options()
    if options.has("-l -R"):
        return UNKNOWN
    names = []
    for word in options.operands or ["."]:
        if command.is_folder(word) and not options.has("-d"):
            names += [
                name for name in disk.entries(command.folder(word)) if name[0] != "." or options.has("-a -A")
            ]
        elif command.exists(word):
            names.append(word)
    return _lines(names)


def grep(command: Command, tracked: bool = False) -> str:
    options = command.options(GREP_VALUED)
    patterns, names = options.values("-e --regexp"), options.operands
    if not patterns and not options.has("--files"):
        patterns, names = names[:1], names[1:]
    expression = _expression(patterns, options, basic=command.name == "grep" and not options.has("-E -P"))
    inverted = options.has("-v --invert-match -L --files-without-match")
    if expression is None:
        return UNKNOWN
    only_names = options.has("-l --files-with-matches -L --files-without-match --files --name-only")
    sweeps = tracked or options.has("-r -R") or (command.name == "rg" and bool(names))
    if not only_names and (not sweeps or options.has("-c -h -q -v")):
        if names or sweeps or options.has("-c -o -n -q"):
            return UNKNOWN
        return _lines(
            [line for line in command.stdin().splitlines() if bool(expression.search(line)) != inverted]
        )
    files = (
        query.names(command.shell.cwd, "ls-files", "-z", "--", *names)
        if tracked
        else _searched(command, options, names)
    )
    found, budget = [], MAX_SEARCHED_BYTES
    for name in files:
        text = command.shell.read(name) if budget > 0 else UNKNOWN
        budget -= len(text)
        if text != UNKNOWN and bool(expression.search(text)) != inverted:
            found.append(name if only_names else f"{name}:{UNKNOWN}")
    return _lines(found)


def _expression(patterns: list[str], options: Options, basic: bool) -> re.Pattern[str] | None:
    """None if Python cannot read the pattern, or might take very long over it."""
    if options.has("-F --fixed-strings"):
        patterns = [re.escape(pattern) for pattern in patterns]
    elif basic:
        patterns = [
            re.sub(r"\\?[(){}|+?]", lambda sign: sign[0][1:] or "\\" + sign[0], text) for text in patterns
        ]
    text = "|".join(patterns).replace("\\<", r"\b").replace("\\>", r"\b").replace("[[:space:]]", r"\s")
    slow = re.search(r"(?<!\\)\)[*+{]", text) or any(
        len(re.findall(r"(?<!\\)[*+]", p)) > MAX_REPEATS for p in patterns
    )
    if UNKNOWN in text or options.has("-f") or "[[" in text or slow:
        return None
    text = rf"\b(?:{text})\b" if options.has("-w") else f"^(?:{text})$" if options.has("-x") else text
    try:
        return re.compile(text, re.MULTILINE | (re.IGNORECASE if options.has("-i --ignore-case") else 0))
    except re.error:
        return None


def _searched(command: Command, options: Options, names: list[str]) -> list[str]:
    globs = [form for pattern in options.values("--include -g --glob") for form in expand_braces(pattern)]
    only = [pattern for pattern in globs if not pattern.startswith("!")]
    only += [f"*.{TYPE_SUFFIXES.get(kind, kind)}" for kind in options.values("-t --type")]
    skipped = options.values("--exclude --exclude-dir") + [text[1:] for text in globs if text.startswith("!")]
    if command.name == "rg" and not options.has("--hidden"):
        skipped.append(".?*")
    files = []
    for name in names or [""]:
        if not command.is_folder(name or "."):
            files.append(name)
        elif command.name == "rg" or options.has("-r -R --recursive"):
            below = (os.path.join(name, inner) for inner in disk.files_under(command.folder(name)))
            files += [
                path
                for path in below
                if not is_excluded(path, skipped) and (not only or is_excluded(path, only))
            ]
    return files


def git(outer: Command) -> str:
    command = subcommand(outer)
    if command is None:
        return UNKNOWN
    cwd, options = command.shell.cwd, command.options("--diff-filter")
    if command.name == "grep":
        return grep(command, tracked=True)
    if command.name == "rev-parse" and command.args == ["--show-toplevel"]:
        return query.ask(cwd, "rev-parse", "--show-toplevel") or UNKNOWN
    if command.name == "ls-files" and not options.has("-m --modified -d --deleted -s -i"):
        which = [
            flag for flag in ("-o", "--others", "-c", "--cached", "--exclude-standard") if options.has(flag)
        ]
        return _lines(query.names(cwd, "ls-files", "-z", *which, "--", *options.operands))
    if options.operands and (
        command.name == "archive" or (command.name == "ls-tree" and options.has("--name-only"))
    ):
        # An archive is given as the list of its members, which is how `tar` reads it from a pipe.
        depth = ["-r"] if command.name == "archive" or options.has("-r") else []
        names = query.names(
            cwd, "ls-tree", "-z", "--name-only", *depth, "--end-of-options", *options.operands
        )
        return UNKNOWN if options.has("--prefix") else _lines(names)
    return _git_changes(command, options)


def _git_changes(command: Command, options: Options) -> str:
    cwd, paths = command.shell.cwd, options.after_dashes or []
    commits = options.operands[: len(options.operands) - len(paths)]
    if command.name not in ("diff", "show", "format-patch") or not commits or options.has("--stat"):
        return UNKNOWN
    # The index stands in for the work tree, a look at which could start the repository's filters.
    single = len(commits) == 1 and ".." not in commits[0]
    start = ["diff", *(["--cached"] if single else [])] if command.name == "diff" else ["show", "--format="]
    if options.has("--name-only"):
        kinds = [f"--diff-filter={kind}" for kind in options.values("--diff-filter")]
        return _lines(
            query.names(cwd, *start, *NAMES_ONLY, *kinds, "--end-of-options", *commits, "--", *paths)
        )
    plain = ("--no-ext-diff", "--no-textconv", "--no-color", "--src-prefix=a/", "--dst-prefix=b/")
    return query.ask(cwd, *start, *plain, "--end-of-options", *commits, "--", *paths) or UNKNOWN
