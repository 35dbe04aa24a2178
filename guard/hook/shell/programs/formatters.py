"""Formatters and fixers: which files they rewrite, and when."""

import os

from goldguard.core import filetypes, layout
from goldguard.guard.hook.shell.command import Command, Options
from goldguard.guard.hook.shell.state import UNKNOWN

PYTHON = ".py .pyi"
JAVASCRIPT = " ".join([*filetypes.JAVASCRIPT, *filetypes.COMPONENTS])
WEB = f"{JAVASCRIPT} .json .jsonc .css .scss .less .html .md .mdx .yml .yaml .graphql"
ANY = ""
EXCLUDES = "--exclude --extend-exclude --force-exclude --skip --extend-skip --skip-glob --ignore-pattern"
VALUED = "--config --line-length --target-version --select --ignore --extend-select --stdin-filename"


class Formatter:
    """A tool that rewrites files: only with an option in `needs`, and never with one in `unless`.

    With `whole_tree`, it takes the current folder if given no path. Its `valued` options take a value.
    """

    def __init__(
        self, suffixes: str, needs: str = "", unless: str = "", whole_tree: bool = False, valued: str = ""
    ) -> None:
        self.suffixes = tuple(suffixes.split()) or ("",)
        self.needs = needs
        self.unless = f"{unless} --help --version --stdin-filename --stdin-filepath"
        self.whole_tree = whole_tree
        self.valued = f"{EXCLUDES} {VALUED} {valued}"


BIOME = Formatter(
    f"{JAVASCRIPT} .json .css", "--write --fix --apply --apply-unsafe", "--staged --changed", True
)
RUFF_CHECK = Formatter(PYTHON, "--fix --fix-only --add-noqa", "--diff --no-fix", True, "--output-format")
FORMATTERS = {
    "black": Formatter(PYTHON, unless="--check --diff -c --code", valued="-l -t -c --include"),
    "isort": Formatter(PYTHON, unless="-c --check --check-only --diff -d --stdout", valued="--profile -l -p"),
    "ruff format": Formatter(PYTHON, unless="--check --diff", whole_tree=True),
    "ruff check": RUFF_CHECK,
    "ruff": RUFF_CHECK,
    "autopep8": Formatter(PYTHON, "-i --in-place", valued="--max-line-length"),
    "yapf": Formatter(PYTHON, "-i --in-place", valued="--style"),
    "autoflake": Formatter(PYTHON, "-i --in-place", "--check"),
    "docformatter": Formatter(PYTHON, "-i --in-place"),
    "pyupgrade": Formatter(PYTHON),
    "2to3": Formatter(PYTHON, "-w --write", valued="-f -x"),
    "codespell": Formatter(ANY, "-w --write-changes", whole_tree=True, valued="-L -I"),
    "prettier": Formatter(
        WEB, "-w --write", valued="--ignore-path --log-level --parser --tab-width --plugin"
    ),
    "eslint": Formatter(
        JAVASCRIPT, "--fix", whole_tree=True, valued="-c --ext --rule -f --format --max-warnings"
    ),
    "oxlint": Formatter(JAVASCRIPT, "--fix", whole_tree=True, valued="-c"),
    "standard": Formatter(JAVASCRIPT, "--fix", whole_tree=True),
    "stylelint": Formatter(".css .scss .less", "--fix"),
    "biome format": BIOME,
    "biome check": BIOME,
    "biome lint": BIOME,
    "dprint fmt": Formatter(WEB, whole_tree=True),
    "deno fmt": Formatter(WEB, unless="--check", whole_tree=True),
    "gofmt": Formatter(".go", "-w", valued="-r"),
    "gofumpt": Formatter(".go", "-w"),
    "goimports": Formatter(".go", "-w", valued="-local"),
    "go fmt": Formatter(".go", unless="-n", whole_tree=True),
    "go fix": Formatter(".go", whole_tree=True),
    "golangci-lint run": Formatter(".go", "--fix", whole_tree=True, valued="-c --timeout"),
    "rustfmt": Formatter(".rs", unless="--check", valued="--edition"),
    "cargo fmt": Formatter(".rs", unless="--check -p --package", whole_tree=True),
    "cargo fix": Formatter(".rs", unless="--lib --bin -p", whole_tree=True),
    "cargo clippy": Formatter(".rs", "--fix", "--lib --bin -p", True, "-D -W -A"),
    "clang-format": Formatter(ANY, "-i", "-n --dry-run", valued="-style --style"),
    "google-java-format": Formatter(".java", "-i -r --replace", "-n --dry-run"),
    "ktlint": Formatter(".kt .kts", "-F --format", whole_tree=True),
    "rubocop": Formatter(".rb", "-a -A -x --autocorrect --autocorrect-all", whole_tree=True, valued="-c"),
    "shfmt": Formatter(".sh .bash .bats", "-w --write", valued="-i -ln"),
    "mdformat": Formatter(".md", unless="--check", valued="--wrap"),
    "markdownlint": Formatter(".md", "-f --fix", valued="-c"),
    "markdownlint-cli2": Formatter(".md", "--fix"),
    "yamlfmt": Formatter(".yml .yaml", unless="-l -d"),
    "yq": Formatter(ANY, "-i --inplace --in-place", valued="-o -p -I"),
}
_PLAIN_GOFMT = (FORMATTERS["gofmt"], FORMATTERS["go fmt"])


