"""The part of a makefile that some targets run."""

import re
from dataclasses import dataclass, field

from goldguard.guard.harness.disk import Disk, beside, folder_of, remembered

_ASSIGNMENT = re.compile(r"((?:export|override)\s+)*([\w.-]+)\s*(?::{1,3}|[+?!])?=(.*)", re.DOTALL)
_RULE = re.compile(r"([^:=]+)::?(.*)")
_REFERENCE = re.compile(r"\$[({]([\w.-]+)")
_ALWAYS = ("SHELL", ".SHELLFLAGS", "MAKEFLAGS", "PATH", ".IGNORE", ".ONESHELL", ".DEFAULT_GOAL", "export")


@dataclass
class Makefile:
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
def read_makefile(disk: Disk, path: str) -> Makefile:
    makefile, targets, conditions = Makefile(), list[str](), list[str]()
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
