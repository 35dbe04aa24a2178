"""The part of a makefile that some targets run. Every branch of a conditional counts."""

import glob
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from goldguard.guard.harness.make_expansion import Expander, split_outside, stem_of
from goldguard.guard.harness.shell_scripts import MOST_VALUES, ROOT, Values, located
from goldguard.guard.source.disk import Disk
from goldguard.guard.source.parts import Parts, digest

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_MODIFIERS = r"((?:(?:export|override|private)\s+)*)"
_ASSIGNMENT = re.compile(_MODIFIERS + r"((?:[\w.-]|\$\([\w.-]+\))+)\s*(:{1,3}=|[+?!]?=)\s*(.*)", re.DOTALL)
_DEFINITION = re.compile(_MODIFIERS + r"define\s+([^\s=:+?!]+)\s*(\S*)")
_SPECIAL_TARGETS = (".IGNORE", ".ONESHELL", ".DEFAULT", ".EXPORT_ALL_VARIABLES", ".SECONDEXPANSION")
# make passes on a variable that its environment has, exported or not.
_SPECIAL_VARIABLES = (
    *("SHELL", ".SHELLFLAGS", "MAKEFLAGS", ".DEFAULT_GOAL", ".RECIPEPREFIX", ".EXTRA_PREREQS", "VPATH"),
    *("PATH", "PYTHONPATH", "PYTEST_ADDOPTS", "NODE_OPTIONS", "GOFLAGS", "GOLDGUARD_RUN"),
)
_DEEPEST = 20


@dataclass
class _Rule:
    """One rule of a makefile.

    `lines` are as they were written. `pattern` is the middle part of a static pattern rule.
    """

    name: str
    targets: list[str]
    pattern: str
    needs: str
    lines: list[str]
    recipe: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Reached:
    """What some goals run. `commands` are shell code, which sees `variables`."""

    parts: Parts
    commands: list[str]
    variables: Values


