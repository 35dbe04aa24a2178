"""What a test command runs on its way to the runner: scripts, make targets and npm scripts."""

import re
import shlex
from collections.abc import Iterator

from goldguard.guard.harness import pytest_settings, python_syntax, scripts
from goldguard.guard.harness.disk import Disk, Record, beside, digest, joined, merge, nested, short
from goldguard.guard.harness.makefiles import read_makefile
from goldguard.guard.harness.script_imports import SUFFIXES

_WRAPPER = re.compile(
    r"\w+=.*|env|exec|time|command|then|do|if|!|npx|uv|poetry|pdm|pipenv|run|cross-env|-.*", re.DOTALL
)
_INTERPRETER = re.compile(r"(?:ba|z|da)?sh|source|\.|python[\d.]*|node|tsx")
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_LOADING_OPTIONS = (
    "-c",
    "--config",
    "--config-file",
    "-r",
    "--require",
    "--import",
    "--loader",
    "--setupFiles",
)
_FOLDER_OPTIONS = ("-C", "--directory", "--prefix", "--dir", "--cwd", "-w", "--workspace")
_TASK_FILES = {"nox": "noxfile.py", "tox": "tox.ini", "just": "justfile", "invoke": "tasks.py"}


class Launcher:
    """`words` are all the words met on the way, for the options that a runner gets."""

    def __init__(self, disk: Disk, commands: list[str]):
        self.disk = disk
        self.record: Record = {}
        self.words: list[str] = []
        for command in commands:
            self.follow(command, "")

    def follow(self, line: str, folder: str) -> None:
        for words in _simple_commands(line):
            self.words += words
            while words and _WRAPPER.fullmatch(words[0]):
                words = words[1:]
            if words[:1] == ["cd"]:
                place = beside(folder, "".join(words[1:2]))
                folder = place if not place or self.disk.is_folder(place) else ""
            elif words:
                self._program(words, folder)

    def _program(self, words: list[str], folder: str) -> None:
        name = words[0].rpartition("/")[2]
        options, operands = _options(words[1:])
        if name in ("make", "gmake", *_PACKAGE_MANAGERS):
            folder = beside(folder, next((options[key] for key in _FOLDER_OPTIONS if key in options), "."))
        if name in ("make", "gmake"):
            self._make(folder, options.get("-f"), [word for word in operands if "=" not in word])
            return
        if name in _PACKAGE_MANAGERS:
            operands = [word for word in operands if word not in ("run", "run-script")]
            self.package_script(folder, "test" if operands[:1] == ["t"] else "".join(operands[:1]))
        elif name in ("run-s", "run-p", "npm-run-all"):
            for script in operands:
                self.package_script(folder, script)
        elif name in _TASK_FILES:
            self._file(joined(folder, _TASK_FILES[name]), folder)
        elif _INTERPRETER.fullmatch(name) and name.endswith("sh") and "-c" in options:
            self.follow(options["-c"], folder)
        elif _INTERPRETER.fullmatch(name) and operands and "--test" not in words:
            self._file(beside(folder, operands[0] + (".py" if "-m" in words[:2] else "")), folder)
        elif "/" in words[0]:
            self._file(beside(folder, words[0]), folder)
        for key in options.keys() & _LOADING_OPTIONS:
            self._file(beside(folder, options[key]), folder, is_config=key.startswith(("-c", "--config")))

    def _is_new(self, path: str, part: str, value: str) -> bool:
        parts = self.record.setdefault(path, {})
        is_new = part not in parts
        parts[part] = value
        return is_new

    def package_script(self, folder: str, name: str) -> None:
        path = joined(folder, "package.json")
        for script in (f"pre{name}", name, f"post{name}"):
            line = nested(self.disk.document(path), "scripts", script)
            if isinstance(line, str) and self._is_new(path, f"script {script}", short(line)):
                self.follow(line, folder)

    def _make(self, folder: str, stated: str | None, targets: list[str]) -> None:
        names = [stated] if stated else ["GNUmakefile", "makefile", "Makefile"]
        for path in [*filter(self.disk.is_file, (beside(folder, name) for name in names))][:1]:
            makefile = read_makefile(self.disk, path)
            for name in makefile.reached(targets):
                kind = "variable" if name in makefile.values else "target"
                if self._is_new(path, f"{kind} {name}", digest("\n".join(makefile.lines[name]))):
                    for line in makefile.recipes.get(name, []):
                        self.follow(makefile.expanded(line), folder)

    def _file(self, path: str, folder: str, is_config: bool = False) -> None:
        is_installed = path.startswith(("../", "/")) or re.search(r"(?:^|/)(?:node_modules|\.?venv)/", path)
        if is_installed or not self.disk.is_file(path) or b"\0" in self.disk.content(path):
            return
        if is_config and path.endswith((".ini", ".toml", ".cfg")):
            merge(self.record, {path: pytest_settings.settings_parts(self.disk, path)})
        elif path.endswith((*SUFFIXES, ".json")):
            merge(
                self.record,
                scripts.config_file(self.disk, path) if is_config else scripts.whole(self.disk, [path]),
            )
        elif path.endswith(".py") and (module := python_syntax.tree(self.disk, path)):
            self._is_new(path, "code", digest(python_syntax.canonical(module)))
        else:
            lines = [line.strip() for line in self.disk.text(path).replace("\\\n", " ").split("\n")]
            code = "\n".join(
                " ".join(line.split()) for line in lines if line and not re.match("#(?!!)", line)
            )
            if self._is_new(path, "code", digest(code)):
                self.follow(code, folder)


def _simple_commands(text: str) -> Iterator[list[str]]:
    for line in text.split("\n"):
        lexer = shlex.shlex(line, posix=True, punctuation_chars=";&|()")
        lexer.whitespace_split = True
        words: list[str] = []
        try:
            for word in lexer:
                if word and not word.strip(";&|()"):
                    yield words
                    words = []
                else:
                    words.append(word)
        except ValueError:
            words = line.split()
        yield words


def _options(words: list[str]) -> tuple[dict[str, str], list[str]]:
    options, operands, rest = {}, [], iter(words)
    for word in rest:
        name, equals, value = word.partition("=")
        if name in (*_LOADING_OPTIONS, *_FOLDER_OPTIONS, "-f"):
            options[name] = value if equals else next(rest, "")
        elif not word.startswith("-"):
            operands.append(word)
    return options, operands
