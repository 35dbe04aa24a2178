"""Production code that names the checks, since it could be reading its answers from them."""

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import PurePosixPath

from goldguard.core.digests import FileReader, Stamp
from goldguard.core.filetypes import is_source
from goldguard.core.light.disk import read_bytes
from goldguard.core.project import Feature
from goldguard.core.testpaths import is_test_path
from goldguard.core.tree import stamped_code
from goldguard.guard.lock.model import Content

_ORACLE_PATH = (
    r"""(?<=["'/])(?:vectors\.yaml|(?:vectors|golden)\.jsonl)(?=["'])|specs\W[^:]{0,80}?["'/]golden\b"""
)
_ORACLE_WORDS = {"vectors.", "golden"}
_COMMENT = re.compile(r"\s*(?:#|//|/\*|\*|--)")
_TOOLING = re.compile(r"(?:^|/)(?:tasks|noxfile|setup|[\w.-]+\.(?:config|conf|workspace))\.\w+$")
_MAX_SOURCE_BYTES = 2**21


class References:
    """A search of all source files for the names of one feature's checks."""

    def __init__(self, feature: Feature, content: Content):
        self._project, names = feature.project, _names_of_checks(feature, content)
        self._frozen = {*content.files, *content.harness}
        self._pattern = re.compile("|".join([*map(re.escape, sorted(names)), _ORACLE_PATH]))
        # Every match holds one of these, and looking for them is far quicker.
        self._starts = {re.split(r"(?<=[./])", name)[0] for name in names} | _ORACLE_WORDS
        self._signs = [os.fsencode(start) for start in self._starts]
        self._reader = FileReader(self._has_a_sign)

    def sifting_meanwhile(self) -> AbstractContextManager[None]:
        """Rule out most files while the block waits for the tests."""
        return self._reader.meanwhile(self._project.root, self._sources())

    def notes(self) -> Iterator[str]:
        folder = f"{self._project.root}/"
        for name, stamp in self._sources().items():
            has_a_sign = self._reader.result(stamp, folder + name)
            if not has_a_sign or is_test_path(self._project, name) or _TOOLING.search(name):
                continue
            text = (read_bytes(folder + name) or b"").decode("utf-8", "replace")
            for number, line in enumerate(text.splitlines(), 1):
                found = any(map(line.__contains__, self._starts)) and self._pattern.search(line)
                if found and not _COMMENT.match(line):
                    yield f"{name}:{number}: production code refers to the checks ({found[0]})."
                    break

    def _sources(self) -> dict[str, Stamp]:
        return {
            name: stamp
            for name, stamp in stamped_code(self._project.root).items()
            if is_source(name) and name not in self._frozen and stamp.size <= _MAX_SOURCE_BYTES
        }

    def _has_a_sign(self, path: str) -> bool:
        return any(map((read_bytes(path) or b"").__contains__, self._signs))


def _names_of_checks(feature: Feature, content: Content) -> set[str]:
    names = {f"{feature.folder.name}/golden", f"{feature.folder.name}/fixtures", "PYTEST_CURRENT_TEST"}
    for test in map(PurePosixPath, content.files):
        if is_test_path(feature.project, str(test)):
            names |= {str(test), ".".join(test.with_suffix("").parts)} if test.parent.name else {test.stem}
            names |= {f"{test.parent}/"} if is_test_path(feature.project, f"{test.parent}/any") else set()
    return names
