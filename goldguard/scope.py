"""The features that `--all` takes."""

from goldguard.core.project import Feature
from goldguard.guard.lock.ledger import Ledger


def known_features(ledger: Ledger) -> list[Feature]:
    """Return the project's features, and those whose folder is gone though their lock is in force."""
    return list(dict.fromkeys([*ledger.project.features(), *locked_features(ledger)]))


def locked_features(ledger: Ledger) -> list[Feature]:
    return [status.feature for status in ledger.in_force()]


def features_with_vectors(ledger: Ledger) -> list[Feature]:
    return [feature for feature in known_features(ledger) if _has_vectors(feature, ledger)]


def features_to_verify(ledger: Ledger) -> list[Feature]:
    """Return every feature that has or had a lock, or has vectors, unless it is retired."""
    locked = locked_features(ledger)
    others = [one for one in ledger.project.features() if one not in locked and _has_vectors(one, ledger)]
    return sorted(locked + others, key=lambda feature: feature.folder)


def _has_vectors(feature: Feature, ledger: Ledger) -> bool:
    is_there = feature.spec.exists() or feature.vectors_file.exists()
    if not is_there or ledger.status(feature).is_retired:
        return False
    from goldguard.golden.model.goldens import has_golden
    from goldguard.golden.stages.extract import read_sources

    sources = read_sources(feature).due(feature)
    targets = (
        target for name, target in sources.authored.targets.items() if name not in sources.idle_targets
    )
    return bool(sources.vectors) or any(target.fuzz and has_golden(feature, target) for target in targets)
