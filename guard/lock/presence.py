"""Reminders about a feature's lock, from its own folder alone. A check asks the ledger."""

import shlex

from goldguard.core.files import read_text
from goldguard.core.light.reference import reference_in
from goldguard.core.project import Feature


def looks_locked(feature: Feature) -> bool:
    document = feature.acceptance_file
    return feature.lock_file.exists() or (document.is_file() and bool(reference_in(read_text(document))))


def adoption_advice(feature: Feature) -> str:
    """The way forward for a feature that is built and has no lock."""
    named = f"--feature {shlex.quote(feature.selector)}"
    return (
        f"Its tasks show that it is built already. `goldguard audit {named}` shows what its tests cover, "
        f"and `goldguard adopt {named}` locks them."
    )
