"""Telling whether the code is just as it was when a feature was locked."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from goldguard.core import layout
from goldguard.core.files import file_digest
from goldguard.core.git import git_paths
from goldguard.core.light.disk import NOT_SOURCE
from goldguard.core.project import Feature
from goldguard.core.values import digest_of
from goldguard.guard.lock.model import SHORT

_UNTRACKED = ("ls-files", "--others", "--exclude-standard")


def code_digest(feature: Feature, locked: Collection[str]) -> str:
    top = _top(feature)
    names = _code(feature, top, _files(top), locked)
    return digest_of({name: file_digest(top / name) for name in names if (top / name).is_file()})[:SHORT]


def _top(feature: Feature) -> Path:
    """The top of the repository: a project in a subfolder may have its code among its neighbours."""
    return Path(layout.repository_top(str(feature.root.resolve())))


def _files(top: Path) -> Iterator[str]:
    for name in git_paths(top, *_UNTRACKED, "--cached"):
        if (top / name / ".git").exists() and not (top / name).is_symlink():
            yield from (f"{name.rstrip('/')}/{inner}" for inner in _files(top / name))
        else:
            yield name


def _code(feature: Feature, top: Path, names: Iterable[str], locked: Collection[str]) -> list[str]:
    """All but the checks, the features' documents and what tools leave behind."""
    inside = "".join(f"{part}/" for part in feature.root.resolve().relative_to(top).parts)
    checks = {inside + name for name in [*locked, layout.FEATURE_POINTER]}
    documents = (f"{inside}{layout.SPECS}/", f"{inside}{feature.project.relative(feature.folder)}/")
    sources = (name for name in names if NOT_SOURCE.isdisjoint(name.split("/")))
    return [name for name in sources if name not in checks and not name.startswith(documents)]
