"""What tests do with the paths that they spell, found by following values through their source."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from goldguard.guard.suites.brackets import Code, names_in, place_of, split
from goldguard.guard.suites.values import ROOT, Value, any_of, concatenated, literal, path_result, spelling

_READS = re.compile(
    r"(?i)open(?:file|sync)?|read(?:_?(?:text|bytes|file|string|all|lines|to_string|csv|json|yaml|excel)\w*)?"
    r"|createReadStream|loadtxt|imread|cmp|include_(?:str|bytes)|file_get_contents|getResource\w*"
)
_LISTS = re.compile(r"(?i)[ir]?glob(?:sync)?|iterdir|listdir|scandir|readdir(?:sync)?|walk(?:dir)?")
_TAKES_EXPECTATION = re.compile(r"toMatchFileSnapshot|fileSnapshot|scenarios?|loadFeatures?")
_INERT = re.compile(
    r"(?i)print(?:f|ln)?|logf?|close|(?:exists|stat|m(?:k|ake)dir(?:s|all)?)(?:sync)?|is_?(?:file|dir)"
    r"|write(?:_text|_bytes|file|filesync)?"
)
_ASSERTS = re.compile(r"(?i)assert\w*|expect|should\w*|(?:error|fatal)f?")
# Calls whose result holds nothing but their arguments. The code under test may have a decoder's name.
_PURE = re.compile(
    r"(?i)str(?:ing)?|int|float|byte|number|len|list|set|dict|tuple|sorted|any|all|decimal|approx|dedent|expect"
    r"|param|\w+Containing"
)
_DECODES = re.compile(r"(?i)(?:safe_?)?loads?|parse\w*|trim\w*")
_CONSTANT = re.compile(
    r"(?i)true|false|none|nil|null|undefined|t|re|yaml|json|str|int|float|dict|list|bool|\d\w*"
)
_TEMPORARY = re.compile(r"(?i:tmp|te?mp_?(?:dir|path|orary))|mk[ds]temp")
_DEFINING = ("def", "func", "function", "fn")
_FILLER = frozenset({"await", "async", "new", "not", "typeof", "with", "return", "yield", "assert"})
_COMPARING = ("==", "===", "!=", "!==", "<", ">", "in", "is")
_MAX_DEPTH = 4


@dataclass
class FileUse:
    """Paths as they are spelled. A file in `read` that is not in `expected` may be the thing under test."""

    read: set[str] = field(default_factory=set)
    listed: set[str] = field(default_factory=set)
    asserted: set[str] = field(default_factory=set)  # Its content reaches an assertion.
    expected: set[str] = field(default_factory=set)  # Its content meets a value that the test computes.
    paired: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # It meets other files.
    handed: set[str] = field(default_factory=set)  # The path goes to code that is not the tests' own.
    strings: set[str] = field(default_factory=set)


@dataclass(eq=False)
class _Function:
    parameters: list[str]
    body: Code
    scope: "_Scope"
    was_called: bool = False


@dataclass
class _Scope:
    """`cases` are the values that `parametrize` gives the next function."""

    file: str
    names: ChainMap[str, Value | _Function]
    results: list[Value] = field(default_factory=list)
    cases: dict[str, Value] = field(default_factory=dict)


def file_use(sources: Mapping[str, Code]) -> dict[str, FileUse]:
    """By file. Put helpers first: a name that a file does not define is looked for in those before it."""
    reader = _Reader()
    shared: dict[str, Value | _Function] = {}
    for file, code in sources.items():
        scope = _Scope(file, ChainMap({}, shared))
        scope.names["__file__"] = scope.names["__filename"] = literal(f"{ROOT}/{file}")
        scope.names["__dirname"] = scope.names["__dir__"] = literal(f"{ROOT}/{file}/..")
        reader.file = file
        reader.block(code, scope)
        shared.update(scope.names.maps[0])
    # Tests and callbacks first, so that a helper is seen with the arguments that it really gets.
    while waiting := [function for function in reader.functions if not function.was_called]:
        called = {item.text for function in waiting for item in _flat(function.body)}
        helpers = [
            function.scope.names.get(name)
            for function in waiting
            for name in function.scope.names.keys() & called
        ]
        for function in [function for function in waiting if function not in helpers] or waiting:
            reader.file = function.scope.file
            reader.run(function, [])
    return reader.uses


def _flat(code: Code) -> Code:
    return tuple(inner for item in code for inner in (item, *_flat(item.inner)))


class _Reader:
    def __init__(self) -> None:
        self.uses: dict[str, FileUse] = defaultdict(FileUse)
        self.functions: list[_Function] = []
        self.running: list[_Function] = []
        self.file = ""

    @property
    def use(self) -> FileUse:
        return self.uses[self.file]

    def run(self, function: _Function, arguments: Sequence[Value]) -> Value:
        function.was_called = True
        if any(other.body is function.body for other in self.running) or len(self.running) > _MAX_DEPTH:
            return Value()
        self.running.append(function)
        outer = function.scope
        given = outer.cases | dict(zip(function.parameters, arguments, strict=False))
        scope = _Scope(outer.file, outer.names.new_child())
        for name in function.parameters:
            fixture = outer.names.get(name)
            scope.names[name] = given.get(name) or (
                self.run(fixture, []) if isinstance(fixture, _Function) else _unknown(name)
            )
        if function.body and function.body[-1].text == "{":
            self.block(function.body[-1].inner, scope)
        else:
            scope.results.append(self.expression(function.body, scope))
        self.running.pop()
        return any_of(scope.results) if scope.results else Value()

    def block(self, code: Code, scope: _Scope) -> None:
        for statement in split(code, ";"):
            words = [item.text for item in statement]
            start = place_of(statement, _DEFINING)
            if start is not None and words[start + 2 : start + 3] == ["("] and words[-1] == "{":
                scope.names[words[start + 1]] = self._function(
                    statement[start + 2].inner, statement[-1:], scope, words[start + 1]
                )
            elif words[0] in ("import", "from"):
                self._import(statement, scope)
            else:
                self._statement(statement, scope)

    def _import(self, code: Code, scope: _Scope) -> None:
        for at, item in enumerate(code):
            if item.text.endswith((".json", "?raw")):
                content = self._read(literal(item.text[1:].removesuffix("?raw")))
                scope.names.update(_bound(names_in(code[1 : at - 1]), content))

    def _statement(self, code: Code, scope: _Scope) -> None:
        word = code[0].text
        if word in ("for", "if") and code[-1].text == "{":
            self._statement(tuple(item for item in code[:-1] if item.text != "range"), scope)
            self.block(code[-1].inner, scope)
            return
        value = self.assignment(code, scope)
        if word in ("return", "yield"):
            scope.results.append(value)
        elif word in ("assert", "if", "elif", "require") or any(
            _ASSERTS.fullmatch(item.text) for item in code
        ):
            self.use.asserted |= value.sources
        else:
            self.use.expected |= (
                value.sources
            )  # It goes on to a table of cases, or to code that we do not see.

    def assignment(self, code: Code, scope: _Scope) -> Value:
        if (at := place_of(code, ("=", ":="))) is None and code and code[0].text in ("const", "let"):
            at = place_of(code, ("of",))
        if at is not None:
            names, right = names_in(code[:at]), code[at + 1 :]
        elif (at := place_of(code, ("as",))) is not None and code[0].text == "with":
            names, right = names_in(code[at + 1 :]), code[:at]
        else:
            return self.expression(code, scope)
        names = [name for name in names if name not in ("_", "err")]
        if names and (function := self._anonymous(right, scope)):
            scope.names[names[0]] = function
        else:
            bound = _bound(names, self.expression(right, scope))
            (scope.names.maps[-2] if code[0].text in ("self", "cls") else scope.names).update(bound)
        return Value()

    def expression(self, code: Code, scope: _Scope) -> Value:
        start, within = place_of(code, ("for",)), None
        if start is not None and (within := place_of(code[start:], ("in",))):
            loop = self.expression(code[start + within + 1 :], scope)
            scope.names.update(_bound(names_in(code[start : start + within]), loop))
            return self.expression(code[:start], scope)
        if len(parts := split(code, (",", ";"))) != 1:
            return any_of([self.expression(part, scope) for part in parts])
        if self._anonymous(code := parts[0], scope):
            return Value()
        if code[1:2] and code[1].text in (":", "=") and code[2:]:
            return self.expression(code[2:], scope)
        if len(parts := split(code, ("and", "or", "&", "|", "?", ":", "if", "elif", "else"))) != 1:
            return any_of([self.expression(part, scope) for part in parts])
        return self._operation(parts[0], scope)

    def _operation(self, code: Code, scope: _Scope) -> Value:
        if len(parts := split(code, _COMPARING)) > 1:
            value = self._combined([self._operation(part, scope) for part in parts])
            self.use.asserted |= value.sources
            return value
        operands = [self._chain(part, scope) for part in split(code, "+/%-*")]
        value, signs = self._combined(operands), [item.text for item in code if item.text in (*"+/%-*",)]
        spelled = operands[0] if operands and set(signs) <= set("+/%") else value
        for sign, operand in zip(signs, operands[1:], strict=False):
            spelled = concatenated(spelled, operand, sign.strip("+")) if sign in "+/" else spelled
        return replace(value, texts=spelled.texts)

    def _chain(self, code: Code, scope: _Scope) -> Value:
        """An operand with its attributes, calls and subscripts. `value` is None for a name we do not know."""
        value: Value | None = None
        name = ""
        code = tuple(
            item for at, item in enumerate(code) if item.text not in _FILLER or _follows_dot(code, at)
        )
        for at, item in enumerate(code):
            text, is_called = item.text, code[at + 1 : at + 2] and code[at + 1].text in "(["
            if text == "(" and at:
                value, name = self._call(name, value, item.inner, scope), ""
            elif text == "[" and at:
                whole = (self._named(name, value, code[: at - 1], scope) if name else value) or Value()
                index = self.expression(item.inner, scope)
                value, name = (name == "parents" and path_result(name, [whole, index])) or _part_of(whole), ""
            elif text == "{" and at:
                self.block(item.inner, scope)
                value = Value()
            elif text in ("(", "[", "{"):
                value = (self.assignment if text == "(" else self.expression)(item.inner, scope)
            elif text.startswith('"'):
                value = literal(text[1:])
                self.use.strings |= value.paths
            elif is_called:
                name = text
            elif text != ".":
                value = self._named(text, value, code[:at], scope)
        return value or (literal("*") if code and _CONSTANT.fullmatch(code[0].text) else Value())

    def _named(self, name: str, owner: Value | None, before: Code, scope: _Scope) -> Value | None:
        if [item.text for item in before[-2:]] == ["meta", "."]:
            name = "__dirname" if name == "dirname" else "__file__"
        if owner is not None:
            keeps = name in ("parents", "pathname", "href")
            return owner if keeps else path_result(name, [owner]) or _part_of(owner)
        known = scope.names.get(name)
        if isinstance(known, Value) and (
            not before or before[0].text == "self" or ROOT in "".join(known.texts)
        ):
            return known
        return literal(name) if name.isdigit() else _unknown(name) if _TEMPORARY.search(name) else None

    def _call(self, name: str, owner: Value | None, code: Code, scope: _Scope) -> Value:
        parts = split(code, ",")
        arguments = [self.expression(part, scope) for part in parts]
        values = [*filter(None, [owner]), *arguments]
        function = scope.names.get(name)
        if isinstance(function, _Function) and not (owner and owner.plain):
            return self.run(function, arguments)
        if name == "parametrize" and len(parts) > 1:
            scope.cases |= _bound(
                re.findall(r"\w+", " ".join(item.text for item in _flat(parts[0]))), arguments[1]
            )
            return Value()
        if filled := [part[1].text for part in parts if part[0].text == "&" and part[1:]]:
            scope.names.update(_bound(filled, _part_of(any_of(values[:-1]))))
            return Value()
        if _INERT.fullmatch(name) or _TEMPORARY.search(name):
            return _unknown(name)
        if content := self._file_call(name, values):
            return content
        result = self._combined(values)
        if not result.sources and (path := path_result(name, values)):
            is_certain = name == "Path" or _PURE.fullmatch(name) or ROOT in "".join(path.texts)
            return path if is_certain else replace(path, plain=False)
        is_pure = _PURE.fullmatch(name) or (result.sources and _DECODES.fullmatch(name))
        if not (is_pure or _ASSERTS.fullmatch(name) or (owner and owner.plain)):
            self.use.handed |= any_of(arguments).paths
            return replace(result, plain=False)
        return result

    def _file_call(self, name: str, values: Sequence[Value]) -> Value | None:
        if not values or (values[0].sources and not values[0].paths):
            return None
        if _LISTS.fullmatch(name):
            pattern = values[0] if "glob" in name.lower() else concatenated(values[0], literal("*"), "/")
            if "glob" in name and values[1:] and "*" not in "".join(values[0].paths):
                pattern = concatenated(values[0], values[1], "/**/" if name == "rglob" else "/")
            self.use.listed |= pattern.paths
            return pattern if "glob" in name.lower() or name == "iterdir" else Value()
        if _TAKES_EXPECTATION.fullmatch(name):
            path = any_of(values[:1] if name == "scenario" else values)
            if name in ("scenarios", "loadFeatures"):
                path = spelling(
                    text if text.endswith(".feature") else f"{text or '.'}/**.feature" for text in path.texts
                )
            self.use.expected |= self._read(path).sources
            return Value()
        if name == "require" and any(text.endswith(".json") for text in values[0].texts):
            return self._read(values[0])
        if _READS.fullmatch(name) and not any(re.fullmatch(r"[wax]b?", text) for text in values[-1].texts):
            return self._read(any_of(values[: 2 if name == "cmp" else 1]))
        return None

    def _read(self, path: Value) -> Value:
        paths = {text for text in path.paths if not text.startswith("/")}
        self.use.read |= paths
        return Value(sources=frozenset(paths), plain=bool(paths))

    def _combined(self, values: Sequence[Value]) -> Value:
        for at, value in enumerate(values):
            for other in (*values[:at], *values[at + 1 :]) if value.sources else ():
                if not other.plain:
                    self.use.expected |= value.sources
                for source in value.sources if other.sources else ():
                    self.use.paired[source] |= other.sources
        return _part_of(any_of(values))

    def _anonymous(self, code: Code, scope: _Scope) -> _Function | None:
        words = [item.text for item in code]
        if (arrow := place_of(code, ("=>",))) is not None:
            head = next((item.inner for item in code[:arrow] if item.text == "("), code[:arrow])
            return self._function(head, code[arrow + 1 :], scope)
        if place_of(code[:2], _DEFINING) is not None and words[-1] == "{" and "(" in words:
            return self._function(code[words.index("(")].inner, code[-1:], scope)
        return None

    def _function(self, parameters: Code, body: Code, scope: _Scope, name: str = "") -> _Function:
        is_go = scope.file.endswith(".go")
        names = [part[0].text for part in split(parameters, ",")] if is_go else names_in(parameters)
        if is_go:
            # What `t.Name()` gives. A subtest's name starts with that of its test.
            outer = scope.names.get("t")
            scope.cases["t"] = (
                outer if isinstance(outer, Value) else literal(f"{name}*" if name.startswith("Test") else "*")
            )
        function = _Function(names, body, replace(scope))
        scope.cases = {}
        self.functions.append(function)
        return function


def _follows_dot(code: Code, at: int) -> bool:
    return at > 0 and code[at - 1].text == "."


def _unknown(name: str) -> Value:
    """A temporary folder is spelled as an absolute path, so that nothing in it is taken for the project's."""
    return spelling(["/tmp"]) if _TEMPORARY.search(name) else Value()


def _part_of(value: Value) -> Value:
    return Value(sources=value.sources, plain=value.plain)


def _bound(names: Sequence[str], value: Value) -> dict[str, Value]:
    """Of several names, we cannot tell which gets which text. An empty list may be filled later."""
    value = replace(value, plain=value.plain and bool(value.sources or value.texts != {"*"}))
    return dict.fromkeys(names, value if len(names) == 1 else _part_of(value))
