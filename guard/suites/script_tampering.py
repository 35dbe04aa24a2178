"""Vitest and Jest share `expect` with the code under test, which could make it accept anything."""

import re
from collections.abc import Iterator

from goldguard.core.tree import code_files
from goldguard.guard.harness import Harness
from goldguard.guard.harness.script_imports import SUFFIXES, is_test_side
from goldguard.guard.source.disk import Disk
from goldguard.guard.suites.reports import Findings

_REPLACES_EXPECT = re.compile(
    r"\b(?:global|globalThis)\b[^\n=;]{0,12}\bexpect\W{0,2}\s*=(?!=)"
    r"|\bexpect\W{0,2}\.(?:addEqualityTesters\b|extend\([\s\S]{0,2000}?"
    r"\bto(?:Be|Equal|StrictEqual|Throw|ThrowError|Contain|Match|MatchObject|BeCloseTo|HaveLength)\b\W?\s*[:(,}])"
)


def files_replacing_expect(findings: Findings) -> Iterator[str]:
    """Production files only: a setup file is part of the harness, and a test reaches no other test."""
    disk = Disk(findings.root)
    sources = [
        path for path in code_files(findings.root) if path.endswith(SUFFIXES) and not is_test_side(path)
    ]
    if found := [
        path for path in sources if "expect" in disk.text(path) and _REPLACES_EXPECT.search(disk.text(path))
    ]:
        harness = Harness(findings.root).record({case.file for case in findings.cases.values()})
        yield from (path for path in found if path not in harness)
