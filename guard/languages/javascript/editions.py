"""How each edition of the harness rules reads JavaScript.

Stored locks hold digests of what their edition read, so an edition that was released never changes.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from tree_sitter import Node

from goldguard.core.filetypes import JAVASCRIPT, is_test_file
from goldguard.guard.languages.javascript.aliases import aliased_files
from goldguard.guard.languages.javascript.config_paths import LOADED_KEY, ConfigPaths
from goldguard.guard.languages.javascript.imports import CONFIG, compiler_settings, is_test_side, loaded_files
from goldguard.guard.languages.javascript.settings import (
    FREE_KEY,
    free_settings,
    path_of,
    setting_pairs,
    with_their_constants,
)
from goldguard.guard.languages.javascript.syntax import frozen_tokens, key_of, parse_source
from goldguard.guard.source.disk import Disk, folder_of
from goldguard.guard.source.parts import DETAIL, PRESENT, Parts, digest
from goldguard.guard.source.tokens import (
    C_LIKE,
    CLOSING,
    OPENING,
    Token,
    canonical,
    plain_tokens,
    string_token,
)

_MOCKING = re.compile(r"""["']msw(?:/\w+)?["']|\b(?:vi|jest)\.(?:doM|m)ock\(""")
# A configuration that sets nothing, as its tokens in a row.
_BLANK = re.compile(
    r"""(?:import(?:type)?\{\w+\}from"(?:vite|vitest/config|jest))?"""
    r"(?:constconfig(?::Config)?=\{\})?(?:exportdefault|module\.exports=)(?:\{\}|defineConfig\(\{\}\)|config)"
)
_REGEX = re.compile(r"/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n\[])+/")
_BEFORE_REGEX = frozenset([*"(,=:[!&|?{;", "=>", "return"])
_TEMPLATE_PIECE = re.compile(r"\\.|\$\{|[`}{]", re.DOTALL)


@dataclass(frozen=True)
class Reader:
    """Today's edition, which reads by the grammar. It leaves out the `free_aliases`."""

    free_aliases: frozenset[str] = frozenset()
    config_names = re.compile(rf"{CONFIG.pattern}|\.swcrc")

    def frozen_by_aliases(self, disk: Disk, config: str) -> list[str]:
        """The files of which only the aliases count, though a configuration imports or names them."""
        return compiler_settings(disk, folder_of(config))

    def is_test_side(self, path: str) -> bool:
        return is_test_side(path)

    def is_helper(self, path: str) -> bool:
        return is_test_side(path) and not (path.endswith(JAVASCRIPT) and is_test_file(path))

    def is_part_of_setup(self, disk: Disk, path: str) -> bool:
        """True if a setup file's import is frozen with it, as production code is not."""
        return is_test_side(path) or "/mocks/" in f"/{path}" or bool(_MOCKING.search(disk.text(path)))

    def imports(self, disk: Disk, path: str) -> set[str]:
        return loaded_files(disk, path) | aliased_files(disk, path)

    def loaded_paths(self, sources: dict[str, str], settings: dict[str, list[Token]]) -> dict[str, set[str]]:
        """The paths that a configuration has the runner load, by the source from whose folder they start."""
        paths = ConfigPaths(parse_source(source, name) for name, source in sources.items()).loaded()
        return dict.fromkeys(sources, paths)

    def code(self, source: str, name: str) -> list[Token]:
        return frozen_tokens(parse_source(source, name))

    def settings(self, source: str, name: str, is_config_file: bool) -> list[Token]:
        """The tokens without the settings that are free."""
        root = parse_source(source, name)
        free = self._free(setting_pairs(root, is_config_file))
        return _without(root, with_their_constants(free, root) if is_config_file else free)

    def parts(self, label: str, tokens: list[Token], source: str, name: str) -> Parts:
        """What a lock holds of a configuration's `tokens`, with a digest for each setting to name it by."""
        if label != "imports" and _BLANK.fullmatch(re.sub(r"[\0\n]", "", canonical(tokens))):
            return {label: PRESENT}
        pairs = setting_pairs(parse_source(source, name), is_config_file=True)
        free, codes = self._free(pairs), defaultdict[str, str](str)
        for pair in pairs:
            if pair not in free and key_of(pair) != "test":
                codes[DETAIL + path_of(pair)] += canonical(_without(pair, free))
        return {label: digest(canonical(tokens))} | {name: digest(code) for name, code in codes.items()}

    def _free(self, pairs: list[Node]) -> set[Node]:
        return free_settings(pairs, self.free_aliases)


class ThirdReader(Reader):
    """Edition 3, in which fewer settings were free, and none was named."""

    def parts(self, label: str, tokens: list[Token], source: str, name: str) -> Parts:
        return {label: digest(canonical(tokens))}

    def _free(self, pairs: list[Node]) -> set[Node]:
        return {pair for pair in pairs if FREE_KEY.fullmatch(key_of(pair))}


class EarlierReader(ThirdReader):
    """Editions 1 and 2, which had no grammar. They misread JSX, and left a free key out at any depth."""

    config_names = CONFIG

    def frozen_by_aliases(self, disk: Disk, config: str) -> list[str]:
        return []

    def is_test_side(self, path: str) -> bool:
        return is_test_side(re.sub(r"_test(\.(?:[cm]?[jt]sx?|vue))$", r"_\1", path))

    def is_helper(self, path: str) -> bool:
        return self.is_test_side(path) and not re.search(r"\.(?:test|spec)\.[cm]?[jt]sx?$", path)

    def is_part_of_setup(self, disk: Disk, path: str) -> bool:
        return self.is_test_side(path)

    def imports(self, disk: Disk, path: str) -> set[str]:
        return loaded_files(disk, path)

    def loaded_paths(self, sources: dict[str, str], settings: dict[str, list[Token]]) -> dict[str, set[str]]:
        return {name: _loaded_strings(tokens) for name, tokens in settings.items()}

    def code(self, source: str, name: str) -> list[Token]:
        return list(_scanned(source))

    def settings(self, source: str, name: str, is_config_file: bool) -> list[Token]:
        tokens, kept, skip_to = self.code(source, name), [], 0
        for place, key, end in _keyed_spans(tokens):
            if place >= skip_to and FREE_KEY.fullmatch(key):
                skip_to = end + (tokens[min(end, len(tokens) - 1)].text == ",")
            if place >= skip_to:
                kept.append(tokens[place])
        return kept


def reader_for(edition: int) -> Reader:
    return Reader() if edition > 3 else ThirdReader() if edition == 3 else EarlierReader()


def _without(top: Node, free: set[Node]) -> list[Token]:
    # A setting that is left out leaves its comma behind.
    pairs = pairwise([Token("", 0), *frozen_tokens(top, free)])
    return [token for before, token in pairs if token.text != "," or before.text not in ("{", ",")]


def _loaded_strings(code: list[Token]) -> set[str]:
    values = [code[at:end] for at, key, end in _keyed_spans(code) if LOADED_KEY.fullmatch(key)]
    return {token.string for value in values for token in value if token.string}


def _keyed_spans(code: list[Token]) -> Iterator[tuple[int, str, int]]:
    """Each place among the tokens. Where an object's key stands, also the key and where its value ends."""
    for place, token in enumerate(code):
        is_key = 0 < place < len(code) - 1 and code[place - 1].text in "{," and code[place + 1].text == ":"
        end, depth = place, 0
        while is_key and end < len(code) and (depth or code[end].text not in {",", *CLOSING}):
            depth += (code[end].text in OPENING) - (code[end].text in CLOSING)
            end += 1
        yield place, token.text.removeprefix('"') if is_key else "", end


def _scanned(source: str) -> Iterator[Token]:
    position, last = 0, Token(";", 0)
    while found := C_LIKE.match(source, position):
        text = found[0]
        if text.startswith("`"):
            text = source[position : _template_end(source, position)]
            yield (last := string_token(text, 0))
        elif text == "/" and last.text in _BEFORE_REGEX and (regex := _REGEX.match(source, position)):
            yield (last := Token(text := regex[0], 0))
        elif not found["skipped"]:
            yield (last := string_token(text, 0) if found["string"] else next(plain_tokens(text, 0)))
        position += len(text)


def _template_end(source: str, start: int) -> int:
    stack = ["`"]
    for piece in _TEMPLATE_PIECE.finditer(source, start + 1):
        in_text = stack[-1] == "`"
        if piece[0] == ("`" if in_text else "}"):
            stack.pop()
        elif piece[0] == "${" or (not in_text and piece[0] in "`{"):
            stack.append(piece[0])
        if not stack:
            return piece.end()
    return len(source)
