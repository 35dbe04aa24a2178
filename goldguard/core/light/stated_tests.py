"""The regular expression by which a project says which of its paths are tests."""

from goldguard.core import layout
from goldguard.core.light import disk, store

LEGACY_SETTINGS = ".specify/speckit-guard.env"
_POSIX_CLASSES = {"alnum": "A-Za-z0-9", "alpha": "A-Za-z", "digit": "0-9", "space": r"\s"}


def stated_pattern(root: str) -> tuple[str, str]:
    """The project's own regular expression for tests, if it has a usable one, and else what is wrong."""
    settings = disk.read_text(f"{root}/{layout.SETTINGS}") or ""
    legacy = disk.read_text(f"{root}/{LEGACY_SETTINGS}") or ""
    if "test" not in settings.lower() and "TEST_RE" not in legacy:
        return "", ""
    return store.remembered(root, "test-pattern", (settings, legacy), lambda: _read_pattern(root, legacy))


def _read_pattern(root: str, legacy: str) -> tuple[str, str]:
    import re
    from pathlib import Path

    from goldguard.core.errors import InputError
    from goldguard.core.settings import read_settings

    source = layout.SETTINGS
    try:
        pattern = read_settings(Path(root, source)).stated.get("test_re")
        if not pattern:
            source, pattern = LEGACY_SETTINGS, _legacy_pattern(legacy)
        for name, letters in _POSIX_CLASSES.items():
            pattern = pattern.replace(f"[:{name}:]", letters)
        re.compile(pattern)
    except InputError as error:
        return "", f"{source} cannot be used ({error.problem}), so the default test patterns apply."
    except (re.error, ValueError) as error:
        return "", f"The test pattern in {source} is not valid ({error}), so the default ones apply."
    return pattern, ""


def _legacy_pattern(text: str) -> str:
    import shlex

    pattern = ""
    for line in text.splitlines():
        name, _, value = line.partition("=")
        if name.split()[-1:] == ["TEST_RE"] and not name.lstrip().startswith("#"):
            pattern = "".join(shlex.split(value.strip(), comments=True)[:1])
    return pattern
