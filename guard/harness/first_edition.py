"""The test command as the first edition of the harness record followed it.

Locks of that edition are compared with what this finds. It must never change, or they would break.
"""

import re
from dataclasses import dataclass, field

from goldguard.core.environment import PACKAGE_MANAGERS
from goldguard.guard.harness.launch import (
    FOLDER_OPTIONS,
    LOADING_OPTIONS,
    TASK_FILES,
    Launcher,
    options_of,
)
from goldguard.guard.harness.makefiles import MAKEFILES
from goldguard.guard.harness.shell_scripts import Shell, simple_commands
from goldguard.guard.source.disk import Disk, beside, folder_of, joined, remembered
from goldguard.guard.source.parts import digest

_WRAPPER = re.compile(
    r"\w+=.*|env|exec|time|command|then|do|if|!|npx|uv|poetry|pdm|pipenv|run|cross-env|-.*", re.DOTALL
)
_INTERPRETER = re.compile(r"(?:ba|z|da)?sh|source|\.|python[\d.]*|node|tsx")
_ASSIGNMENT = re.compile(r"((?:export|override)\s+)*([\w.-]+)\s*(?::{1,3}|[+?!])?=(.*)", re.DOTALL)
_RULE = re.compile(r"([^:=]+)::?(.*)")
_REFERENCE = re.compile(r"\$[({]([\w.-]+)")
_ALWAYS = ("SHELL", ".SHELLFLAGS", "MAKEFLAGS", "PATH", ".IGNORE", ".ONESHELL", ".DEFAULT_GOAL", "export")


class FirstEditionLauncher(Launcher):
    """A `Launcher` that follows only what the first edition did."""

    def follow(self, line: str, folder: str, shell: Shell | None = None) -> None:
        for words in simple_commands(line):
            words = [] if words in (["("], [")"]) else words
            self.words += words
            while words and _WRAPPER.fullmatch(words[0]):
                words = words[1:]
            if words[:1] == ["cd"]:
                place = beside(folder, "".join(words[1:2]))
                folder = place if not place or self.disk.is_folder(place) else ""
            elif words:
                self._command(words, folder)

    def _command(self, words: list[str], folder: str) -> None:
        name = words[0].rpartition("/")[2]
        options, operands = options_of(words[1:])
        if name in ("make", "gmake", *PACKAGE_MANAGERS):
            folder = beside(folder, next((options[key] for key in FOLDER_OPTIONS if key in options), "."))
        if name in ("make", "gmake"):
            self._targets(folder, options.get("-f"), [word for word in operands if "=" not in word])
            return
        if name in PACKAGE_MANAGERS:
            operands = [word for word in operands if word not in ("run", "run-script")]
            self.package_script(folder, "test" if operands[:1] == ["t"] else "".join(operands[:1]))
        elif name in ("run-s", "run-p", "npm-run-all"):
            for script in operands:
                self.package_script(folder, script)
        elif name in TASK_FILES:
            self._file(joined(folder, TASK_FILES[name]), folder)
        elif _INTERPRETER.fullmatch(name) and name.endswith("sh") and "-c" in options:
            self.follow(options["-c"], folder)
        elif _INTERPRETER.fullmatch(name) and operands and "--test" not in words:
            self._file(beside(folder, operands[0] + (".py" if "-m" in words[:2] else "")), folder)
        elif "/" in words[0]:
            self._file(beside(folder, words[0]), folder)
        for key in options.keys() & LOADING_OPTIONS:
            self._file(beside(folder, options[key]), folder, is_config=key.startswith(("-c", "--config")))

    def _targets(self, folder: str, stated: str | None, targets: list[str]) -> None:
        names = [stated] if stated else MAKEFILES
        for path in [*filter(self.disk.is_file, (beside(folder, name) for name in names))][:1]:
            makefile = _read_makefile(self.disk, path)
            for name in makefile.reached(targets):
                kind = "variable" if name in makefile.values else "target"
                if self._is_new(path, f"{kind} {name}", digest("\n".join(makefile.lines[name]))):
                    for line in makefile.recipes.get(name, []):
                        self.follow(makefile.expanded(line), folder)

    def _follow_calls(self, path: str, folder: str) -> None:
        """What a Python or JavaScript program starts was not followed."""


@dataclass
class _Makefile:
    """The lines of each target and variable, included files' too."""

    lines: dict[str, list[str]] = field(default_factory=dict)
    recipes: dict[str, list[str]] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)
    exported: list[str] = field(default_factory=list)
    first: str = ""

    def reached(self, targets: list[str]) -> list[str]:
        """The targets with their prerequisites, and the variables that any of them sees."""
        found: list[str] = []
        pending = [*(targets or [self.values.get(".DEFAULT_GOAL", self.first)]), *_ALWAYS, *self.exported]
        while pending:
            if (name := pending.pop()) in self.lines and name not in found:
                found.append(name)
                for line in self.lines[name]:
                    pending += _REFERENCE.findall(line)
                    pending += self.expanded(line[1:]).split() if line.startswith(":") else []
        return found

    def expanded(self, line: str) -> str:
        values = {"MAKE": "make"} | self.values
        for _ in range(3):
            line = re.sub(
                r"\$[({]([\w.-]+)[)}]", lambda found: values.get(found[1], "")[:1000], line[:10_000]
            )
        return line


@remembered
def _read_makefile(disk: Disk, path: str) -> _Makefile:
    makefile, targets, conditions = _Makefile(), list[str](), list[str]()
    for line in _lines(disk, path, {path}):
        if line.startswith("\t"):
            for target in targets:
                makefile.lines[target] += [*conditions, " ".join(line.split())]
                makefile.recipes.setdefault(target, []).append(line.strip().lstrip("@-+"))
        elif re.match(r"\s*(?:ifn?eq|ifn?def|else)\b", line):
            conditions.append(line.strip())
        elif line.strip() == "endif":
            while conditions and conditions.pop().startswith("else"):
                pass
        elif assignment := _ASSIGNMENT.fullmatch(line.strip()):
            name, value = assignment[2], assignment[3].strip()
            makefile.lines.setdefault(name, []).extend([*conditions, f"= {value}"])
            makefile.values[name] = value
            makefile.exported += [name] if assignment[1] else []
        elif line.startswith("export"):
            makefile.lines.setdefault("export", []).append(line.strip())
            makefile.exported += line.split()[1:]
        elif rule := _RULE.match(line):
            targets = rule[1].split()
            makefile.first = makefile.first or next((name for name in targets if name[0] != "."), "")
            for target in targets:
                makefile.lines.setdefault(target, []).extend([*conditions, ":" + " ".join(rule[2].split())])
    return makefile


def _lines(disk: Disk, path: str, seen: set[str]) -> list[str]:
    text = re.sub(
        r"(?ms)^define\s+([\w.-]+)\W*?\n(.*?)^endef", _as_assignment, disk.text(path).replace("\\\n", " ")
    )
    lines = []
    for line in text.split("\n"):
        if included := re.match(r"[-s]?include\s+([^#]*)", line):
            for other in (beside(folder_of(path), name) for name in included[1].split()):
                if other not in seen:
                    seen.add(other)
                    lines += _lines(disk, other, seen)
        elif line.strip() and not line.lstrip("\t @").startswith("#"):
            lines.append(line if line.startswith("\t") else line.partition("#")[0])
    return lines


def _as_assignment(definition: re.Match[str]) -> str:
    return f"{definition[1]} = {'; '.join(definition[2].splitlines())}"
