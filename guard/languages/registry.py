"""The registry of languages. It alone imports their packages."""

from goldguard.guard.languages.base import Language
from goldguard.guard.languages.go.language import Go
from goldguard.guard.languages.javascript.language import JavaScript
from goldguard.guard.languages.python.language import Python

LANGUAGES: tuple[Language, ...] = (Python(), Go(), JavaScript())

KNOWN_SUFFIXES = tuple(suffix for language in LANGUAGES for suffix in language.suffixes)


class _Unknown(Language):
    """Any other language."""


def language_of(path: str) -> Language:
    return next((language for language in LANGUAGES if path.endswith(language.suffixes)), _Unknown())