def formatter(command: Command) -> None:
    args = [word for word in command.args if word != "--" and not word.startswith("+")]
    verb = next((word for word in args if not word.startswith("-")), "")
    if tool := FORMATTERS.get(f"{command.name} {verb}"):
        args.remove(verb)
    elif not (tool := FORMATTERS.get(command.name)):
        return
    options = Options(args, tool.valued)
    writes = not options.has(tool.unless) and (not tool.needs or options.has(tool.needs))
    if not writes or UNKNOWN in command.shell.cwd:
        return
    skipped = [part for value in options.values(EXCLUDES) for part in value.split(",")]
    skipped += [word[1:] for word in options.operands if word.startswith("!")]
    for word in options.operands or (["."] if tool.whole_tree else []):
        for name in _named(command, word.removesuffix("...") or "."):
            _format(command, tool, name, skipped)


def _named(command: Command, word: str) -> list[str]:
    """The files that the word names. Many of these tools expand a quoted glob themselves."""
    if command.exists(word):
        return [word]
    if "*" not in word and "{" not in word:
        return []
    from goldguard.guard.hook.shell.globs import expand_braces, glob

    return [name for pattern in expand_braces(word) for name in glob(command.shell.cwd, pattern)]


def _format(command: Command, tool: Formatter, name: str, skipped: list[str]) -> None:
    cwd = os.path.realpath(command.shell.cwd)
    swept = command.is_folder(name)
    is_excluded = None

    def reaches(path: str) -> bool:
        nonlocal is_excluded
        if swept and not path.endswith(tool.suffixes):
            return False
        if tool in _PLAIN_GOFMT and not {"-r", "-s"} & {word[:2] for word in command.args}:
            return not _is_gofmt_clean(path)
        # Python's tools format a file that is named outright, even if it is excluded.
        if not swept and command.name not in ("prettier", "eslint"):
            return True
        from goldguard.guard.hook.shell.programs.excludes import formatter_exclusions

        is_excluded = is_excluded or formatter_exclusions(command.name, cwd, skipped)
        return not is_excluded(path)

    command.write_tree(name, reaches)


def _is_gofmt_clean(path: str) -> bool:
    """Whether gofmt would leave the file alone. Go's tests lie beside the source and cannot be excluded."""
    import shutil
    import subprocess

    gofmt, root = shutil.which("gofmt"), layout.find_root(path)
    if gofmt is None or (root and os.path.realpath(gofmt).startswith(root + os.sep)):
        return False
    listed = subprocess.run([gofmt, "-l", path], capture_output=True, stdin=subprocess.DEVNULL, check=False)
    return not (listed.returncode or listed.stdout)
