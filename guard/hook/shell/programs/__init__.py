"""What is known about each program.

To teach the hook a program, add its name to an entry here, or add an entry and its function. A key is
`module.function` in this package. Modules are imported only when a command needs them. A program that is
not listed is taken to write nothing, and the check after the call catches it if it does.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from goldguard.guard.hook.shell.command import Command, Result

# Programs that write files, change the shell's state, or start other programs.
HANDLERS = {
    "builtins.change_folder": "cd pushd popd",
    "builtins.read": "read mapfile readarray",
    "builtins.set_arguments": "set shift",
    "builtins.leave": "break continue return exit",
    "builtins.constant": "true false :",
    "builtins.evaluate": "eval source . trap",
    "files.remove": "rm unlink shred rimraf trash trash-put del-cli",
    "files.make_folder": "mkdir",
    "files.touch": "touch",
    "files.tee": "tee sponge",
    "files.copy": "cp install mv scp ditto",
    "files.link": "ln link",
    "files.rsync": "rsync",
    "files.rename": "rename",
    "outputs.named_output": (
        "sort shuf uniq curl wget iconv base64 xxd openssl pandoc json.tool truncate fallocate dos2unix"
        " unix2dos recode pytest py.test esbuild gcc cc zip ed red nano emacs"
    ),
    "outputs.dd": "dd",
    "archives.compress": "gzip gunzip bzip2 bunzip2 xz unxz lzma compress",
    "archives.tar": "tar bsdtar",
    "archives.unzip": "unzip",
    "editors.sed": "sed gsed",
    "editors.awk": "awk gawk mawk",
    "editors.vim": "vi vim nvim ex",
    "editors.replace": "sd",
    "editors.patch": "patch",
    "editors.apply_patch": "apply_patch applypatch",
    "formatters.formatter": (
        "black isort ruff autopep8 yapf autoflake pyupgrade docformatter codespell prettier eslint biome"
        " dprint oxlint standard stylelint gofmt goimports gofumpt golangci-lint go rustfmt cargo"
        " clang-format shfmt google-java-format ktlint rubocop mdformat markdownlint markdownlint-cli2 yq"
        " yamlfmt 2to3"
    ),
    "git.git": "git",
    "git.github": "gh",
    "find.find": "find gfind",
    "fd.fd": "fd fdfind",
    "wrappers.xargs": "xargs parallel",
    "wrappers.wrapper": (
        "env sudo doas timeout gtimeout nice ionice nohup time command builtin exec stdbuf setsid flock"
        " chronic busybox unbuffer watch xvfb-run cross-env npx bunx pnpx uvx shx"
    ),
    "wrappers.environment": "uv poetry pipenv pdm hatch rye pixi pipx conda mamba micromamba bundle coverage",
    "wrappers.with_script": "script su",
    "wrappers.shell": "sh bash zsh dash ksh ash",
    "task_runners.make": "make gmake",
    "task_runners.package_script": "npm pnpm yarn",
    "interpreters.python": "python pypy py",
    "interpreters.node": "node nodejs tsx ts-node bun deno",
    "interpreters.perl": "perl ruby php",
    "own_commands.goldguard": "goldguard invoke inv",
    "own_commands.nox": "nox",
    "own_commands.installer": "specify claude pip",
}

# Programs whose output can be told beforehand, for when it names files or is a script.
PRINTERS = {
    "text.echo": "echo",
    "text.printf": "printf",
    "text.cat": "cat tee",
    "text.select_lines": "sort uniq head tail tr",
    "text.cut": "cut",
    "text.path_part": "pwd dirname basename realpath readlink",
    "text.mktemp": "mktemp",
    "listings.ls": "ls",
    "listings.grep": "grep egrep fgrep rg",
    "listings.git": "git",
    "find.find_output": "find gfind",
    "fd.fd_output": "fd fdfind",
}


def plain_name(program: str) -> str:
    """The name without folder or version: `python` for `/usr/bin/python3.12`, `prettier` for `prettier@3`."""
    name = program.rpartition("/")[2].partition("@")[0].partition("==")[0]
    return name.rstrip("0123456789.") if name.startswith(("python", "pypy", "pip")) else name


def handler_for(
    program: str, name: str, is_function: bool = False
) -> Callable[[Command], Result | None] | None:
    key = "builtins.call_function" if is_function else _key(HANDLERS, name)
    return _load(key or ("interpreters.executable" if "/" in program else ""))  # type: ignore[no-any-return]


def printer_for(name: str) -> Callable[[Command], str] | None:
    return _load(_key(PRINTERS, name))  # type: ignore[no-any-return]


def _key(table: dict[str, str], name: str) -> str:
    return next((key for key, names in table.items() if name in names and name in names.split()), "")


def _load(key: str) -> Any:
    if not key:
        return None
    module, function = f"{__name__}.{key}".rsplit(".", 1)
    __import__(module)
    return getattr(sys.modules[module], function)
