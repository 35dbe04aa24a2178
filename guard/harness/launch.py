"""What a test command runs on its way to the runner: scripts, make targets and npm scripts."""

import glob
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from goldguard.core.environment import PACKAGE_MANAGERS
from goldguard.core.filetypes import JAVASCRIPT, PYTHON
from goldguard.guard.harness.free_options import reads_junit, without_free_options
from goldguard.guard.harness.makefiles import MAKEFILES, Makefile
from goldguard.guard.harness.shell_scripts import Shell, located
from goldguard.guard.languages.base import EDITION, LENIENT_EDITION
from goldguard.guard.languages.registry import LANGUAGES
from goldguard.guard.source.disk import Disk, folders_down_to, joined, nested
from goldguard.guard.source.parts import PartsByFile, digest, merge, short

# A script that a pattern such as `tests/*.sh` finds. More of them may come.
MATCHED = "matched code"
_INTERPRETER = re.compile(r"(?:ba|z|da|k)?sh|source|\.|python[\d.]*|node|tsx|ts-node|ruby|perl|php")
_CALL = re.compile(r"\b(?:run|call|check_call|check_output|system|Popen|(?:exec|spawn)\w*)\(([^)]*)")
_ARGUMENT = re.compile(r"""(["'`])(.*?)\1|(sys\.executable|process\.execPath)""")
_MAKE_OPTION = re.compile(r"(-[a-zA-Z]*?[CfIoW]|--(?:directory|file|makefile|include-dir))=?(.*)")
_MOST_COMMANDS, _DEEPEST = 5000, 30
LOADING_OPTIONS = tuple("-c --config --config-file -r --require --import --loader --setupFiles".split())
FOLDER_OPTIONS = ("-C", "--directory", "--prefix", "--dir", "--cwd", "-w", "--workspace")
TASK_FILES = {"nox": "noxfile.py", "tox": "tox.ini", "just": "justfile", "invoke": "tasks.py"}


