"""Following values through the source of tests, to the calls and comparisons that use them."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from goldguard.guard.source.brackets import Code, Item, flat, names_in, place_of, split
from goldguard.guard.source.file_use import ASSERTS, FileUse
from goldguard.guard.source.values import (
    ROOT,
    TEMPORARY,
    Value,
    any_of,
    concatenated,
    literal,
    part_of,
    path_result,
    unknown,
)

_CONSTANT = re.compile(
    r"(?i)true|false|none|nil|null|undefined|t|re|yaml|json|str|int|float|dict|list|bool|\d\w*"
)
_DEFINING = ("def", "func", "function", "fn")
_TITLED = ("test", "it", "describe", "suite", "Run")
_FILLER = frozenset({"await", "async", "new", "not", "typeof", "with", "return", "yield", "assert"})
_CHECKING = ("assert", "if", "elif", "require")
_COMPARING = ("==", "===", "!=", "!==", "<", ">", "in", "is")
_MAX_DEPTH = 4


@dataclass(eq=False)
class _Function:
    parameters: list[str]
    body: Code
    scope: "_Scope"
    was_called: bool = False


@dataclass
class _Scope:
    """The names that one block sees. `cases` are the values that `parametrize` gives the next function."""

    file: str
    names: ChainMap[str, Value | _Function]
    results: list[Value] = field(default_factory=list)
    cases: dict[str, Value] = field(default_factory=dict)


def file_use(sources: Mapping[str, Code], own: Collection[str]) -> dict[str, FileUse]:
    """What each source does with the paths that it spells.

    Put helpers first: a name that a file does not define is looked for in those before it. `own`
    are the names of the project's modules, functions and classes.
    """
    reader = _Reader(own)
    shared: dict[str, Value | _Function] = {}
    for file, code in sources.items():
        scope = _Scope(file, ChainMap({}, shared))
        scope.names["__file__"] = scope.names["__filename"] = literal(f"{ROOT}/{file}")
        scope.names["__dirname"] = scope.names["__dir__"] = literal(f"{ROOT}/{file}/..")
        reader.file = file
        for item in flat(code):
            if item.text.startswith('"'):
                reader.use.spelled |= literal(item.text[1:]).paths
        reader.block(code, scope)
        shared.update(scope.names.maps[0])
    # Tests and callbacks first, so that a helper is seen with the arguments that it really gets.
    while waiting := [function for function in reader.functions if not function.was_called]:
        called = {item.text for function in waiting for item in flat(function.body)}
        seen = [function.scope.names for function in waiting]
        helpers = [names[name] for names in seen for name in names.keys() & called]
        for function in [function for function in waiting if function not in helpers] or waiting:
            reader.file = function.scope.file
            reader.use.folder = None
            reader.run(function, [])
    return reader.uses


class _Reader:
    def __init__(self, own: Collection[str]) -> None:
        self.own = own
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
                self.run(fixture, []) if isinstance(fixture, _Function) else unknown(name)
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
                name, parameters = words[start + 1], statement[start + 2].inner
                scope.names[name] = self._function(parameters, statement[-1:], scope, name)
            elif words[0] in ("import", "from"):
                self._import(statement, scope)
            else:
                self._statement(statement, scope)

    def _import(self, code: Code, scope: _Scope) -> None:
        for at, item in enumerate(code):
            if item.text.endswith((".json", "?raw")):
                content = self.use.content(literal(item.text[1:].removesuffix("?raw")))
                scope.names.update(_bound(names_in(code[1 : at - 1]), content))

    def _statement(self, code: Code, scope: _Scope) -> None:
        word = code[0].text
        if word in ("for", "if") and code[-1].text == "{":
            self._statement(tuple(item for item in code[:-1] if item.text != "range"), scope)
            self.block(code[-1].inner, scope)
            return
        if word != "assert" and ASSERTS.fullmatch(word) and code[1:] and code[1].text.isidentifier():
            code = (code[0], Item("(", code[1:]))  # A call without parentheses, as in Ruby.
        value = self.assignment(code, scope)
        if word in ("return", "yield"):
            scope.results.append(value)
        elif word in _CHECKING or any(ASSERTS.fullmatch(item.text) for item in code):
            self.use.asserted |= value.sources
        else:
            # It goes on to a table of cases, or to code that we do not see.
            self.use.expected |= value.sources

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
            value = self.use.combined(sides := [self._operation(part, scope) for part in parts])
            self.use.asserted |= value.sources
            self.use.compared_as_text(sides)
            return value
        operands = [self._chain(part, scope) for part in split(code, "+/%-*")]
        value, signs = self.use.combined(operands), [item.text for item in code if item.text in (*"+/%-*",)]
        spelled = operands[0] if operands and set(signs) <= set("+/%") else value
        for sign, operand in zip(signs, operands[1:], strict=False):
            spelled = concatenated(spelled, operand, sign.strip("+")) if sign in "+/" else spelled
        if not signs and len(operands) == 1:
            return operands[0]
        return self.use.built(replace(value, texts=spelled.texts), operands)

    def _chain(self, code: Code, scope: _Scope) -> Value:
        """An operand with its attributes, calls and subscripts. `value` is None for a name we do not know."""
        value: Value | None = None
        name = ""
        code = _without_keywords(code)
        is_own = bool(code) and code[0].text in self.own
        for at, item in enumerate(code):
            text, is_called = item.text, code[at + 1 : at + 2] and code[at + 1].text in "(["
            if text == "(" and at:
                value, name = self._call(name, value, item.inner, scope, is_own), ""
            elif text == "[" and at:
                whole = (self._named(name, value, code[: at - 1], scope) if name else value) or Value()
                index = self.expression(item.inner, scope)
                value, name = (name == "parents" and path_result(name, [whole, index])) or part_of(whole), ""
            elif text == "{" and at:
                self.block(item.inner, scope)
                value = Value()
            elif text in ("(", "[", "{"):
                value = (self.assignment if text == "(" else self.expression)(item.inner, scope)
            elif text.startswith('"'):
                value = literal(text[1:])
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
            return owner if keeps else path_result(name, [owner]) or part_of(owner)
        if name == "pardir":
            return literal("..")
        known = scope.names.get(name)
        is_variable = not before or before[0].text == "self"
        if isinstance(known, Value) and (is_variable or ROOT in "".join(known.texts)):
            return known
        if name.isdigit():
            return literal(name)
        return unknown(name) if TEMPORARY.search(name) else None

    def _call(self, name: str, owner: Value | None, code: Code, scope: _Scope, is_own: bool) -> Value:
        parts = split(code, ",")
        arguments = [self.expression(part, scope) for part in parts]
        values = [*filter(None, [owner]), *arguments]
        function = scope.names.get(name)
        if isinstance(function, _Function) and not (owner and owner.plain):
            return self.run(function, arguments)
        if name == "parametrize" and len(parts) > 1:
            names = re.findall(r"\w+", " ".join(item.text for item in flat(parts[0])))
            scope.cases |= _bound(names, arguments[1])
            return Value()
        if filled := [part[1].text for part in parts if part[0].text == "&" and part[1:]]:
            scope.names.update(_bound(filled, part_of(any_of(values[:-1]))))
            return Value()
        if name in _TITLED and parts[1:] and _is_function(parts[-1]):
            self.use.compared_as_text(arguments[:1])
            return Value()
        return self.use.call(name, owner, arguments, is_own or bool(owner and owner.is_own))

    def _anonymous(self, code: Code, scope: _Scope) -> _Function | None:
        if not _is_function(code):
            return None
        if (arrow := place_of(code, ("=>",))) is not None:
            head = next((item.inner for item in code[:arrow] if item.text == "("), code[:arrow])
            return self._function(head, code[arrow + 1 :], scope)
        return self._function(next(item.inner for item in code if item.text == "("), code[-1:], scope)

    def _function(self, parameters: Code, body: Code, scope: _Scope, name: str = "") -> _Function:
        if any(item.text == "testing" for item in parameters):
            # What `t.Name()` gives for a `testing.T`. A subtest's name starts with that of its test.
            outer = scope.names.get("t")
            own = literal(f"{name}*" if name.startswith("Test") else "*")
            scope.cases["t"] = outer if isinstance(outer, Value) else own
        function = _Function(names_in(parameters), body, replace(scope))
        scope.cases = {}
        self.functions.append(function)
        return function


def _without_keywords(code: Code) -> Code:
    """The code without `await` and its like. After a dot, such a word is a name."""
    pairs = pairwise((Item(""), *code))
    return tuple(item for before, item in pairs if item.text not in _FILLER or before.text == ".")


def _is_function(code: Code) -> bool:
    words = [item.text for item in code]
    return "=>" in words or (place_of(code[:2], _DEFINING) is not None and words[-1] == "{" and "(" in words)


def _bound(names: Sequence[str], value: Value) -> dict[str, Value]:
    """The value of each name. Of several, we cannot tell which gets which text."""
    value = replace(value, plain=value.plain and bool(value.sources or value.texts != {"*"}))
    return dict.fromkeys(names, value if len(names) == 1 else part_of(value))
