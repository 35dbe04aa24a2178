"""The kinds of side effect that a sandbox can hold."""

from collections.abc import Iterable

from goldguard.golden.sandbox.database.kind import Database
from goldguard.golden.sandbox.files.kind import Files
from goldguard.golden.sandbox.http.kind import Http
from goldguard.golden.sandbox.protocol import Kind

_KINDS: list[type[Kind]] = [Files, Http, Database]

KINDS = {kind.name: kind for kind in _KINDS}
ENTRIES = [entry for kind in _KINDS for entry in kind.entries]
_BY_ALIAS = {alias: kind.name for kind in _KINDS for alias in kind.aliases}


def kinds_named(names: Iterable[str]) -> list[str]:
    """Our own names for these side effects. One that we do not know stays in the list."""
    folded = (name.strip().lower() for name in names)
    return list(dict.fromkeys(_BY_ALIAS.get(name, name) for name in folded if name not in ("pure", "none")))
