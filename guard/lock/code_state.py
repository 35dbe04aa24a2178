"""Telling whether the code is just as it was when a feature was locked."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from goldguard.core import layout
from goldguard.core.digests import digest_with, stamp_of
from goldguard.core.light.disk import NOT_SOURCE
from goldguard.core.project import Feature
from goldguard.core.tree import listed_by_git, stamped_files
from goldguard.core.values import digest_of
from goldguard.guard.lock.model import SHORT


def code_digest(feature: Feature, locked: Collection[str]) -> str:
    top = _top(feature)
    known, folder, digests = stamped_files(top), f"{top}/", {}
    for name in _code(feature, top, _files(top), locked):
        if stamp := known.get(name) or stamp_of(folder + name):
            digests[name] = digest_with(stamp, folder + name)
    return digest_of(digests)[:SHORT]


def _top(feature: Feature) -> Path:
    """The top of the repository: a project in a subfolder may have its code among its neighbours."""
    return Path(layout.repository_top(str(feature.root.resolve())))


def _files(top: Path) -> Iterator[str]:
    plain = stamped_files(top)
    for name in listed_by_git(top):
        if name not in plain and (top / name / ".git").exists() and not (top / name).is_symlink():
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
