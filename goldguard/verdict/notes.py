"""Notes on what a reader of the verdict should look at, though no check fails for it."""

import os
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from goldguard.core.errors import InputError
from goldguard.core.filetypes import is_source
from goldguard.core.light.disk import read_bytes
from goldguard.core.project import Feature
from goldguard.core.spec import find_unlisted, read_document
from goldguard.core.task_list import read_tasks
from goldguard.core.testpaths import is_test_path
from goldguard.core.tree import stamped_code
from goldguard.golden.model.records import Drift
from goldguard.guard.acceptance.document import read_acceptance
from goldguard.guard.acceptance.mentions import Mentions
from goldguard.guard.lock.model import Content
from goldguard.guard.lock.task_files import ticked_without_change

_ORACLE_PATH = (
    r"""(?<=["'/])(?:vectors\.yaml|(?:vectors|golden)\.jsonl)(?=["'])|specs\W[^:]{0,80}?["'/]golden\b"""
)
_ORACLE_WORDS = {"vectors.", "golden"}
_COMMENT = re.compile(r"\s*(?:#|//|/\*|\*|--)")
_TOOLING = re.compile(r"(?:^|/)(?:tasks|noxfile|setup|[\w.-]+\.(?:config|conf|workspace))\.\w+$")
_MAX_SOURCE_BYTES = 2**21
_MOST_REFERENCES = 8


def notes_on(feature: Feature, content: Content) -> list[str]:
    found = list(_references_to_checks(feature, content))
    if len(found) > _MOST_REFERENCES:
        found[_MOST_REFERENCES:] = [f"{len(found) - _MOST_REFERENCES} more files refer to the checks."]
    return [
        *_spec_notes(feature),
        *_ticked_without_file(feature),
        *_ticked_unchanged(feature, content),
        *found,
    ]


def discard_notes(drift: Drift | None) -> list[str]:
    """Point out inputs that were dropped as the golden raised: nothing checks that the code refuses them."""
    return [
        f"The golden of {target} {reason} on generated inputs, which were discarded. "
        "If the code must refuse those too, add the exception to the target's `errors`."
        for target, account in (drift["generated"] if drift else {}).items()
        for reason in account["discards"]
        if reason.startswith("raised ValueError")
    ]


def _spec_notes(feature: Feature) -> Iterator[str]:
    if feature.spec.is_file():
        spec = feature.project.relative(feature.spec)
        for line in find_unlisted(read_document(feature.spec)):
            yield f"{spec}:{line}: this reads like a requirement, but has no id and is not checked."
    try:
        conflicts = read_acceptance(feature.acceptance_file, Mentions([])).open_conflicts
    except InputError as error:
        yield str(error)
    else:
        yield from (f"A conflict between specs waits for a person: {conflict}" for conflict in conflicts)


def _ticked_without_file(feature: Feature) -> Iterator[str]:
    for task in read_tasks(feature):
        # A bare name may be that of a file in any folder.
        for name in (name for name in task.promised_files if task.is_done and "/" in name):
            if not any((base / name).exists() for base in (feature.root, feature.folder)):
                place = f"{feature.project.relative(feature.tasks)}:{task.line}"
                yield f"{place}: {task.id} is ticked, but {name} does not exist."


def _ticked_unchanged(feature: Feature, content: Content) -> Iterator[str]:
    for task, files in ticked_without_change(feature, content):
        place, verb = f"{feature.project.relative(feature.tasks)}:{task.line}", "have" if files[1:] else "has"
        yield f"{place}: {task.id} is ticked, but {', '.join(files)} {verb} not changed since the lock."


def _names_of_checks(feature: Feature, content: Content) -> set[str]:
    names = {f"{feature.folder.name}/golden", f"{feature.folder.name}/fixtures", "PYTEST_CURRENT_TEST"}
    for test in map(PurePosixPath, content.files):
        if is_test_path(feature.project, str(test)):
            names |= {str(test), ".".join(test.with_suffix("").parts)} if test.parent.name else {test.stem}
            names |= {f"{test.parent}/"} if is_test_path(feature.project, f"{test.parent}/any") else set()
    return names


def _references_to_checks(feature: Feature, content: Content) -> Iterator[str]:
    """Find production code that names the checks, since it could be reading its answers from them."""
    project, names = feature.project, _names_of_checks(feature, content)
    pattern = re.compile("|".join([*map(re.escape, sorted(names)), _ORACLE_PATH]))
    # Every match holds one of these, and looking for them is far quicker.
    starts = {re.split(r"(?<=[./])", name)[0] for name in names} | _ORACLE_WORDS
    signs, frozen = [os.fsencode(start) for start in starts], {*content.files, *content.harness}
    for name, stamp in stamped_code(project.root).items():
        if not is_source(name) or name in frozen or stamp.size > _MAX_SOURCE_BYTES:
            continue
        data = read_bytes(f"{project.root}/{name}") or b""
        if not any(map(data.__contains__, signs)) or is_test_path(project, name) or _TOOLING.search(name):
            continue
        for number, line in enumerate(data.decode("utf-8", "replace").splitlines(), 1):
            found = any(map(line.__contains__, starts)) and pattern.search(line)
            if found and not _COMMENT.match(line):
                yield f"{name}:{number}: production code refers to the checks ({found[0]})."
                break
