"""What kind of edit a locked file got. In doubt it is a change, since the other kinds need no acceptance."""

import json
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from goldguard.core import layout
from goldguard.core.filetypes import is_among_tests, is_test_file
from goldguard.core.values import digest_of
from goldguard.guard.languages.base import Language
from goldguard.guard.languages.registry import language_of
from goldguard.guard.repository.digests import with_lf
from goldguard.guard.source.disk import Disk, decoded

# Source code under such a name may be an input or an expected output, which a test reads byte by byte.
_DATA = re.compile(
    r"(?i)(?<![a-z])(?:(?:test)?data|fixtures?|snap(?:shots?)?|expected|goldens?|cases|samples?|corpus"
    r"|inputs?|outputs?|approved|baselines?)(?![a-z])"
)


def kind_of_edit(
    path: str, old: bytes, new: bytes, root: Path | None = None
) -> Literal["layout", "addition", "change"]:
    """Whether only the layout differs, the file has only gained tests, or anything else has happened.

    Give the project's `root` if `new` is on disk there. Only then are other files read, to see that no new
    name replaces one that they use, and that no newly imported helper acts on the old tests.
    """
    old, new, language = with_lf(old), with_lf(new), language_of(path)
    if old == new:
        return "layout"
    if _may_be_data(path, old, language):
        return "change"
    try:
        if language.same_syntax(path, old, new):
            return "layout"
        added = language.addition(path, old, new)
        if not (added and added.has_tests):
            return "change"
        is_safe = root is None or _stays_apart(Disk(root), path, old, added.names)
    except RecursionError:
        return "change"
    return "addition" if is_safe else "change"


def _may_be_data(path: str, content: bytes, language: Language) -> bool:
    *folders, _ = path.split("/")
    if folders[:1] == [layout.SPECS] and folders[2:3] == ["golden"]:
        return False
    if is_test_file(path):
        return not {"testdata", "__snapshots__"}.isdisjoint(folders)
    uses_framework = language.framework_use and language.framework_use.search(decoded(content))
    return bool(_DATA.search(path)) and not uses_framework


def _stays_apart(disk: Disk, path: str, old: bytes, names: set[str]) -> bool:
    """True if the names replace nothing in other files, and loading the new helpers does nothing."""
    language, words = language_of(path), set(re.findall(r"[\w-]+", decoded(old)))
    if not names.isdisjoint(language.names_in_reach(disk, path)):
        return False
    for file in language.imported_files(disk, path) | language.aliased_files(disk, path):
        place = PurePosixPath(file)
        is_folder = language.has_folder_packages or place.stem in ("__init__", "index")
        is_new = (place.parent.name if is_folder else place.stem) not in words
        is_helper = (is_among_tests(file) or language.is_helper_path(file)) and language is language_of(file)
        if is_new and is_helper and not language.addition(file, b"", with_lf(disk.content(file))):
            return False
    return True


def same_document(path: str, old: bytes, new: bytes) -> bool:
    """True if a contract or a document says the same: Markdown by its tree, YAML and JSON by value."""
    suffix = PurePosixPath(path).suffix.lower()
    read = {".md": _markdown, ".markdown": _markdown, ".json": _json, ".yaml": _yaml, ".yml": _yaml}.get(
        suffix
    )
    if not read or with_lf(old) == with_lf(new):
        return kind_of_edit(path, old, new) == "layout"
    try:
        return read(decoded(old)) == read(decoded(new))
    except (ValueError, YAMLError, RecursionError):
        return False


def _markdown(text: str) -> object:
    # Without this, a parser would read front matter as a heading, and lose its indentation.
    front = re.match(r"(?s)---\n.*?\n---\n", text)
    parser = MarkdownIt("commonmark", {"maxNesting": 1000}).enable(["table", "strikethrough"])
    found: dict[str, dict[str, dict[str, str]]] = {}
    tokens = parser.parse(text[front.end() :] if front else text, found)
    # `[FR-001]: text` is a link's definition, which leaves no token.
    links = {name: (link["href"], link["title"]) for name, link in found.get("references", {}).items()}
    return front and front[0], list(_meaning(tokens)), links


def _meaning(tokens: list[Token]) -> Iterator[object]:
    """The tokens without their markup, and with each run of text on one line."""
    text = ""
    for token in tokens:
        if token.type in ("text", "softbreak"):
            text += " " if token.type == "softbreak" else token.content
            continue
        yield re.sub(" +", " ", text)
        text = ""
        content = token.content if token.children is None else list(_meaning(token.children))
        yield (
            token.tag,
            token.nesting,
            token.attrs,
            token.info.strip() if token.tag == "code" else "",
            content,
        )
    yield re.sub(" +", " ", text)


def _json(text: str) -> object:
    # Numbers stay text, so that neither a digit is lost nor `true` taken for 1.
    return json.loads(text, parse_int=lambda digits: (digits,), parse_float=lambda digits: (digits,))


def _yaml(text: str) -> object:
    return [_yaml_value(node, {}) for node in YAML(typ="safe", pure=True).compose_all(text)]


def _yaml_value(node: Node, known: dict[int, str]) -> str:
    """A digest of the value. `known` keeps a file with many aliases from taking for ever."""
    if id(node) not in known:
        if isinstance(node, MappingNode):
            pairs = [[_yaml_value(part, known) for part in pair] for pair in node.value]
            value: object = sorted(pairs, key=lambda pair: pair[0])
        elif isinstance(node, SequenceNode):
            value = [_yaml_value(item, known) for item in node.value]
        else:
            # Many readers take these for truth values unless they have quotes.
            is_truth = not getattr(node, "style", None) and node.value.lower() in ("yes", "no", "on", "off")
            value = "" if str(node.tag).endswith(":null") else [node.value, is_truth]
        known[id(node)] = digest_of([str(node.tag), value])
    return known[id(node)]
