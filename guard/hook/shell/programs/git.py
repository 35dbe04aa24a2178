"""Git commands that change the work tree."""

import os

from goldguard.core import layout
from goldguard.guard.hook import patches
from goldguard.guard.hook.effects import CHECKOUT
from goldguard.guard.hook.shell.command import Command
from goldguard.guard.hook.shell.programs import git_commits
from goldguard.guard.hook.shell.programs.git_commits import git_names, record
from goldguard.guard.hook.shell.state import UNKNOWN

MOVES_FILES = "checkout switch restore reset merge rebase pull stash cherry-pick revert bisect am".split()
ONLY_HISTORY = ("add", "commit", "push", "update-ref", "update-index")


def subcommand(command: Command) -> Command | None:
    """The subcommand as a command of its own: `mv a b`, run in tests, for `git -C tests mv a b`."""
    options = command.options("-C -c --git-dir --work-tree --namespace", until_operand=True)
    folder = command.folder(os.path.join("", *options.values("-C")))
    if not options.operands or UNKNOWN in folder or options.has("--git-dir --work-tree"):
        return None
    return Command(command.shell.child(folder), options.operands, command.stdin)


def git(outer: Command) -> None:
    command = subcommand(outer)
    if command is None or (command.name == "stash" and command.args[:1] in (["list"], ["show"])):
        return
    if command.name in MOVES_FILES:
        command.effects.allowances.add(CHECKOUT)
        command.effects.folders.append(command.shell.cwd)
    if command.name in MOVES_FILES or command.name in ONLY_HISTORY:
        command.effects.changes_history = True
    if handler := SUBCOMMANDS.get(command.name):
        handler(command)


def github(command: Command) -> None:
    if command.args[:2] in (["pr", "checkout"], ["pr", "merge"], ["repo", "sync"]):
        command.effects.allowances.add(CHECKOUT)
        command.effects.changes_history = True


def _apply(command: Command) -> None:
    options = command.options("-p -C --directory --exclude --include --whitespace")
    only_looks = options.has("--check --stat --numstat --summary --cached --abort --continue")
    if only_looks and not options.has("--apply"):
        return
    from goldguard.guard.hook.shell.programs.excludes import matches_glob

    strip, only = options.number("-p", 1), options.values("--include")
    for source in options.operands or ["-"]:
        text = command.stdin() if source == "-" else command.shell.read(source)
        names = patches.diff_paths(text, strip)
        names = [os.path.join(options.value("--directory"), name) for name in names]
        names = [name for name in names if not matches_glob(name, options.values("--exclude"))]
        record(command, [name for name in names if not only or matches_glob(name, only)])


def _remove(command: Command) -> None:
    options = command.options()
    if options.operands and not options.has("-n --dry-run --cached"):
        record(command, git_names(command, "ls-files", "--full-name", "--", *options.operands))


def _move(command: Command) -> None:
    if not command.options().has("-n --dry-run"):
        command.run(["mv", *command.args])


def _clean(command: Command) -> None:
    options = command.options("-e --exclude")
    if options.has("-n --dry-run"):
        return
    which = [] if options.has("-x") else ["--exclude-standard", *(["--ignored"] if options.has("-X") else [])]
    which += [f"--exclude={pattern}" for pattern in options.values("-e --exclude")]
    for name in git_names(command, "ls-files", "--others", "--directory", *which, "--", *options.operands):
        # Our artifacts are made again when needed.
        if layout.ARTIFACTS not in name and (options.has("-d") or options.operands or not name.endswith("/")):
            command.remove(name)


def _print_to_file(command: Command) -> None:
    command.write(*command.options("--output").values("--output"))


SUBCOMMANDS = {
    "checkout": git_commits.checkout,
    "switch": git_commits.switch,
    "read-tree": git_commits.read_tree,
    "restore": git_commits.restore,
    "reset": git_commits.reset,
    "merge": git_commits.merge,
    "rebase": git_commits.merge,
    "pull": git_commits.pull,
    "cherry-pick": git_commits.replay,
    "revert": git_commits.replay,
    "stash": git_commits.stash,
    "apply": _apply,
    "am": _apply,
    "rm": _remove,
    "mv": _move,
    "clean": _clean,
    "diff": _print_to_file,
    "show": _print_to_file,
    "log": _print_to_file,
}
