"""What a lock would hold now, apart from its tests: criteria, settings, the feature's files."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from goldguard.core.files import file_digest
from goldguard.core.ignored import ignored_by_git, leftovers, looks_left_over
from goldguard.core.project import Feature
from goldguard.core.values import digest_of

_LOADED = (".py", ".pyc", ".so", ".pyd")
_FINDS_FILES = re.compile(rb"glob|listdir|iterdir|scandir|walk|dotenv")


def criterion_digests(texts: dict[str, str]) -> dict[str, str]:
    return {name: digest_of(text)[:32] for name, text in texts.items()}


def criterion_texts(feature: Feature) -> dict[str, str]:
    from goldguard.core.spec import read_criteria  # Slow to load, and an untouched spec is never parsed.

    return {criterion.id: criterion.text for criterion in read_criteria(feature.spec)}


def source_digests(feature: Feature) -> dict[str, str | None]:
    return {path.name: file_digest(path) for path in (feature.spec, feature.plan)}


def oracle_files(feature: Feature) -> set[str]:
    """The feature's vectors, goldens and fixtures."""
    found = _files_under(feature.root, feature.goldens) | _files_under(feature.root, feature.fixtures)
    if feature.vectors_file.exists():
        found.add(feature.project.relative(feature.vectors_file))
    return found


def _files_under(root: Path, folder: Path) -> set[str]:
    """Every file there, ignored by git or not, but for what Python and file managers leave around."""
    found = set()
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        paths = (os.path.join(parent, name) for name in names if name != ".DS_Store")
        found |= {os.path.relpath(path, root) for path in paths if os.path.isfile(path)}
    return found


def unused_by_oracle(feature: Feature, names: Collection[str]) -> set[str]:
    """Those of the oracle's files that editors left, or that git ignores and no golden could load."""
    root, folder = feature.root, f"{feature.project.relative(feature.goldens)}/"
    beside = {name for name in names if name.startswith(folder) and not name.endswith(_LOADED)}
    unused = leftovers(root, names) | set(filter(looks_left_over, beside))
    if ignored := ignored_by_git(root, beside - unused):
        others = _files_under(root, feature.goldens) - ignored - unused
        source = b"".join((root / name).read_bytes() for name in others)
        endings = {name: "".join(re.split(r"/|(?=\.)", name)[-1:]) for name in ignored}
        if not _FINDS_FILES.search(source):
            unused |= {name for name, end in endings.items() if os.fsencode(end) not in source}
    return unused
