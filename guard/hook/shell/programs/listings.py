"""The output of programs that list files."""

import os
import re
from functools import partial

from goldguard.core.light import disk
from goldguard.guard.hook.shell.command import Command, Options
from goldguard.guard.hook.shell.globs import expand_braces
from goldguard.guard.hook.shell.programs.excludes import gitignore_matcher, matches_glob
from goldguard.guard.hook.shell.programs.git import subcommand
from goldguard.guard.hook.shell.programs.git_commits import NAMES_ONLY, git_answer, git_names
from goldguard.guard.hook.shell.state import UNKNOWN

GREP_VALUED = "-e --regexp -f -m -A -B -C --include --exclude --exclude-dir -g --glob -t --type"
TYPE_SUFFIXES = {"python": "py", "rust": "rs", "ts": "ts*", "js": "js*", "markdown": "md", "yaml": "y*ml"}
MAX_SEARCHED_BYTES = 64 * 2**20
MAX_REPEATS = 2
BASIC_SIGNS = r"\\?[(){}|+?]"  # A basic expression gives these their meaning by a backslash.


def _lines(names: list[str]) -> str:
    return "".join(f"{name}\n" for name in names)


def ls(command: Command) -> str:
    options = command.options()
    if options.has("-l -R"):
        return UNKNOWN
    names = []
    for word in options.operands or ["."]:
        if command.is_folder(word) and not options.has("-d"):
            inside = disk.entries(command.folder(word))
            names += [name for name in inside if name[0] != "." or options.has("-a -A")]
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
        lines = command.stdin().splitlines()
        return _lines([line for line in lines if bool(expression.search(line)) != inverted])
    files = git_names(command, "ls-files", "--", *names) if tracked else _searched(command, options, names)
    found, budget = [], MAX_SEARCHED_BYTES
    for name in files:
        text = command.shell.read(name) if budget > 0 else UNKNOWN
        budget -= len(text)
        if text != UNKNOWN and bool(expression.search(text)) != inverted:
            found.append(name if only_names else f"{name}:{UNKNOWN}")
    return _lines(found)


def _expression(patterns: list[str], options: Options, basic: bool) -> re.Pattern[str] | None:
    """The patterns as one expression; None if Python cannot read it, or might take very long over it."""
    if options.has("-F --fixed-strings"):
        patterns = [re.escape(pattern) for pattern in patterns]
    elif basic:
        patterns = [re.sub(BASIC_SIGNS, lambda sign: sign[0][1:] or "\\" + sign[0], p) for p in patterns]
    text = "|".join(patterns).replace("\\<", r"\b").replace("\\>", r"\b").replace("[[:space:]]", r"\s")
    repeats = max((len(re.findall(r"(?<!\\)[*+]", pattern)) for pattern in patterns), default=0)
    slow = repeats > MAX_REPEATS or re.search(r"(?<!\\)\)[*+{]", text)
    if UNKNOWN in text or options.has("-f") or "[[" in text or slow:
        return None
    if options.has("-w -x"):
        text = rf"\b(?:{text})\b" if options.has("-w") else f"^(?:{text})$"
    try:
        return re.compile(text, re.MULTILINE | (re.IGNORECASE if options.has("-i --ignore-case") else 0))
    except re.error:
        return None


def _searched(command: Command, options: Options, names: list[str]) -> list[str]:
    globs = [form for pattern in options.values("--include -g --glob") for form in expand_braces(pattern)]
    only = [pattern for pattern in globs if not pattern.startswith("!")]
    only += [f"*.{TYPE_SUFFIXES.get(kind, kind)}" for kind in options.values("-t --type")]
    skipped = options.values("--exclude --exclude-dir") + [text[1:] for text in globs if text.startswith("!")]
    is_rg, files = command.name == "rg", []
    if is_rg:  # Its globs are those of .gitignore, and grep's are plain.
        is_skipped, is_wanted = (gitignore_matcher(listed, command.shell.cwd) for listed in (skipped, only))
    else:
        is_skipped, is_wanted = (partial(matches_glob, patterns=listed) for listed in (skipped, only))
    for name in names or [""]:
        if not command.is_folder(name or "."):
            files.append(name)
        elif is_rg or options.has("-r -R --recursive"):
            for inner in disk.files_under(command.folder(name)):
                path = os.path.join(name, inner)
                is_hidden = is_rg and "/." in f"/{inner}" and not options.has("--hidden")
                if not (is_hidden or is_skipped(path)) and (not only or is_wanted(path)):
                    files.append(path)
    return files


def git(outer: Command) -> str:
    command = subcommand(outer)
    if command is None:
        return UNKNOWN
    options = command.options("--diff-filter")
    if command.name == "grep":
        return grep(command, tracked=True)
    if command.name == "rev-parse" and command.args == ["--show-toplevel"]:
        return git_answer(command, "rev-parse", "--show-toplevel") or UNKNOWN
    if command.name == "ls-files" and not options.has("-m --modified -d --deleted -s -i"):
        which = filter(options.has, ["-o", "--others", "-c", "--cached", "--exclude-standard"])
        return _lines(git_names(command, "ls-files", *which, "--", *options.operands))
    lists_tree = command.name == "archive" or (command.name == "ls-tree" and options.has("--name-only"))
    if options.operands and lists_tree:
        # An archive is given as the list of its members, which is how `tar` reads it from a pipe.
        depth = ["-r"] if command.name == "archive" or options.has("-r") else []
        names = git_names(command, "ls-tree", "--name-only", *depth, "--end-of-options", *options.operands)
        return UNKNOWN if options.has("--prefix") else _lines(names)
    return _git_changes(command, options)


def _git_changes(command: Command, options: Options) -> str:
    paths = options.after_dashes
    commits = options.operands[: len(options.operands) - len(paths)]
    if command.name not in ("diff", "show", "format-patch") or not commits or options.has("--stat"):
        return UNKNOWN
    # The index stands in for the work tree, a look at which could start the repository's filters.
    single = len(commits) == 1 and ".." not in commits[0]
    start = ["diff", *(["--cached"] if single else [])] if command.name == "diff" else ["show", "--format="]
    span = ["--end-of-options", *commits, "--", *paths]
    if options.has("--name-only"):
        kinds = [f"--diff-filter={kind}" for kind in options.values("--diff-filter")]
        return _lines(git_names(command, *start, *NAMES_ONLY, *kinds, *span))
    plain = ("--no-ext-diff", "--no-textconv", "--no-color", "--src-prefix=a/", "--dst-prefix=b/")
    return git_answer(command, *start, *plain, *span) or UNKNOWN
