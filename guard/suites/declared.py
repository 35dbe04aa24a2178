"""The tests that a source file declares, read without running it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from goldguard.guard.harness import python_syntax as syntax
from goldguard.guard.source.disk import Disk
from goldguard.guard.source.tokens import Token, closers, tokens
from goldguard.guard.suites.results import Case

SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_PYTHON_MARKS = {"skip": "skip", "xfail": "xfail", "expectedFailure": "xfail"}
_SCRIPT_MARKS = {
    "skip": "skip",
    "todo": "todo",
    "fixme": "skip",
    "fails": "xfail",
    "failing": "xfail",
    "only": "only",
}
_SCRIPT_CALL = re.compile(r"([xf]?)(it|test|describe|suite)")
_CURRIED = frozenset({"each", "for", "skipIf", "runIf"})
_GO_TEST = re.compile(r"(?:Test|Fuzz)(?![a-z]|Main$)\w*")


@dataclass(frozen=True)
class Declared:
    """`name` is as in `Case.name`, without parameters. `disabled` is skip, todo, xfail or only.

    A test is `computed` if its title is known only when it runs, as with `test.each`.
    """

    name: str
    line: int
    disabled: str | None = None
    comment: str = ""
    computed: bool = False


def declared_tests(root: Path, file: str) -> list[Declared]:
    """Empty for a language that we cannot read. A skip that depends on a condition is no mark."""
    return _declared(Disk(root), file)


def _declared(disk: Disk, file: str) -> list[Declared]:
    if file.endswith(".py") and (module := syntax.tree(disk, file)):
        return list(_python_tests(module.body, "", None, disk.text(file).split("\n")))
    if file.endswith("_test.go"):
        return list(_go_tests(tokens(disk, file)))
    return _script_tests(tokens(disk, file)) if SCRIPT.search(file) else []


def with_declarations(root: Path, cases: list[Case]) -> list[Case]:
    """Add the comment above each test to its title. Jest before 30 reports `test.failing` as passed."""
    disk = Disk(root)
    known = {
        (file, test.name): test for file in {case.file for case in cases} for test in _declared(disk, file)
    }

    def completed(case: Case) -> Case:
        is_python = case.file.endswith(".py")
        test = known.get((case.file, case.name.partition("[")[0] if is_python else case.name))
        if test and test.disabled == "xfail" and case.outcome == "passed" and not is_python:
            case = replace(case, outcome="skipped", message="expected to fail")
        return replace(case, title=f"{case.title} {test.comment}".strip()) if test else case

    return [completed(case) for case in cases]


def _python_tests(
    body: list[ast.stmt], prefix: str, inherited: str | None, lines: list[str]
) -> Iterator[Declared]:
    for node in body:
        if isinstance(node, ast.Assign) and syntax.last_name(node.targets[0]) == "pytestmark":
            inherited = inherited or _python_mark(getattr(node.value, "elts", [node.value]))
    inherited = inherited or _python_mark(_calls(body))
    for node in body:
        if isinstance(node, ast.ClassDef):
            is_case = any(syntax.last_name(base).endswith("TestCase") for base in node.bases)
            if is_case or node.name.startswith("Test"):
                mark = inherited or _python_mark(node.decorator_list)
                yield from _python_tests(node.body, f"{prefix}{node.name}::", mark, lines)
        elif (
            isinstance(node, syntax.Function) and node.name.startswith("test") and not syntax.fixture_of(node)
        ):
            mark = inherited or _python_mark([*node.decorator_list, *_calls(node.body)])
            first = min(part.lineno for part in [node, *node.decorator_list]) - 1
            comment = [*reversed([*_comments(lines, range(first - 1, -1, -1))])]
            comment += _comments(lines, range(node.lineno, node.body[0].lineno - 1))
            yield Declared(prefix + node.name, node.lineno, mark, " ".join(comment))


def _calls(body: list[ast.stmt]) -> list[ast.expr]:
    """`pytest.skip()` and its like, where no condition guards them."""
    values = [node.value for node in body if isinstance(node, ast.Expr)]
    calls = [value for value in values if isinstance(value, ast.Call)]
    return [
        call for call in calls if ast.unparse(call.func) in ("pytest.skip", "pytest.xfail", "self.skipTest")
    ]


def _python_mark(marks: list[ast.expr]) -> str | None:
    for mark in marks:
        name, arguments = syntax.last_name(mark), getattr(mark, "args", [])
        always = all(isinstance(first, ast.Constant) and first.value for first in arguments[:1])
        if name in ("skip", "skipTest") or (name in ("skipif", "skipIf") and arguments and always):
            if name.lower() != "skipif" or arguments[0].value is True:
                return "skip"
        elif name in _PYTHON_MARKS and always:
            return _PYTHON_MARKS[name]
    return None


def _comments(lines: list[str], numbers: range) -> Iterator[str]:
    for number in numbers:
        if number >= len(lines) or not lines[number].lstrip().startswith("#"):
            return
        yield lines[number].strip("# \t")


def _go_tests(code: list[Token]) -> Iterator[Declared]:
    ends, texts = closers(code), [token.text for token in code]
    for place in range(len(code) - 3):
        if texts[place] == "func" and _GO_TEST.fullmatch(texts[place + 1]) and texts[place + 2] == "(":
            inner, mark = ends[place + 2] + 2, None
            while inner < ends.get(ends[place + 2] + 1, 0):
                if texts[inner : inner + 2] == [texts[place + 3], "."] and texts[inner + 2] in (
                    "Skip",
                    "Skipf",
                    "SkipNow",
                ):
                    mark = "skip"
                inner = ends.get(inner, inner) + 1
            yield Declared(texts[place + 1], code[place].line, mark, code[place].comment)


@dataclass(frozen=True)
class _Block:
    """A suite or a test, with the place where its call ends."""

    test: Declared
    end: int
    is_suite: bool
    focused: bool


def _script_tests(code: list[Token]) -> list[Declared]:
    ends = closers(code)
    blocks: list[_Block] = []
    around: list[_Block] = []
    for place, token in enumerate(code):
        while around and around[-1].end < place:
            around.pop()
        is_call = _SCRIPT_CALL.fullmatch(token.text) and (
            not place or code[place - 1].text not in (".", "function")
        )
        if is_call and (block := _block(code, ends, place, around[-1] if around else None)):
            blocks.append(block)
            around.append(block)
    has_focus = any(block.focused for block in blocks)
    return [
        replace(
            block.test, disabled=block.test.disabled or ("only" if has_focus and not block.focused else None)
        )
        for block in blocks
        if not block.is_suite
    ]


def _block(code: list[Token], ends: dict[int, int], start: int, parent: _Block | None) -> _Block | None:
    def text(place: int) -> str:
        return code[place].text if place < len(code) else ""

    place, words = start + 1, [{"x": "skip", "f": "only"}.get(text(start)[0], "")]
    while text(place) == ".":
        words.append(text(place + 1))
        place += 2
        if words[-1] in _CURRIED:
            place = ends.get(place, place) + 1
    if text(place) != "(" or not set(words) <= {
        "",
        "concurrent",
        "sequential",
        "describe",
        *_CURRIED,
        *_SCRIPT_MARKS,
    }:
        return None
    title = code[place + 1].string if text(place + 2) in (",", ")") else None
    if text(place + 2) == "," and text(place + 3) == "{":
        options = range(place + 4, ends[place + 3])
        words += [text(key) for key in options if text(key + 1) == ":" and text(key + 2)[:1] in ('"', "t")]
    marks = [_SCRIPT_MARKS[word] for word in words if word in _SCRIPT_MARKS]
    computed = title is None or "${" in title or "each" in words or "for" in words
    test = Declared(
        f"{parent.test.name} > " + (title or "") if parent else title or "",
        code[start].line,
        (parent and parent.test.disabled) or next((mark for mark in marks if mark != "only"), None),
        code[start].comment,
        computed or bool(parent and parent.test.computed),
    )
    is_suite = text(start).endswith(("describe", "suite")) or "describe" in words
    return _Block(test, ends[place], is_suite, "only" in marks or bool(parent and parent.focused))
