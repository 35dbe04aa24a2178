"""What is known of a value in a test without running it: the paths it may spell, and the files it is from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

ROOT = "\0"  # Starts a path that is known to lead from the project's root.
TEMPORARY = re.compile(r"(?i:tmp|te?mp_?(?:dir|path|orary))|mk[ds]temp")
_UNKNOWN = frozenset("*")
_MAX_TEXTS = 64
_PLACEHOLDER = re.compile(r"[#$]?\{[^{}]*\}|%[-\d.]*[sdv]|\?")
_UP = frozenset({"parent", "dirname", "Dir", "getParent"})
_JOINING = re.compile(
    r"(?:Pure)?(?:Posix)?Path|File|[jJ]oin|joinpath|resolve|[aA]bs(?:olute|path)?|(?:real|norm|fs)path|as_posix"
    r"|fileURLToPath|FromSlash|Clean|str|string|sorted|list|of"
)


@dataclass(frozen=True)
class Value:
    """What is known of one value.

    `texts` has `*` for what is unknown. A `plain` value is made of literals and file content alone.
    """

    texts: frozenset[str] = _UNKNOWN
    sources: frozenset[str] = frozenset()
    plain: bool = False
    origins: frozenset[str] = frozenset()  # Paths that it lists, or that the project's code loaded.
    is_own: bool = False  # The project's code returned it.

    @property
    def paths(self) -> set[str]:
        return {text for text in self.texts if text.strip(f"*/.{ROOT}") and text.lstrip(ROOT).isprintable()}


def spelling(texts: Iterable[str]) -> Value:
    known = frozenset(text if len(text) < 300 else "*" for text in texts)
    return Value(known if 0 < len(known) <= _MAX_TEXTS else _UNKNOWN, plain=True)


def literal(text: str) -> Value:
    return spelling([_PLACEHOLDER.sub("*", text)])


def any_of(values: Sequence[Value]) -> Value:
    return Value(
        spelling(text for value in values for text in value.texts).texts,
        frozenset(source for value in values for source in value.sources),
        all(value.plain for value in values),
        frozenset(origin for value in values for origin in value.origins),
        bool(values) and all(value.is_own for value in values),
    )


def part_of(value: Value) -> Value:
    return Value(sources=value.sources, plain=value.plain, origins=value.origins)


def unknown(name: str) -> Value:
    """A temporary folder is spelled as an absolute path, so that nothing in it is taken for the project's."""
    return spelling(["/tmp"]) if TEMPORARY.search(name) else Value()


def concatenated(left: Value, right: Value, between: str) -> Value:
    return spelling(
        second if second.startswith(ROOT) else first + between + second
        for first in left.texts
        for second in right.texts
    )


def path_result(name: str, parts: Sequence[Value]) -> Value | None:
    """What a function or property of paths gives. `parts` are its receiver, if any, and its arguments."""
    if name in ("cwd", "getcwd", "Getwd"):
        return literal(ROOT)
    if not parts or not any(text.strip("*") for part in parts for text in part.texts):
        return None
    first, last = parts[0], parts[-1]
    if name in _UP:
        return concatenated(first, literal(".."), "/")
    if name == "parents":
        return spelling(
            path + "/.." * (int(up) + 1) for path in first.texts for up in last.texts if up.isdigit()
        )
    if name in ("URL", "with_name"):
        base, other = (last, first) if name == "URL" else (first, last)
        return concatenated(base, other, "/../")
    if name == "with_suffix":
        return concatenated(spelling(re.sub(r"\.[^./]+$", "", text) for text in first.texts), last, "")
    if name.lower() == "replace" and len(parts) > 2:
        [old, *_], [new, *_] = sorted(parts[1].texts), sorted(parts[2].texts)
        return spelling(text.replace(old, new) if old in text else f"*{new}" for text in first.texts)
    if name in ("removesuffix", "TrimSuffix"):
        return spelling(text.removesuffix(end) for text in first.texts for end in last.texts)
    if name in ("format", "Sprintf", "Name"):
        return spelling(first.texts)
    if _JOINING.fullmatch(name):
        return reduce(lambda left, right: concatenated(left, right, "/"), parts)
    return None
