"""Git commands that bring files from commits. Git itself is asked what the commits touch."""

import os

from goldguard.core import layout
from goldguard.core.light import git as query
from goldguard.guard.hook.effects import EDIT, MERGE, UNDO, UNSTASH, Write
from goldguard.guard.hook.shell.command import Command

SHARED_BRANCHES = ("main", "master", "develop", "trunk")
NAMES_ONLY = ("--name-only", "--no-renames", "--no-ext-diff")


def git_answer(command: Command, *args: str) -> str:
    """What git prints in the command's folder; empty if it fails."""
    return query.ask(command.shell.cwd, *args) or ""


def git_names(command: Command, subcommand: str, *args: str) -> list[str]:
    return query.names(command.shell.cwd, subcommand, "-z", *args)


def record(command: Command, names: list[str], how: str = EDIT) -> None:
    """Record writes to names from the top of the work tree, which is how git lists changes."""
    if top := names and git_answer(command, "rev-parse", "--show-toplevel"):
        command.effects.writes += [Write(os.path.join(top.rstrip("\n"), name), how=how) for name in names]


def _differing(command: Command, span: list[str], paths: list[str], *options: str) -> list[str]:
    # Commits are compared with each other only: a look at the work tree could start the repository's filters.
    flags = ["-r", *NAMES_ONLY, *options, "--end-of-options"]
    return git_names(command, "diff-tree", *flags, *span, "--", *paths)


def _is_commit(command: Command, word: str) -> bool:
    return bool(git_answer(command, "rev-parse", "--verify", "--end-of-options", f"{word}^{{tree}}"))


def _is_shared(command: Command, word: str) -> bool:
    """True for history that the team has accepted. Catching up with it is not tampering."""
    full = git_answer(command, "rev-parse", "--symbolic-full-name", "--verify", "--end-of-options", word)
    return word in SHARED_BRANCHES or word == "FETCH_HEAD" or full.startswith("refs/remotes/")


def _take_files(command: Command, source: str, paths: list[str], *options: str) -> None:
    for path in paths:
        command.write_tree(path, how=UNDO)
    if paths and source not in ("", "HEAD", "@"):
        matching = _differing(command, ["HEAD", source], [], *options)
        here = git_names(command, "ls-files", "--full-name", f"--with-tree={source}", "--", *paths)
        record(command, sorted(set(matching) & set(here)))


def switch(command: Command) -> None:
    """Follow `-B` and `-C` as a reset if they name the current branch. Going to another one is free."""
    options = command.options("-B -C --force-create")
    if options.values("-B -C --force-create") == [layout.branch_name(command.shell.cwd)]:
        reset(Command(command.shell, ["reset", "--hard", *options.operands]))


def read_tree(command: Command) -> None:
    options = command.options()
    if options.has("-u") and options.operands:
        record(command, _differing(command, ["HEAD", options.operands[-1]], []))


def checkout(command: Command) -> None:
    switch(command)
    options = command.options("-b -B --orphan")
    paths = options.after_dashes
    before = options.operands[: len(options.operands) - len(paths)]
    if before and not paths and not _is_commit(command, before[0]):
        before, paths = [], before
    _take_files(command, "".join(before[:1]), before[1:] + paths, "--diff-filter=d")


def restore(command: Command) -> None:
    options = command.options("-s --source")
    if options.has("-W --worktree") or not options.has("-S --staged"):
        _take_files(command, options.value("-s --source"), options.operands)


def reset(command: Command) -> None:
    options = command.options()
    if not options.has("--hard --merge --keep"):
        return
    command.write_tree(".", how=UNDO)
    target = (options.operands or ["HEAD"])[0]
    branch = layout.branch_name(command.shell.cwd)
    if target not in ("@{u}", "@{upstream}") and not target.endswith(f"/{branch}"):
        record(command, _differing(command, ["HEAD", target], []))


def merge(command: Command) -> None:
    options = command.options("-m -s -X -F --strategy --strategy-option --onto -x --exec")
    onto = options.values("--onto") or options.operands[:1]
    for source in options.operands if command.name == "merge" else onto:
        base = git_answer(command, "merge-base", "--end-of-options", "HEAD", source)
        if base and not _is_shared(command, source):
            record(command, _differing(command, [base.strip(), source], []), MERGE)


def pull(command: Command) -> None:
    operands = command.options("-s -X").operands
    if operands[:1] == ["."]:
        merge(Command(command.shell, ["merge", *operands[1:]]))


def replay(command: Command) -> None:
    commits = command.options("-m --mainline -X --strategy").operands
    listing = git_answer(command, "rev-list", "--no-walk", "--end-of-options", *commits, "--")
    for commit in listing.split()[:100]:
        touched = _differing(command, [commit], [], "--no-commit-id")
        record(command, touched, MERGE if command.name == "cherry-pick" else EDIT)


def stash(command: Command) -> None:
    options = command.options("-m --message")
    for path in options.after_dashes or ["."]:
        command.write_tree(path, how=UNDO)
    if options.operands[:1] in (["pop"], ["apply"]):
        entry = (options.operands[1:] or ["0"])[0]
        entry = f"stash@{{{entry}}}" if entry.isdecimal() else entry
        record(command, _differing(command, [f"{entry}^", entry], []), UNSTASH)