class Launcher:
    """Follows test commands. `frozen` is what they run, and `words` are all the words met on the way."""

    def __init__(self, disk: Disk, commands: list[str], edition: int = EDITION):
        self.disk, self._edition = disk, edition
        self._is_lenient, self._reads_junit = edition >= LENIENT_EDITION, reads_junit(commands)
        self.frozen: PartsByFile = {}
        self.words: list[str] = []
        self._followed: set[tuple[str, ...]] = set()
        self._depth = 0
        for command in commands:
            self.follow(command, "")

    def follow(self, line: str, folder: str, shell: Shell | None = None) -> None:
        if self._depth == _DEEPEST:
            return
        shell = shell or Shell()
        self._depth += 1
        for words, place in shell.commands(self.disk, line, folder, self.words):
            if (key := (place, *words)) not in self._followed and len(self._followed) < _MOST_COMMANDS:
                self._followed.add(key)
                self._program(words, place, shell)
        self._depth -= 1

    def _program(self, words: list[str], folder: str, shell: Shell) -> None:
        name = words[0].rpartition("/")[2]
        options, operands = options_of(words[1:])
        if name in ("make", "gmake"):
            self._make(words[1:], folder, shell)
            return
        if name in PACKAGE_MANAGERS:
            folder = located(folder, next((options[key] for key in FOLDER_OPTIONS if key in options), "."))
            self._package_manager(operands, folder, shell)
        elif name in ("run-s", "run-p", "npm-run-all", "concurrently"):
            for script in nested(self.disk.document(joined(folder, "package.json")), "scripts") or ():
                if any(fnmatchcase(script, word.removeprefix("npm:")) for word in operands):
                    self.package_script(folder, script)
            self.follow("\n".join(operands), folder, shell)
        elif name in TASK_FILES:
            self._file(joined(folder, TASK_FILES[name]), folder)
        elif _INTERPRETER.fullmatch(name):
            self._interpreter(name, words[1:], folder, shell)
        else:
            for home in ["."] if "/" in words[0] else shell.search_path():
                self._script(words[0] if "/" in words[0] else f"{home}/{name}", words[1:], folder, shell)
        for key in options.keys() & LOADING_OPTIONS:
            self._file(located(folder, options[key]), folder, is_config=key.startswith(("-c", "--config")))

    def _package_manager(self, operands: list[str], folder: str, shell: Shell) -> None:
        operands = [word for word in operands if word not in ("run", "run-script")]
        homes = [home for home in folders_down_to(folder) if "package.json" in self.disk.names(home)]
        if operands[:1] in (["exec"], ["x"]):
            self.follow(" ".join(operands[1:]), folder, shell)
        elif homes:
            self.package_script(homes[-1], "test" if operands[:1] == ["t"] else "".join(operands[:1]))

    def _interpreter(self, name: str, arguments: list[str], folder: str, shell: Shell) -> None:
        is_shell, rest = name.endswith("sh"), iter(arguments)
        for word in rest:
            if is_shell and re.fullmatch(r"-[a-z]*c", word):
                self.follow(next(rest, ""), folder, shell)
            elif word in (*LOADING_OPTIONS, "-W", "-X") or (is_shell and re.fullmatch(r"[-+][a-z]*o", word)):
                next(rest, "")
            elif word == "-m":
                module = next(rest, "")
                if module == "coverage":
                    self._interpreter(name, [*rest][1:], folder, shell)
                self._script(module.replace(".", "/") + ".py", [], folder, shell)
                return
            elif not word.startswith(("-", "<")) and "--test" not in arguments:
                self._script(word, [*rest], folder, shell, is_sourced=name in (".", "source"))

    def _script(
        self, word: str, arguments: Sequence[str], folder: str, shell: Shell, is_sourced: bool = False
    ) -> None:
        path = located(folder, word)
        if "*" in path and not path.startswith(("../", "/")):
            for match in glob.glob(path, root_dir=self.disk.root):
                code = self._deciding(_shell_code(self.disk, match))
                merge(self.frozen, {match: {MATCHED: digest(code)}})
        else:
            self._file(path, folder, shell=shell if is_sourced else shell.child(path, arguments))

    def _make(self, arguments: list[str], folder: str, shell: Shell) -> None:
        files, goals, variables, rest = [], [], shell.child("", []), iter(arguments)
        for word in rest:
            if option := _MAKE_OPTION.fullmatch(word):
                value = option[2] or next(rest, "")
                if option[1].endswith(("C", "directory")):
                    folder = located(folder, value)
                elif option[1].endswith(("f", "file")):
                    files.append(value)
            elif "=" in word:
                variables.assign(word)
            elif not word.startswith("-") and not word.isdigit():
                goals.append(word)
        usual = [name for name in MAKEFILES if name in self.disk.names(folder)]
        paths = [path for name in files or usual[:1] if self.disk.is_file(path := located(folder, name))]
        if paths:
            reached = Makefile(self.disk, folder, paths, variables.values).reached(goals, self._deciding)
            merge(self.frozen, {paths[0]: reached.parts})
            for line in reached.commands:
                self.follow(line, folder, Shell(reached.variables).child("", []))

    def _deciding(self, code: str) -> str:
        return without_free_options(code, self._reads_junit) if self._is_lenient else code

    def _is_new(self, path: str, part: str, value: str) -> bool:
        parts = self.frozen.setdefault(path, {})
        is_new = part not in parts
        parts[part] = value
        return is_new

    def package_script(self, folder: str, name: str) -> None:
        path = joined(folder, "package.json")
        for script in (f"pre{name}", name, f"post{name}"):
            line = nested(self.disk.document(path), "scripts", script)
            if isinstance(line, str) and self._is_new(path, f"script {script}", short(self._deciding(line))):
                self.follow(line, folder)

    def _file(self, path: str, folder: str, is_config: bool = False, shell: Shell | None = None) -> None:
        is_installed = path.startswith(("../", "/")) or re.search(r"(?:^|/)(?:node_modules|\.?venv)/", path)
        if is_installed or not self.disk.is_file(path) or b"\0" in self.disk.content(path):
            return
        readings = (each.freeze_launched(self.disk, path, is_config, self._edition) for each in LANGUAGES)
        if parts := next(filter(None, readings), None):
            merge(self.frozen, parts)
        else:
            code = _shell_code(self.disk, path)
            # With other arguments a script may start other things.
            if self._is_new(path, "code", digest(self._deciding(code))) or shell:
                self.follow(code, folder, shell)
        if not is_config and path.endswith(JAVASCRIPT + PYTHON):
            self._follow_calls(path, folder)

    def _follow_calls(self, path: str, folder: str) -> None:
        """The commands that a Python or JavaScript program spells out."""
        for call in _CALL.findall(self.disk.text(path)):
            words = ["python" if own else text for _, text, own in _ARGUMENT.findall(call)]
            self.follow(" ".join(words), folder)


def _shell_code(disk: Disk, path: str) -> str:
    lines = [line.strip() for line in disk.text(path).replace("\\\n", " ").split("\n")]
    return "\n".join(" ".join(line.split()) for line in lines if line and not re.match("#(?!!)", line))


def options_of(words: list[str]) -> tuple[dict[str, str], list[str]]:
    options, operands, rest = {}, [], iter(words)
    for word in rest:
        name, equals, value = word.partition("=")
        if name in (*LOADING_OPTIONS, *FOLDER_OPTIONS, "-f"):
            options[name] = value if equals else next(rest, "")
        elif not word.startswith("-"):
            operands.append(word)
    return options, operands
