"""Task runners, followed into the recipes that they would run."""

import os
import re

from goldguard.core.light import fastjson
from goldguard.guard.hook.shell.command import Command, Options, Result
from goldguard.guard.hook.shell.state import UNKNOWN, bounded

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
MAX_VARIABLE_DEPTH = 5
PACKAGE_FOLDER = "--prefix -C --dir --cwd"
OWN_VERBS = ("install", "i", "ci", "add", "remove", "update", "audit", "publish", "init", "link", "list")


class Makefile:
    """A makefile's plain rules and variables. The harness's full parser is too slow for the hook to load."""

    def __init__(self, text: str, overrides: dict[str, str]) -> None:
        self.variables = {"MAKE": "make"}
        self.needs: dict[str, list[str]] = {}
        self.recipes: dict[str, list[str]] = {}
        self._overrides = overrides
        targets: list[str] = []
        for line in text.replace("\r\n", "\n").replace("\\\n", " ").split("\n"):
            if line.startswith("\t"):
                for target in targets:
                    self.recipes.setdefault(target, []).append(line)
            else:
                targets = self._read(line.partition("#")[0], targets)

    def _read(self, line: str, targets: list[str]) -> list[str]:
        left, equals, value = line.partition("=")
        name = left.rstrip(":?+ \t").removeprefix("export ").strip()
        if equals and ":" not in name:
            before = self.variables.get(name, "") + " " if left.endswith("+") else ""
            self.variables[name] = before + value.strip()
            return []
        if ":" not in line:
            return targets
        rule, _, recipe = line.partition(";")
        names, _, needs = self.expand(rule, "").partition(":")
        for target in names.split():
            self.needs.setdefault(target, []).extend(needs.lstrip(":").split())
            self.recipes.setdefault(target, []).append(recipe)
        return names.split()

    def expand(self, text: str, target: str, depth: int = 0) -> str:
        def value(match: re.Match[str]) -> str:
            name = match[1].strip("(){}")
            if name in ("$", "@"):
                return target if name == "@" else name
            known = self._overrides.get(name, self.variables.get(name))
            if known is None or depth > MAX_VARIABLE_DEPTH:
                return UNKNOWN
            return self.expand(known, target, depth + 1)

        return bounded(re.sub(r"\$(\([^()]*\)|\{[^{}]*\}|.)", value, text)) if "$" in text else text

    def lines(self, goals: list[str]) -> list[str]:
        pending = goals or [name for name in self.needs if not name.startswith(".") and "%" not in name][:1]
        reached: dict[str, None] = {}
        while pending:
            if (target := pending.pop()) not in reached:
                reached[target] = None
                pending += self.needs.get(target, [])
        recipes = ((target, line) for target in reached for line in self.recipes.get(target, []))
        return [self.expand(line.lstrip("\t @-+"), target) for target, line in recipes if line.strip()]


def make(command: Command) -> None:
    options = command.options("-C --directory -f --file -I -o -W")
    if options.has("-n --dry-run --just-print -q"):
        return
    folder = options.value("-C --directory")
    names = [os.path.join(folder, name) for name in options.values("-f --file") or MAKEFILES]
    overrides = dict(word.split("=", 1) for word in options.operands if "=" in word)
    for name, value in overrides.items():
        command.shell.assign(name, [value])
    goals = [word for word in options.operands if "=" not in word and not word.isdecimal()]
    for name in [name for name in names if command.exists(name)][:1]:
        for line in Makefile(command.shell.read(name), overrides).lines(goals):
            command.run_script(line, folder=folder, saved=True)


def package_script(command: Command) -> Result | None:
    options = command.options(f"{PACKAGE_FOLDER} -w --workspace --filter -F", until_operand=True)
    verb, *args = options.operands or ["install"]
    folder = options.value(PACKAGE_FOLDER)
    if verb in OWN_VERBS or options.has("-w --workspace --filter -F -r"):
        return None
    if verb in ("exec", "dlx", "x"):
        return command.run(["npx", *args], folder)
    if verb in ("run", "run-script"):
        verb, *args = Options(args, until_operand=True).operands or [""]
    if command.name == "npm":
        own = Options(args, f"{PACKAGE_FOLDER} -w --workspace")
        if own.has("-w --workspace"):
            return None
        folder, args = own.value(PACKAGE_FOLDER, folder), own.operands
    home, scripts = _package(command, command.folder(folder))
    if verb not in scripts:
        return command.run([verb, *args], folder) if verb and command.name != "npm" else None
    argv = ["sh", *(word for word in args if word != "--")]
    for name, tail in ((f"pre{verb}", ""), (verb, ' "$@"'), (f"post{verb}", "")):
        if name in scripts:
            command.run_script(f"{scripts[name]}{tail}", argv, home, saved=True)
    return None


def _package(command: Command, folder: str) -> tuple[str, dict[str, object]]:
    while not command.exists(f"{folder}/package.json") and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    scripts = fastjson.read_object(command.shell.read(f"{folder}/package.json")).get("scripts")
    return folder, scripts if isinstance(scripts, dict) else {}
