"""What a Go package's sources, and one run of its tests, say."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_TEST = re.compile(r"^\s*func\s+((?:Test|Example|Fuzz)\w*)\s*\(", re.MULTILINE)
_CRASH = re.compile(r"^(?:panic|fatal error): .*?(?= \[recovered|$)", re.MULTILINE)
_BOOKKEEPING = re.compile(r"\s*(?:=== |--- |FAIL\b|PASS\b|ok\s|exit status|$)")
_LOG_ENTRY = re.compile(r"^(?= +\S+\.go:\d+: )", re.MULTILINE)
_OUTCOMES = {"pass": "passed", "skip": "skipped", "fail": "failed"}


@dataclass
class Package:
    """One run of one package's test binary. `results` is None for a test that started and never ended."""

    results: dict[str, str | None] = field(default_factory=dict)
    printed: dict[str, list[str]] = field(default_factory=dict)
    running: str = ""
    failed: bool = False
    ended: bool = False

    def note(self, event: dict[str, Any]) -> None:
        test, action = event.get("Test", ""), event["Action"]
        if action == "output":
            self.printed.setdefault(test, []).append(event["Output"])
            self.ended = self.ended or event["Output"] in ("FAIL\n", "PASS\n")
        elif test and action in ("run", "cont"):
            self.results.setdefault(test)
            self.running = test
        elif test and action in _OUTCOMES:
            is_worse = self.results.get(test) in (None, "passed") or action == "fail"
            self.results[test] = _OUTCOMES[action] if is_worse else self.results[test]
        elif action == "fail":
            self.failed = True

    def crash(self) -> str:
        found = _CRASH.search("".join(line for lines in self.printed.values() for line in lines))
        return found[0] if found else ""

    def message(self, test: str) -> str:
        lines = [line.strip() for line in self.printed.get(test, []) if not _BOOKKEEPING.match(line)]
        crash = self.crash() if not self.ended and f"{self.running}/".startswith(f"{test}/") else ""
        return crash or "".join(lines[:1])

    def failure(self, test: str) -> dict[str, str]:
        """The test's last message. Go does not tell a failure from a log line, but the reason comes last."""
        message = self.message(test)
        if _CRASH.match(message):
            everything = "".join(line for lines in self.printed.values() for line in lines)
            return {"message": message, "trace": everything[everything.find(message) :]}
        entries = _LOG_ENTRY.split(
            "".join(line for line in self.printed.get(test, []) if not _BOOKKEEPING.match(line))
        )
        return {"message": message, "detail": entries[-1], "trace": entries[-1]}

    def settled(self) -> list[str]:
        """The tests that need not run again. A parent of a test that crashed may have more to run."""
        parents = {test[: slash.start()] for test in self.results for slash in re.finditer("/", test)}
        return [
            test
            for test, result in self.results.items()
            if result and (result != "failed" or test not in parents)
        ]


def _source(path: str | Path) -> str:
    return Path(path).read_text(encoding="utf-8", errors="replace")


def test_files(folder: str, names: list[str]) -> dict[str, str]:
    paths = [os.path.join(folder, name) for name in names]
    return {test: path for path in paths for test in _TEST.findall(_source(path))}


def assigning_to_others(folder: str) -> Iterator[str]:
    """Test files that may change a variable which the package's other tests then see."""
    sources = {str(path): _source(path) for path in Path(folder).glob("*.go")}
    variables = {
        name: path
        for path, text in sources.items()
        for single, group in re.findall(r"^var (?:(\w+)|\((.*?)^\))", text, re.MULTILINE | re.DOTALL)
        for name in [single, *re.findall(r"^\t(\w+)", group, re.MULTILINE)]
    }
    for path, text in sources.items():
        assigned = re.findall(r"(?<![\w.])(\w+)(?:\.(\w+))?[\w.]*(?:\[[^\]\n]*\])? [-+*/]?= ", text)
        is_shared = (
            variables.get(first, path) != path
            or (second[:1].isupper() and f'/{first}"' in text)
            or (second and variables.get(second, path) != path)
            for first, second in assigned
        )
        if path.endswith("_test.go") and any(is_shared):
            yield path
