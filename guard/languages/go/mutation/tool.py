"""Go: gremlins finds the mutants, package by package, and `go test` runs the tests that reach each.

gremlins's runner would use every test and not the locked ones, and takes a mutant that does not compile,
or that ran out of memory, for a killed one.
"""

import json
import os
import posixpath
import re
import shutil
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from goldguard.core.files import write_atomic
from goldguard.core.project import Project
from goldguard.guard.languages.go.mutation.checks import GoChecks, build_tags
from goldguard.guard.mutation.mutant import Mutant, offset_of
from goldguard.guard.mutation.outcome import Inconclusive
from goldguard.guard.mutation.reach import vectors_reaching
from goldguard.guard.mutation.tool import Lab, Plan, Source, Survey, last_words
from goldguard.guard.mutation.worker import Worker

NAME = "gremlins"
SUFFIXES: tuple[str, ...] = (".go",)

# The code's author could switch off the mutants that survive.
_WHATEVER_IS_CONFIGURED = (
    "--arithmetic-base",
    "--conditionals-boundary",
    "--conditionals-negation",
    "--increment-decrement",
    "--invert-negatives",
    "--diff=",
)
# gremlins would download modules, which confinement refuses, and measure coverage, which we do ourselves.
_IDLE_GO = """#!/bin/sh
while [ $# -gt 1 ]; do
    [ "$1" != -coverprofile ] || echo "mode: set" > "$2"
    shift
done
"""
_TOKEN = re.compile(r"break|continue|\+\+|--|&&|\|\||[=!]=|(?:<<|>>|&\^|[-+*/%&|^<>])=?")
# gremlins reports a place and a kind of change. This is what each kind does to the token there.
_CHANGES = {
    kind: dict(pair.split(" ") for pair in pairs.split(", "))
    for kind, pairs in {
        "ARITHMETIC_BASE": "+ -, - +, * /, / *, % *",
        "CONDITIONALS_BOUNDARY": "< <=, <= <, > >=, >= >",
        "CONDITIONALS_NEGATION": "== !=, != ==, < >=, <= >, > <=, >= <",
        "INCREMENT_DECREMENT": "++ --, -- ++",
        "INVERT_ASSIGNMENTS": "+= -=, -= +=, *= /=, /= *=",
        "INVERT_BITWISE": "& |, | &, ^ &, &^ &, << >>, >> <<",
        "INVERT_BWASSIGN": "&= |=, |= &=, ^= &=, &^= &=, <<= >>=, >>= <<=",
        "INVERT_LOGICAL": "&& ||, || &&",
        "INVERT_LOOPCTRL": "break continue, continue break",
        "INVERT_NEGATIVES": "- +",
        "REMOVE_SELF_ASSIGNMENTS": "+= =, -= =, *= =, /= =, %= =, &= =, |= =, ^= =, &^= =, <<= =, >>= =",
    }.items()
}


def obstacle(project: Project, file: str) -> str:
    if shutil.which("go") is None:
        return "Go is not on PATH"
    if _program() is None:
        return "gremlins is not installed: go install github.com/go-gremlins/gremlins/cmd/gremlins@latest"
    return ""


def survey(lab: Lab, sources: Mapping[str, Source]) -> Survey:
    worker, packages = lab.workers[0], sorted({posixpath.dirname(file) for file in sources})
    with worker.rewritten({file: source.text for file, source in sources.items()}):
        mutants = [mutant for package in packages for mutant in _mutants(worker, package, sources)]
        mutants = [mutant for mutant in mutants if lab.takes(mutant.id)]
        if not mutants:
            return Survey()
        checks = GoChecks(lab)
        checks.learn(worker, packages)
    reach = vectors_reaching(lab, {mutant.file for mutant in mutants})
    plans, basis = [], lab.context(())
    for mutant in mutants:
        tests, reached = checks.reaching(mutant), reach[mutant.file]
        criteria = [criterion for test in tests for criterion in test.criteria]
        trial = partial(checks.trial, mutant, tests, bool(reached.vectors))
        plans.append(Plan(mutant, trial, criteria, reached.vectors, reached.targets, basis))
    return Survey(plans)


def _program() -> str | None:
    """`go install` puts it in a folder that is often not on PATH."""
    homes = (os.environ.get("GOPATH") or str(Path.home() / "go")).split(os.pathsep)
    usual = os.environ.get("GOBIN") or os.path.join(homes[0], "bin")
    return shutil.which(NAME) or shutil.which(NAME, path=usual)


def _mutants(worker: Worker, package: str, sources: Mapping[str, Source]) -> Iterator[Mutant]:
    report = worker.scratch / "gremlins.json"
    report.unlink(missing_ok=True)
    options = ["--dry-run", "--threshold-efficacy=0", "--threshold-mcover=0", f"--output={report}"]
    options += _WHATEVER_IS_CONFIGURED
    go = worker.scratch / "idle/go"
    write_atomic(go, _IDLE_GO)
    go.chmod(0o755)
    finished = worker.run_tool(
        [_program() or NAME, "unleash", *options, *build_tags(worker.project, "--tags")],
        worker.root / package,
        PATH=f"{go.parent}{os.pathsep}{worker.env['PATH']}",
        GREMLINS_UNLEASH_EXCLUDE_FILES="^$",
    )
    if finished.status or finished.fault:
        raise Inconclusive(f"gremlins failed on {package or '.'}: {last_words(finished)}")
    for entry in json.loads(report.read_bytes())["files"] if report.exists() else []:
        file = posixpath.join(package, entry["file_name"])
        if file not in sources or "/" in entry["file_name"]:
            continue
        text = sources[file].text
        for found in entry["mutations"]:
            start = offset_of(text, found["line"])
            start += len(text[start : start + found["column"]].encode()[: found["column"] - 1].decode())
            token = _TOKEN.match(text, start)
            changed = token and _CHANGES.get(found["type"], {}).get(token[0])
            if token and changed and found["line"] in sources[file].lines:
                yield Mutant(file, text, start, token.end(), changed)
