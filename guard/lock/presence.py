"""Whether a feature is locked, as far as its own folder shows. For a reminder; a check asks the ledger."""

from goldguard.core.files import read_text
from goldguard.core.light.reference import reference_in
from goldguard.core.project import Feature


def looks_locked(feature: Feature) -> bool:
    document = feature.acceptance_file
    return feature.lock_file.exists() or (document.is_file() and bool(reference_in(read_text(document))))
