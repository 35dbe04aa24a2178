"""Reading what our reporters wrote.

Each start of a runner writes one file of JSON lines: `start`, then any of `case`, `problem` and
`leak`, then `end`. A `case` or `problem` names its file by an absolute path.
"""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from goldguard.guard.suites.results import Case, Outcome, Problem, worse

_MESSAGE_LENGTH = 200
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_ADDRESS = re.compile(r" at 0x[0-9a-f]+")
_MACHINE_FOLDERS = re.compile(
    r"(?<![\w./-])/(?:tmp|private|var|home|Users|root|usr|opt|nix)/(?:[^\s/'\":]+/)*"
)


@dataclass
class Findings:
    """`leaks` are what one test file left changed for the others, such as a replaced function."""

    root: Path
    runners: list[str] = field(default_factory=list)
    cases: dict[str, Case] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    leaks: list[Problem] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._roots = sorted({f"{self.root}/", f"{self.root.resolve()}/"}, key=len, reverse=True)

    def relative(self, path: str) -> str:
        for root in self._roots:
            if (path + "/").startswith(root):
                return os.path.normpath(path)[len(root) :]
        return os.path.relpath(os.path.realpath(path), self.root.resolve()) if os.path.isabs(path) else path

    def portable(self, text: str) -> str:
        for root in self._roots:
            text = text.replace(f"file://{root}", "").replace(root, "")
        return text

    def line(self, message: str) -> str:
        """The gist of a message, the same on every machine."""
        lines = [line.strip() for line in _COLOUR.sub("", message[:4000]).splitlines() if line.strip()]
        gist = " ".join(lines[:2] if lines and lines[0].endswith(":") else lines[:1])
        gist = _MACHINE_FOLDERS.sub(".../", _ADDRESS.sub("", self.portable(gist)))
        return gist if len(gist) <= _MESSAGE_LENGTH else gist[: _MESSAGE_LENGTH - 3] + "..."

    def add_problem(self, file: str, message: str) -> None:
        if (problem := Problem(self.relative(file), self.line(message))) not in self.problems:
            self.problems.append(problem)

    def add_cases(self, entries: Iterable[dict[str, Any]]) -> None:
        """Namesakes within one report are numbered. A test that ran in several has its worst outcome."""
        seen: Counter[tuple[str, str]] = Counter()
        taken = set()
        for entry in entries:
            file, given = self.relative(entry["file"]), self.portable(entry["name"])
            name = given
            while (file, name) in taken:
                seen[file, given] += 1
                name = f"{given} #{seen[file, given] + 1}"
            taken.add((file, name))
            if entry["outcome"] not in get_args(Outcome):
                raise ValueError(entry["outcome"])
            title = f"{name} {entry.get('note') or ''}".strip()
            message = self.line(entry.get("message") or "")
            case = Case(f"{file}::{name}", file, name, entry["outcome"], message, title)
            self.cases[case.id] = worse(self.cases.get(case.id, case), case)


def read_reports(folder: Path, findings: Findings) -> None:
    for path in sorted(folder.glob("*.jsonl")):
        try:
            _read_report(path, findings)
        except (ValueError, LookupError, TypeError, OSError):
            findings.add_problem("", "The runner's report is damaged.")


def _read_report(path: Path, findings: Findings) -> None:
    *lines, _unfinished = path.read_bytes().split(b"\n")
    events = [json.loads(line) for line in lines]
    runner = events[0]["runner"]
    if runner not in findings.runners:
        findings.runners.append(runner)
    findings.add_cases(event for event in events if event["event"] == "case")
    for event in events:
        if event["event"] == "problem":
            findings.add_problem(event["file"], event["message"])
        elif event["event"] == "leak":
            findings.leaks.append(Problem(findings.relative(event["file"]), findings.line(event["message"])))
    if events[-1]["event"] != "end":
        findings.add_problem("", f"{runner} stopped before it had finished its report.")
