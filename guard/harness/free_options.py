"""Shell code without the runners' free options, such as time-outs, workers and reporters."""

import re
from collections.abc import Iterable, Iterator, Sequence

from goldguard.guard.harness.shell_scripts import is_prefix
from goldguard.guard.languages.registry import LANGUAGES

_WORD = r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|\$\([^()]*\)|\\.|[^\s;&|()])+"""
_PIECE = re.compile(rf"[ \t]*(?:(?P<word>{_WORD})|[;&|()\n])")
# The shell makes nothing else of such a word.
_PLAIN = re.compile(r"""(?:[\w@%+=:,./-]|"[^"$`\\]*"|'[^'$]*')+""")
_WRITES_A_FILE = re.compile(r"(?i)junit|xml|json|html|report|out\b(?<!timeout)|output|file|log|cov|^-o$")
_VARIABLE = re.compile(r"\$[({]?(\w+)[)}]?")


def reads_junit(commands: Iterable[str]) -> bool:
    """True if results come from a JUnit file: an option may then decide which file becomes that report."""
    return any("{junit}" in command for command in commands)


def deciding_words(commands: Sequence[str]) -> list[str]:
    """What counts of the test commands."""
    return [without_free_options(command, reads_junit(commands)) for command in commands]


def without_free_options(code: str, keeps_reports: bool) -> str:
    """The code as it is written, less those options and the spaces before them."""
    kept, done = "", 0
    for command in _commands(code):
        reporting = _reporting(command) if keeps_reports else []
        for word in (word for word in _free_words(command) if word not in reporting):
            kept, done = kept + code[done : word.start()], word.end()
    return kept + code[done:]


def _reporting(command: list[re.Match[str]]) -> list[re.Match[str]]:
    """The options that may write a file, each with its value."""
    found, is_kept = [], False
    for word in command:
        if word["word"].strip("\"'").startswith("-"):
            is_kept = _WRITES_A_FILE.search(word["word"]) is not None
        found += [word] if is_kept else []
    return found


def _commands(code: str) -> Iterator[list[re.Match[str]]]:
    words: list[re.Match[str]] = []
    for piece in _PIECE.finditer(code):
        if piece["word"]:
            words.append(piece)
        else:
            yield words
            words = []
    yield words


def _free_words(command: list[re.Match[str]]) -> list[re.Match[str]]:
    texts = [word["word"] for word in command]
    values = [re.sub("[\"']", "", text) for text in texts]
    for start, text in enumerate(texts):
        words = [_program(text), *values[start + 1 :]]
        if places := {start + place for language in LANGUAGES for place in language.free_options(words)}:
            is_plain = [at in places and _PLAIN.fullmatch(text) for at, text in enumerate(texts)]
            # An option stays with a value that stays.
            stays = {at - 1 for at in places if not is_plain[at] and not values[at].startswith("-")}
            return [word for at, word in enumerate(command) if is_plain[at] and at not in stays]
        # In a makefile, `@` may lead a recipe, and an operator leads a variable's value.
        is_passed_over = is_prefix(text.lstrip("@")) or re.fullmatch(r"[:+?]*=", text)
        if not (is_passed_over or (start and texts[start - 1].startswith("--"))):
            break
    return []


def _program(word: str) -> str:
    """The program's name. A variable such as `$(PYTEST)` is taken for the program that it is named after."""
    name = word.lstrip("@").strip("\"'").rpartition("/")[2]
    variable = _VARIABLE.fullmatch(name)
    return variable[1].lower() if variable else name
