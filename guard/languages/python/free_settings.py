"""Which of pytest's settings and options cannot turn a failure into a pass."""

import builtins
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from goldguard.guard.source.disk import Disk
from goldguard.guard.source.options import ANY, NUMBER, FreeOptions

_OPTIONS = FreeOptions(
    r"-[qvlxs]+|-r[a-zA-Z]+|-n(?:\d+|auto|logical)|-pno:cacheprovider|--(?:verbose|quiet|showlocals|exitfirst"
    r"|no-header|no-summary|full-trace|disable-warnings|disable-pytest-warnings|strict-markers|strict-config"
    r"|cov|cov-branch|cov-append|no-cov|no-cov-on-fail|self-contained-html|json-report|cache-clear)",
    {
        r"-n|--numprocesses|--maxprocesses": r"\d+|auto|logical",
        r"--dist": r"load\w*|worksteal|no",
        # To find `a.b`, coverage imports `a`.
        r"--cov": r"[\w/-]+|\.|\./[\w/-]*",
        r"-p": r"no:cacheprovider",
        r"--(?:session-)?timeout": r"[\d.]+",
        r"--(?:maxfail|durations|verbosity)": NUMBER,
        r"--(?:tb|color|code-highlight|durations-min|show-capture|timeout[-_]method|junit-?xml|junit-prefix"
        r"|html|json-report-file|report-log|cov-report|cov-context|log-(?:cli|file)(?:-[\w-]+)?)": ANY,
    },
)
_KEY = (
    r"timeout(?:_method|_func_only)?|(?:session|faulthandler)_timeout|required_plugins|render_collapsed"
    r"|truncation_limit_\w+|tmp_path_retention_\w+|log_auto_indent|strict_(?:markers|config)"
)
# Keys that matter only to tests whose code holds the text.
_KEYS_SEEN_BY = {"caplog": r"log_(?:level|format|date_format)", "async ": r"asyncio_\w+"}
_PYTHON = re.compile(r"python[\d.]*|py|coverage")


def free_options(command: Sequence[str]) -> Iterable[int]:
    if command[0] in ("pytest", "py.test"):
        return _OPTIONS.places(command, 1)
    for at, word in enumerate(command[1:] if _PYTHON.fullmatch(command[0]) else (), 1):
        if word == "-m":
            return _OPTIONS.places(command, at + 2) if command[at + 1 : at + 2] == ["pytest"] else ()
        if word != "run" and (not word.startswith("-") or word == "-c"):
            break
    return ()


@dataclass(frozen=True)
class Reliance:
    """The settings that matter to some tests, though not to all.

    `keys` are patterns of keys, and `errors` the command's filters that make a warning an error. A test that
    `records` warnings without a filter of its own sees only those that the configuration lets through.
    """

    keys: frozenset[str] = frozenset()
    errors: frozenset[str] = frozenset()
    records: bool = False

    def frees_key(self, key: str) -> bool:
        unseen = set(_KEYS_SEEN_BY.values()) - self.keys
        return any(re.fullmatch(keys, key) for keys in (_KEY, *unseen))

    def deciding_filters(self, disk: Disk, filters: list[str], options: list[str]) -> set[str]:
        """The warning filters that count, of those in the key `filterwarnings` and in `addopts`."""
        own = {*filters, *(text for _, text in _warning_options(options))}
        errors = {*filter(_is_error, own), *_errors_in(options), *self.errors}
        return {
            text
            for text in own
            if self.records or _loads_code(disk, text) or any(_overlap(text, error) for error in errors)
        }


def reliance_of(codes: Sequence[str], command_words: Sequence[str]) -> Reliance:
    keys = (keys for text, keys in _KEYS_SEEN_BY.items() if any(text in code for code in codes))
    errors = _errors_in(command_words)
    if any(re.search(r"addinivalue_line\(\W+filterwarnings", code) for code in codes):
        errors.add("error")
    records = any(code.count("record=True") > code.count("simplefilter(") for code in codes)
    return Reliance(frozenset(keys), frozenset(errors), records)


def deciding_options(options: list[str], filters: set[str]) -> list[str]:
    """The options without the free ones, and without the warning filters other than these."""
    free = set(_OPTIONS.places(options))
    free.update(at for places, text in _warning_options(options) if text not in filters for at in places)
    return [option for at, option in enumerate(options) if at not in free]


def _warning_options(words: Sequence[str]) -> Iterator[tuple[range, str]]:
    """Each filter that `-W` sets, with the places of its words."""
    for at, word in enumerate(words):
        if found := re.fullmatch(r"(?:-W|--pythonwarnings)=?(.*)", word):
            yield range(at, at + (1 if found[1] else 2)), found[1] or "".join(words[at + 1 : at + 2])


def _errors_in(words: Sequence[str]) -> set[str]:
    """The filters on a command line that make a warning an error. `-o` or a variable may hold any."""
    errors = {text for _, text in _warning_options(words) if _is_error(text)}
    is_assigned = any(re.match(r"(?is)\S*(?:filterwarnings|PYTHONWARNINGS)=", word) for word in words)
    return errors | {"error"} if is_assigned else errors


def _is_error(text: str) -> bool:
    """True for the action `error`, which may be abbreviated, and for any that we do not know."""
    return text.partition(":")[0].strip() not in ("ignore", "default", "always", "module", "once")


def _category(text: str) -> str:
    return [*text.split(":"), "", ""][2].strip()


def _overlap(one: str, other: str) -> bool:
    """True unless the filters name built-in categories of which neither includes the other."""
    first, second = (getattr(builtins, _category(text), Warning) for text in (one, other))
    are_classes = isinstance(first, type) and isinstance(second, type)
    return not are_classes or issubclass(first, second) or issubclass(second, first)


def _loads_code(disk: Disk, text: str) -> bool:
    """True if the category may lie in a module of the project, which pytest would import."""
    package, dot, _ = _category(text).partition(".")
    return bool(dot) and any(
        not names.isdisjoint((package, f"{package}.py")) for names in disk.walk().values()
    )
