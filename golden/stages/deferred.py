"""The vectors that are not run yet, since what they cover is deferred or struck through."""

from collections.abc import Sequence

from goldguard.core.light.lock_summary import read_summary
from goldguard.core.project import Feature
from goldguard.core.spec import Criterion
from goldguard.golden.model.records import Vector


def deferred_vectors(feature: Feature, criteria: Sequence[Criterion], vectors: Sequence[Vector]) -> set[str]:
    """Their ids. A vector that the lock holds is always run."""
    lock = read_summary(str(feature.lock_file))
    locked, deferred = (set(lock.vectors), set(lock.deferred)) if lock else (set(), set())
    struck = {criterion.id for criterion in criteria if criterion.struck}
    set_aside = set(lock.set_aside if lock else ())
    return {
        vector["id"]
        for vector in vectors
        if vector["id"] not in locked
        and (
            f"vector:{vector['id']}" in set_aside
            or (vector["covers"] and deferred | struck >= set(vector["covers"]))
        )
    }
