"""What a test's calls and comparisons do with the paths that it spells."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from goldguard.guard.source.values import (
    ROOT,
    TEMPORARY,
    Value,
    any_of,
    concatenated,
    literal,
    part_of,
    path_result,
    spelling,
    unknown,
)

ASSERTS = re.compile(r"(?i)assert\w*|expect|should\w*|(?:error|fatal)f?")
_READS = re.compile(
    r"(?i)open(?:file|sync)?|read(?:_?(?:text|bytes|file|string|all|lines|to_string|csv|json|yaml|excel)\w*)?"
    r"|createReadStream|loadtxt|imread|include_(?:str|bytes)|file_get_contents|getResource\w*"
)
_LISTS = re.compile(r"(?i)[ir]?glob(?:sync)?|iterdir|listdir|scandir|readdir(?:sync)?|walk(?:dir)?")
_TAKES_EXPECTATION = re.compile(r"toMatchFileSnapshot|fileSnapshot|scenarios?|loadFeatures?")
_INERT = re.compile(
    r"(?i)print(?:f|ln)?|logf?|close|(?:exists|stat|m(?:k|ake)dir(?:s|all)?)(?:sync)?|is_?(?:file|dir)"
    r"|write(?:_text|_bytes|file|filesync)?"
)
_TAKES_TEXT = re.compile(
    r"(?i)(?:assert_?|to)?(?:not|strict|deep|list)*(?:eq|equals?|in|be|contains?|match|throw|true|false)?"
    r"|includes|(?:starts|ends)with|has(?:pre|suf)fix|(?:error|fatal|fail|skip)f?|raises"
)
# Calls whose result holds nothing but their arguments. The code under test may have a decoder's name.
_PURE = re.compile(
    r"(?i)str(?:ing)?|int|float|byte|number|len|list|set|dict|tuple|sorted|any|all|decimal|approx|dedent|expect"
    r"|param|\w+Containing"
)
_STARTS_A_PROGRAM = re.compile(r"run|call|check_\w+|system|Popen|Command\w*|(?:exec|spawn)\w*")
_FILE_NAME = re.compile(r"[^*]*\w\.\w+")
_DECODES = re.compile(r"(?i)(?:safe_?)?loads?|parse\w*|trim\w*")


@dataclass
class FileUse:
    """Paths as they are spelled. A file in `read` that is not in `expected` may be the thing under test."""

    spelled: set[str] = field(default_factory=set)  # Every string, and every path built from strings.
    parts: set[str] = field(default_factory=set)  # A longer path is built from it.
    explained: set[str] = field(default_factory=set)  # Seen in a use that takes no expected value from it.
    escaped: set[str] = field(default_factory=set)  # It goes to code that may do anything with the file.
    handed: set[str] = field(default_factory=set)  # It goes to code that may write the file.
    read: set[str] = field(default_factory=set)
    listed: set[str] = field(default_factory=set)
    moved: set[str] = field(default_factory=set)  # Used after a change of the working folder.
    asserted: set[str] = field(default_factory=set)  # Its content reaches an assertion.
    expected: set[str] = field(default_factory=set)  # Its content meets a value that the test computes.
    paired: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # It meets other files.
    folder: Value | None = None  # Where the test that is being followed has changed to.

    def call(self, name: str, owner: Value | None, arguments: Sequence[Value], is_own: bool) -> Value:
        """The result of a function that the tests do not define. `is_own` says that the project does."""
        values, given = [*filter(None, [owner]), *arguments], any_of(arguments).paths
        if name.lower() == "chdir" and arguments:
            self.folder = arguments[0]
            return Value()
        if _INERT.fullmatch(name) or TEMPORARY.search(name):
            self.explained |= any_of(values).paths
            return unknown(name)
        # `fs.readFileSync(path)` has a module in front, and `path.read_text()` the path.
        on_module = owner and not owner.paths and re.search("(?i)file|sync", name)
        if content := self._file_call(name, arguments if on_module else values):
            return content
        if is_own and name != "joinpath":
            # Whoever writes that code decides what it makes of a file, unless it only loads one.
            self.handed |= given
            self.explained |= given
            result = self.combined([replace(value, origins=frozenset()) for value in values])
            return Value(sources=result.sources, origins=frozenset(() if values[1:] else given), is_own=True)
        result = self.combined(values)
        if not result.sources and (path := path_result(name, values)):
            self.built(path, [] if name == "join" and owner and owner.plain else values)
            is_certain = name == "Path" or _PURE.fullmatch(name) or ROOT in "".join(path.texts)
            return replace(path, plain=bool(is_certain), origins=result.origins)
        is_pure = _PURE.fullmatch(name) or (result.sources and _DECODES.fullmatch(name))
        if name and _TAKES_TEXT.fullmatch(name):
            self.compared_as_text(values)
        elif not is_pure:
            # A method's bare word is a key, as in `reply.get("data")`.
            self._escape({text for text in given if not (owner and text.isidentifier())})
        if is_pure or ASSERTS.fullmatch(name) or (owner and owner.plain):
            return result
        compared = _compared_by_a_program(given) if _STARTS_A_PROGRAM.fullmatch(name) else set()
        self.expected |= self.content(spelling(compared)).sources
        self.handed |= given - compared
        return replace(result, plain=False)

    def built(self, path: Value, parts: Sequence[Value]) -> Value:
        self.spelled |= path.paths
        self.parts |= {text for part in parts for text in part.paths} - path.paths
        return path

    def compared_as_text(self, values: Sequence[Value]) -> None:
        self.explained |= {text for value in values for text in (*value.paths, *value.origins)}

    def combined(self, values: Sequence[Value]) -> Value:
        for at, value in enumerate(values):
            for other in (*values[:at], *values[at + 1 :]) if value.sources or value.origins else ():
                if not other.plain:
                    self.expected |= value.sources
                    self.escaped |= value.origins
                for source in value.sources if other.sources else ():
                    self.paired[source] |= other.sources
        return part_of(any_of(values))

    def content(self, path: Value) -> Value:
        self.explained |= path.paths
        paths = {text for text in self._from_folder(path.paths) if not text.startswith("/")}
        self.read |= paths
        return Value(sources=frozenset(paths), plain=bool(paths))

    def _escape(self, texts: set[str]) -> None:
        """Note texts, which may be command lines, that go to code that we cannot see."""
        words = {word for text in texts for word in re.split(r"[\s=<>'\"]+", text) if re.search("[./]", word)}
        self.escaped |= self._from_folder(texts | words)

    def _from_folder(self, paths: set[str]) -> set[str]:
        """The paths, also as seen from the folder that the test has changed to."""
        if self.folder is None:
            return paths
        relative = {path for path in paths if not path.startswith((ROOT, "/", "*"))}
        self.moved |= relative
        return paths | {f"{folder}/{path}" for folder in self.folder.texts for path in relative}

    def _file_call(self, name: str, values: Sequence[Value]) -> Value | None:
        if not values or (values[0].sources and not values[0].paths):
            return None
        if _LISTS.fullmatch(name):
            return self._listing(name, values)
        if _TAKES_EXPECTATION.fullmatch(name):
            path = any_of(values[:1] if name == "scenario" else values)
            if name in ("scenarios", "loadFeatures"):
                path = spelling(
                    text if text.endswith(".feature") else f"{text or '.'}/**.feature" for text in path.texts
                )
            self.expected |= self.content(path).sources
            return Value()
        if name == "cmp":
            return self.combined([self.content(path) for path in values[:2]])
        if name in ("require", "import") and any(text.endswith(".json") for text in values[0].texts):
            return self.content(values[0])
        if not _READS.fullmatch(name):
            return None
        if any(re.fullmatch(r"[wax]b?", text) for text in values[-1].texts):
            self.handed |= values[0].paths
            self.explained |= values[0].paths
            return Value()
        self._escape({text for value in values[1:] for text in value.paths if not text.isidentifier()})
        return self.content(values[0])

    def _listing(self, name: str, values: Sequence[Value]) -> Value:
        pattern = values[0] if "glob" in name.lower() else concatenated(values[0], literal("*"), "/")
        if "glob" in name and values[1:] and "*" not in "".join(values[0].paths):
            pattern = concatenated(values[0], values[1], "/**/" if name == "rglob" else "/")
        self.listed |= self.built(pattern, values).paths
        names = pattern if "glob" in name.lower() or name == "iterdir" else Value()
        return replace(names, origins=frozenset(pattern.paths))


def _compared_by_a_program(command: set[str]) -> set[str]:
    """The files that a command gives to `diff` or `cmp`, which only read them."""
    words = {word for text in command for word in text.split()}
    is_comparison = not words.isdisjoint(("diff", "cmp")) and "git" not in words
    return set(filter(_FILE_NAME.fullmatch, words)) if is_comparison else set()
