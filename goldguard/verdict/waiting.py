"""Telling a feature that is locked and not begun from one that fails."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from goldguard.core.files import read_text
from goldguard.core.light.ticks import count_ticks
from goldguard.core.project import Feature
from goldguard.guard.lock.model import Content
from goldguard.guard.lock.proof import is_excused
from goldguard.guard.oracle import Trial
from goldguard.guard.repository.commits import head_commit, literal, read_objects, revisions

_LINE = re.compile(r":\d+$")
_HAS_PASSED = re.compile(r"# Verification of .*: PASS\b")


def is_still_red(content: Content, today: Mapping[str, Trial]) -> bool:
    """True if every check fails as it did at the lock, and those that were green then still are."""

    def is_as_it_was(name: str, red: bool, proof: str) -> bool:
        trial = today.get(name, Trial("broken"))
        if not red:
            return trial.outcome == "passed"
        # Another feature's work may have moved the stub's line.
        return trial.outcome == "failed" and _LINE.sub("", proof) == _LINE.sub("", f"red: {trial.message}")

    checks = {name: one for name, one in content.checks.items() if one["red"] or is_excused(one)}
    has_red = any(check["red"] for check in checks.values())
    return has_red and all(is_as_it_was(name, one["red"], one["proof"]) for name, one in checks.items())


def was_begun(feature: Feature) -> bool:
    """True if a task is ticked or the feature has passed, now or in any commit."""
    files: dict[Path, Callable[[str], object]] = {
        feature.tasks: lambda text: count_ticks(text)[0],
        feature.verification_file: _HAS_PASSED.match,
    }
    if any(shows(read_text(path)) for path, shows in files.items() if path.is_file()):
        return True
    root = feature.root
    found = (
        revisions(root, ["HEAD"], literal(map(feature.project.relative, files))) if head_commit(root) else []
    )
    texts = (
        (data or b"").decode("utf-8-sig", "replace")
        for data in read_objects(root, [one.blob for one in found])
    )
    return any(files[root / revision.path](text) for revision, text in zip(found, texts, strict=True))
