"""Locked files as they were locked, from git's history."""

from collections.abc import Collection

from goldguard.core.project import Feature
from goldguard.guard.lock.model import Content
from goldguard.guard.repository.commits import literal, read_at, revisions
from goldguard.guard.repository.digests import possible_digests
from goldguard.guard.repository.filters import version_with


def locked_versions(feature: Feature, names: Collection[str], content: Content) -> dict[str, bytes]:
    """Those of the files that the lock holds and this clone has."""
    wanted = sorted(name for name in names if name in content.files)
    at_head = zip(wanted, read_at(feature.root, "HEAD", wanted), strict=True)
    found = {
        name: data
        for name, data in at_head
        if data is not None and content.files[name] in possible_digests(data)
    }
    older = [name for name in wanted if name not in found]
    history = revisions(feature.root, ["HEAD"], literal(older)) if older else []
    for name in older:
        if version := version_with(
            feature.root, [one for one in history if one.path == name], content.files[name]
        ):
            found[name] = version[1]
    return found


def locked_text(feature: Feature, name: str, content: Content) -> str | None:
    """One file's text. It is empty if the lock does not hold the file, and None if this clone lacks it."""
    data = locked_versions(feature, [name], content).get(name) if name in content.files else b""
    return None if data is None else data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
