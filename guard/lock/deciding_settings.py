"""The settings that a lock holds, and how today's differ from them."""

from collections.abc import Iterable, Mapping
from typing import Any

from goldguard.core.files import read_text
from goldguard.core.project import Feature
from goldguard.core.settings import DEFAULTS, FEATURE_KEYS, INHERITED_KEYS, PROGRAM_KEYS, listed
from goldguard.core.values import spelled
from goldguard.guard.harness import deciding_words
from goldguard.guard.oracle import VectorInfo

_DECIDE_TESTS = ("test_cmd", "test_re", "python", "require", "review_cmd", "min_score")
# Recorded and never compared: under a minimum score, mutation goes by the locked value.
_EXCLUDED = "mutation_exclude"


def deciding_settings(feature: Feature, vectors: Iterable[VectorInfo]) -> dict[str, Any]:
    """The settings that can change this feature's result. One that is not stated is locked as null."""
    targets = {vector.target for vector in vectors}
    keys = [*_DECIDE_TESTS, *(INHERITED_KEYS | FEATURE_KEYS if targets else ())]
    keys += PROGRAM_KEYS if "default" in targets else ()
    # Only if they are stated, so that a lock that is drafted from a `Reference:` line keeps its digest.
    keys += [key for key in (_EXCLUDED, "test_database") if _stated(feature, key)]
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
        if now[key] != value and not _is_free(feature, key, value, now[key])
    }


def _is_free(feature: Feature, key: str, locked: Any, now: Any) -> bool:
    if key == "test_cmd":
        return deciding_words(listed(locked)) == deciding_words(listed(now))
    if key in DEFAULTS:
        before, after = (DEFAULTS[key] if value is None else value for value in (locked, now))
        # A generated input is left out if it takes the golden near a limit, so lower limits check less.
        return after >= before or (key != "fuzz" and not _may_have_golden(feature))
    return key == _EXCLUDED or _is_stricter(key, locked, now)


def _may_have_golden(feature: Feature) -> bool:
    vectors = read_text(feature.vectors_file) if feature.vectors_file.exists() else ""
    is_named = "golden" in vectors.lower() or "golden_cmd" in feature.project.settings.stated
    return is_named or feature.goldens.exists()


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
    old, new = listed(before.get(_EXCLUDED)), listed(after.get(_EXCLUDED))
    # A pattern with `!` takes files back, so that any edit around it may exclude more.
    grew = set(new) - set(old) or (new != old and any(pattern.startswith("!") for pattern in old))
    return [*keys, _EXCLUDED] if is_scored and grew else keys


def _is_stricter(key: str, locked: Any, now: Any) -> bool:
    if key == "min_score":
        return now is not None and now >= (locked or 0)
    return key == "require" and set(locked or ()) <= set(now or ())


def _shown(value: object) -> str:
    if value is None:
        return "unset"
    return spelled(value[0] if isinstance(value, list) and len(value) == 1 else value)
