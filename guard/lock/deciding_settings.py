"""The settings that a lock holds, and how today's differ from them."""

from collections.abc import Iterable, Mapping
from typing import Any

from goldguard.core.project import Feature
from goldguard.core.settings import FEATURE_KEYS, INHERITED_KEYS, PROGRAM_KEYS, listed
from goldguard.core.values import spelled
from goldguard.guard.oracle import VectorInfo

_DECIDE_TESTS = ("test_cmd", "test_re", "python", "require", "review_cmd", "min_score")
# Recorded and never compared: under a minimum score, mutation goes by the locked value.
_EXCLUDED = "mutation_exclude"


def deciding_settings(feature: Feature, vectors: Iterable[VectorInfo]) -> dict[str, Any]:
    """The settings that can change this feature's result. One that is not stated is locked as null."""
    targets = {vector.target for vector in vectors}
    keys = [*_DECIDE_TESTS, _EXCLUDED, *(INHERITED_KEYS | FEATURE_KEYS if targets else ())]
    keys += PROGRAM_KEYS if "default" in targets else ()
    return {key: _stated(feature, key) for key in sorted(set(keys))}


def _stated(feature: Feature, key: str) -> Any:
    value = feature.project.settings.stated.get(key)
    return (listed(value) or None) if key in ("test_cmd", "errors", "require", _EXCLUDED) else value


def changed_settings(feature: Feature, locked: Mapping[str, Any]) -> dict[str, str]:
    """A description of each change that could turn a failure into a pass, by the setting's key."""
    now = {key: _stated(feature, key) for key in locked}
    return {
        key: f"the setting {key} went from {_shown(value)} to {_shown(now[key])}"
        for key, value in locked.items()
        if key != _EXCLUDED and now[key] != value and not _is_stricter(key, value, now[key])
    }


def loosened_settings(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """The keys whose change between two locks only a person may accept."""
    keys = [
        key
        for key in ("require", "review_cmd", "min_score")
        if before.get(key) != after.get(key) and not _is_stricter(key, before.get(key), after.get(key))
    ]
    is_scored = any(
        one.get("min_score") or "mutation" in listed(one.get("require")) for one in (before, after)
    )
    grew = set(listed(after.get(_EXCLUDED))) - set(listed(before.get(_EXCLUDED)))
    return [*keys, _EXCLUDED] if is_scored and grew else keys


def _is_stricter(key: str, locked: Any, now: Any) -> bool:
    if key == "min_score":
        return now is not None and now >= (locked or 0)
    return key == "require" and set(locked or ()) <= set(now or ())


def _shown(value: object) -> str:
    if value is None:
        return "unset"
    return spelled(value[0] if isinstance(value, list) and len(value) == 1 else value)