class Makefile:
    """The rules and variables of makefiles, and of those that they include."""

    def __init__(self, disk: Disk, folder: str, paths: Sequence[str], given: Values):
        self._disk, self._folder = disk, folder
        self._values = given | {"MAKE": ["make"], "CURDIR": [f"{ROOT}/{folder}"], "PWD": ["."]}
        self._assignments: dict[str, list[str]] = defaultdict(list)
        self._rules: list[_Rule] = []
        self._exported: list[str] = []
        self._directives: list[str] = []
        self._conditions: list[str] = []
        self._files: list[str] = []
        self._expander = Expander(self._values)
        for path in paths:
            self._include(path)

    def reached(self, goals: Sequence[str], deciding: Callable[[str], str]) -> Reached:
        """The goals with their prerequisites, and the variables that any of them sees.

        `deciding` gives what counts of a line.
        """
        expander = Expander(self._values | {"MAKECMDGOALS": [" ".join(goals)]})
        first = [name for rule in self._rules for name in rule.targets if name[0] != "." and "%" not in name]
        lines: dict[str, dict[int, list[str]]] = defaultdict(dict)
        commands, is_one_shell = [], any(".ONESHELL" in rule.targets for rule in self._rules)
        wanted = [*(goals or expander.words("$(.DEFAULT_GOAL)") or first[:1]), *_SPECIAL_TARGETS]
        for rule, own in self._rules_for(wanted, expander):
            lines[f"target {rule.name}"][self._rules.index(rule)] = rule.lines
            for line in rule.lines:
                expander.expanded(_as_text(line), own)
            texts = (text for line in rule.recipe for text in expander.expanded(line, own))
            recipe = [re.sub(r"^[\s@+-]+", "", line) for text in texts for line in text.split("\n")]
            commands += ["\n".join(recipe)] if is_one_shell else recipe
        passed_on = [*_SPECIAL_VARIABLES, *self._exported, *re.findall(r"\$\{?(\w+)", "\n".join(commands))]
        variables = {name: expander.expanded(f"$({name})") for name in passed_on if name in self._values}
        written = {
            name: [line for _, rule in sorted(rules.items()) for line in rule]
            for name, rules in lines.items()
        }
        written |= self._variables_read(expander)
        if self._directives:
            written["directives"] = self._directives
        parts = {name: digest("\n".join(map(deciding, text))) for name, text in written.items()}
        return Reached(parts, [*commands, *expander.commands], variables)

    def _variables_read(self, expander: Expander) -> dict[str, list[str]]:
        for line in self._directives:
            expander.expanded(_as_text(line))
        read: dict[str, list[str]] = {}
        while fresh := [name for name in expander.used if name in self._assignments and name not in read]:
            for name in fresh:
                read[name] = self._assignments[name]
                expander.expanded("\n".join(map(_as_text, read[name])))
        return {f"variable {name}": lines for name, lines in read.items()}

    def _rules_for(self, goals: list[str], expander: Expander) -> Iterator[tuple[_Rule, Values]]:
        """Each rule with its automatic variables. make first remakes the makefiles, if a rule names them."""
        named = {name for rule in self._rules for name in rule.targets}
        makefiles = [name for name in named if located(self._folder, name) in self._files]
        pending: list[tuple[str, tuple[_Rule, ...]]] = [(goal, ()) for goal in [*goals, *sorted(makefiles)]]
        seen = set()
        while pending:
            name, chain = pending.pop()
            if name in seen or (name in _SPECIAL_TARGETS and name not in named):
                continue
            seen.add(name)
            matches = [(rule, stem) for rule, stem in self._matches(name) if not (stem and rule in chain)]
            words = ((word, stem) for rule, stem in matches for word in expander.words(rule.needs))
            needs = [word.replace("%", stem, 1).removeprefix("./") for word, stem in words if word != "|"]
            pending += [(need, (*chain, *(rule for rule, stem in matches if stem))) for need in needs]
            for rule, stem in matches:
                own = {"@": [name], "<": needs or [""], "*": [stem]}
                yield rule, own | {mark: [" ".join(needs)] for mark in "^+?"}

    def _matches(self, name: str) -> list[tuple[_Rule, str]]:
        explicit = [(rule, stem_of(rule.pattern, name) or "") for rule in self._rules if name in rule.targets]
        has_recipe = any(rule.recipe for rule, _ in explicit)
        return explicit + [
            (rule, stem)
            for rule in self._rules
            for target in rule.targets
            if "%" in target and not (has_recipe and rule.recipe) and (stem := stem_of(target, name))
        ]

    def _include(self, path: str) -> None:
        if path not in self._files:
            self._files.append(path)
            self._values["MAKEFILE_LIST"] = [" ".join(f"{ROOT}/{name}" for name in self._files)]
            self._read(self._disk.text(path))

    def _read(self, text: str, depth: int = 0) -> None:
        rule, lines = None, iter(re.sub(r"\s*\\\n\s*", " ", text).split("\n"))
        for line in lines:
            prefix = self._values.get(".RECIPEPREFIX", [""])[0][:1] or "\t"
            code = " ".join(re.sub(r"(?<!\\)#.*", "", line).split())
            if rule and line.startswith(prefix):
                if line[1:].strip() and not line[1:].lstrip("\t @").startswith("#"):
                    rule.lines += [*self._conditions, " ".join(line[1:].split())]
                    rule.recipe.append(line[1:])
            elif re.match(r"(?:ifn?eq|ifn?def|else)\b", code):
                self._conditions.append(code)
            elif code == "endif":
                while self._conditions and self._conditions.pop().startswith("else"):
                    pass
            elif definition := _DEFINITION.fullmatch(code):
                body = "\n".join(takewhile(lambda inner: inner.split()[:1] != ["endef"], lines))
                self._assign(definition[1], definition[2], definition[3] or "=", body)
            elif code:
                rule = self._statement(code, line, depth)

    def _statement(self, code: str, line: str, depth: int) -> _Rule | None:
        keyword, _, rest = code.partition(" ")
        if assignment := _ASSIGNMENT.fullmatch(code):
            self._assign(*assignment.groups())
        elif keyword in ("include", "-include", "sinclude"):
            for pattern in (located(self._folder, name) for name in self._expander.words(rest)):
                for path in sorted(glob.glob(pattern, root_dir=self._disk.root)) or [pattern]:
                    self._include(path)
        elif keyword not in ("export", "unexport", "vpath") and len(split_outside(code, ":", 1)) == 2:
            return self._rule(code, line)
        elif not re.match(r"\$[({](?:info|warning|error)\s", code):
            self._directives += [*self._conditions, code]
            self._exported += self._expander.words(rest) if keyword == "export" else []
            for text in self._expander.expanded(code) if code[0] == "$" and depth < _DEEPEST else ():
                self._read(text, depth + 1)
        return None

    def _rule(self, code: str, line: str) -> _Rule:
        name, rest = (part.strip(" :&") for part in split_outside(code, ":", 1))
        targets = [target.removeprefix("./") or "." for target in self._expander.words(name)]
        rule = _Rule(name, targets, "", "", [*self._conditions, code])
        if assignment := _ASSIGNMENT.fullmatch(rest):
            self._set(*assignment.groups()[1:])
        else:
            needs, *inline = split_outside(rest, ";", 1)
            *pattern, rule.needs = split_outside(needs, ":", 1)
            rule.pattern = "".join(pattern).strip()
            # In a recipe, `#` is the shell's to read.
            rule.recipe = split_outside(line, ";", 1)[1:] if inline else []
            rule.lines += [" ".join(text.split()) for text in rule.recipe if re.search(r"\S#", text)]
        self._rules.append(rule)
        return rule

    def _assign(self, modifiers: str, names: str, operator: str, value: str) -> None:
        value = f"$(shell {value})" if operator == "!=" else value
        for name in self._expander.expanded(names):
            self._assignments[name] += [*self._conditions, f"{modifiers}{operator} {value}"]
            self._exported += [name] if "export" in modifiers else []
            self._set(name, operator, value)

    def _set(self, name: str, operator: str, value: str) -> None:
        earlier, new = self._values.get(name, []), [value]
        if operator == "+=":
            new = [f"{text} {value}" for text in earlier] or new
        elif operator.startswith(":"):
            new = [text.replace("$", "$$") for text in self._expander.expanded(value)]
        self._values[name] = list(dict.fromkeys([*new, *earlier]))[:MOST_VALUES]


def _as_text(line: str) -> str:
    """The line with a reference in place of `ifdef`, which names its variable without a `$`."""
    return re.sub(r"^(?:else )?ifn?def (\S+)", r"$(\1)", line)
