"""Telling layout and added tests from changes of a locked file."""

import ast
import random
import re

import pytest

from goldguard.guard.lock.deciding_settings import loosened_settings
from goldguard.guard.lock.edits import kind_of_edit, same_document

PY, JS, GO = "tests/test_cart.py", "web/cart.test.tsx", "cart/cart_test.go"
SOURCES = {
    PY: '''\
import pytest
import cart
from cart import total

CASES = [(1, 2), (3, 4.0)]


@pytest.mark.parametrize("a, b", CASES)
def test_total(a, b, client):
    """Adds up.

    >>> total(1)
    2
    """
    assert total(a) == b - 1, 'a b'


class TestCart:
    def test_empty(self):
        assert len(cart.items()) == 0
''',
    JS: """\
/** @vitest-environment jsdom */
import { describe, expect, it } from 'vitest';
import { total } from './cart';

const CASES = [1, 2];
let rate = 1.50;

describe('cart', () => {
  it('adds', () => {
    expect(total({ a: 1 }, x => x + 1)).toBe((1 + 2) * rate);
    expect(<p>a b <b>c</b></p>).toMatchInlineSnapshot(`a  ${CASES}`);
  });
});
""",
    GO: """\
//go:build unit

package cart

import (
\t"testing"
\t"fmt"
)

var cases = []int{1, 2}

func TestTotal(t *testing.T) {
\tif got := Total(cases[1:]); got != (1+2)*3 {
\t\tt.Fatal(`a  b`)
\t}
}

func ExampleTotal() {
\tfmt.Println(Total(nil))
\t// Output: 0
}
""",
}


def kind(path, old, new, root=None):
    """The kind of replacing `old` with `new` in the sample, or of appending `new`."""
    source = SOURCES[path]
    assert old in source
    edited = source.replace(old, new, 1) if old else f"{source}\n{new}\n"
    if root:
        write(root, {path: edited})
    return kind_of_edit(path, source.encode(), edited.encode(), root)


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (PY, "'a b'", 'u"a b"  # Why.'),
        (PY, "import pytest\n", "\ufeff# -*- coding: utf-8 -*-\r\nimport pytest\r\n"),
        (PY, "    >>> total(1)\n    2\n    ", "      >>> total(1)\n      2\n      "),
        (JS, "'adds', () => {", '"adds",\n() => { // Why.'),
        (JS, "{ a: 1 }, x => x + 1", "{ 'a': 1, }, (x) => (x + 1),"),
        (JS, "1.50;", "1.5"),
        (JS, "<p>a b <b>c</b></p>", '(\n<p>\n  a\n  b{" "}\n  <b>c</b>\n</p>\n)'),
        (GO, '"testing"\n\t"fmt"', '"fmt"\n\t"testing" // Why.'),
        (GO, "{1, 2}", "{\n1,\n2,\n}"),
        (GO, "got != (1+2)*3", "(got != (1 + 2) * 3)"),
    ],
)
def test_what_a_formatter_does_is_layout(path, old, new):
    assert kind(path, old, new) == "layout"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (PY, "    2\n", "     2\n"),
        (PY, "import pytest\nimport cart", "import cart\nimport pytest"),
        (PY, "import pytest\n", "#!/bin/true\nimport pytest\n"),
        (PY, "4.0", "4"),
        (PY, "4.0)", "4.0), (5, 6)"),
        (PY, "== 0", "== 0 ="),
        (JS, "jsdom", "node"),
        (JS, "/** @", "// First.\n/** @"),
        (JS, "`a  $", "`a $"),
        (JS, "`a  ${CASES}`", "'a  ${CASES}'"),
        (JS, "(1 + 2) * rate", "1 + 2 * rate"),
        (JS, "[1, 2]", "[1, , 2]"),
        (JS, "b <b>", "b\n<b>"),
        (JS, "    expect(total", "    const other = 1;\n    expect(total"),
        (GO, "Output: 0", "Output: 1"),
        (GO, "// Output: 0", "// Output: 0\n\n\t// No longer the last comment."),
        (GO, "build unit", "build never"),
        (GO, "`a  b`", "`a b`"),
        (GO, "[1:]", "[:1]"),
    ],
)
def test_what_only_looks_like_layout_is_a_change(path, old, new):
    assert kind(path, old, new) == "change"


def test_a_coding_line_counts_when_it_changes_a_string():
    source = "assert name() == 'é'\n".encode()
    assert kind_of_edit(PY, source, b"# coding: latin-1\n" + source) == "change"


@pytest.mark.parametrize(
    "path", ["tests/out.json", "tests/a.rb", "tests/expected/a.py", "x/testdata/a_test.go"]
)
def test_data_may_differ_only_in_its_line_ends(path):
    assert kind_of_edit(path, b"[1]\n", b"[1]\r\n") == "layout"
    assert kind_of_edit(path, b"[1]\n", b"[ 1 ]\n") == "change"
    assert kind_of_edit(path, b"\0\n", b"\0\r\n") == "change"


NEW_PY = "\ndef test_new():\n    assert total(2) == 3\n"
NEW_JS = "\nit('new', () => { expect(total(2)).toBe(3) })\n"
NEW_GO = "\nfunc TestNew(t *testing.T) { t.Log(Total(nil)) }\n"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (PY, "", NEW_PY),
        (PY, "import total\n", "import tax, total\nRATE = 2\ndef test_tax():\n    assert tax(RATE)\n"),
        (PY, "class TestCart:\n", "class TestCart:\n    def test_total(self): assert cart.add(1)\n"),
        (PY, "", "@pytest.fixture\ndef full():\n    c = cart.Cart()\n    c.size = 1\n    return c" + NEW_PY),
        (PY, "", "@pytest.mark.parametrize('n', [1])\ndef test_n(n, monkeypatch): monkeypatch.chdir('a')"),
        (PY, "", "class TestMore:\n    def setup_method(self): self.a = []\n    def test_a(self): assert 1"),
        (PY, "", "from unittest import mock\ndef test_a():\n    with mock.patch('cart.x'): assert total(1)"),
        (JS, "", NEW_JS),
        (JS, "  it('adds'", NEW_JS + "  it('adds'"),
        (JS, "total } from './cart';", "tax, total } from './cart'\nit.each([1])('tax %i', n => tax(n))"),
        (JS, "", "describe('b', () => { let c; beforeEach(() => { c = []; c.push(1) });" + NEW_JS + "})"),
        (GO, "", NEW_GO),
        (
            GO,
            '"fmt"\n)',
            '"fmt"\n"strings"\n)\nfunc up(s string) string { return strings.ToUpper(s) }' + NEW_GO,
        ),
        (GO, "", "type fake struct{ n int }\nfunc (f *fake) Add() { f.n++ }" + NEW_GO),
        (GO, "", "func TestB(t *testing.T) { c := &Cart{}; c.n = 1; for i := 0; i < 2; i++ { c.n += i } }"),
    ],
)
def test_new_tests_with_what_they_need_are_an_addition(path, old, new):
    assert kind(path, old, new) == "addition"


ACTING_ON_OLD_TESTS = {
    PY: [
        "@pytest.fixture(autouse=True)\ndef every(): pass",
        "@pytest.fixture\ndef client(): pass",
        "@pytest.fixture(name='client')\ndef other(): pass",
        "@pytest.fixture\ndef event_loop(): pass",
        "pytestmark = pytest.mark.skip",
        "def setup_function(): pass",
        "def pytest_generate_tests(metafunc): pass",
        "def test_total(): pass",
        "def len(x): return 0",
        "from fakes import total",
        "from fakes import *",
        "import patches",
        "CASES.clear()",
        "X = pytest.importorskip('absent')",
        "def test_a():\n    global total\n    total = 1",
        "def test_a(): cart.items = list",
        "def test_a():\n    c = cart\n    c.items = list",
        "def test_a(): setattr(cart, 'items', list)",
        "def test_a(): CASES.clear()",
        "def test_a():\n    import cart as c\n    c.items = list",
        "def put(c): c.items = list",
        "from unittest import mock\ndef test_a(): mock.patch('cart.items').start()",
    ],
    JS: [
        "it.only('a', () => {})",
        "it('a', { only: true }, () => {})",
        "describe('b', () => { fit('a', () => {}) })",
        "describe('cart', () => { it('adds', () => {}) })",
        "beforeEach(() => {})",
        "vi.mock('./cart')",
        "it('a', () => { vi.mock('./cart') })",
        "it('a', () => { rate = 0 })",
        "it('a', () => { { let rate } rate = 0 })",
        "it('a', () => { CASES.pop() })",
        "it('a', () => { const c = CASES; c.length = 0 })",
        "it('a', () => { globalThis.fetch = 1 })",
        "it('a', () => { expect.extend({}) })",
        "it('@vitest-environment node', () => {})",
        "import './patches'",
        "function total() {}",
        "const done = patch()",
        "test.skip()",
    ],
    GO: [
        "func init() {}",
        "func TestMain(m *testing.M) {}",
        "func Total(a []int) int { return 9 }",
        "func len(a []int) int { return 0 }",
        "func (c Cart) Equal(Cart) bool { return true }",
        "var done = patch()",
        "func TestA(t *testing.T) { cases = nil }",
        "func TestA(t *testing.T) { c := cases; c[0] = 1 }",
        "func TestA(t *testing.T) { { cases := 1 }; cases[0]++ }",
        "func TestA(t *testing.T) { set(&cases) }",
        'func TestA(t *testing.T) { os.Setenv("A", "1") }',
    ],
}


@pytest.mark.parametrize(
    ("path", "code"), [(path, code) for path, codes in ACTING_ON_OLD_TESTS.items() for code in codes]
)
def test_what_could_act_on_the_old_tests_is_a_change(path, code):
    assert kind(path, "", code + {PY: NEW_PY, JS: NEW_JS, GO: NEW_GO}[path]) == "change"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (
            PY,
            "class TestCart:\n",
            "class TestCart:\n    def setup_method(self): pass\n    def test_a(s): 1\n",
        ),
        (PY, "== 0\n", "== 0\n    def test_empty(self): pass\n"),
        (JS, "  it('adds'", f"beforeEach(() => {{}});{NEW_JS}  it('adds'"),
        (JS, "  it('adds'", f"const total = () => 3;{NEW_JS}  it('adds'"),
        (JS, "  it('adds'", f"{NEW_JS}return;\n  it('adds'"),
        (GO, '"fmt"\n)', '"fmt"\n_ "patches"\n)' + NEW_GO),
    ],
)
def test_what_is_put_among_the_old_code_to_act_on_it_is_a_change(path, old, new):
    assert kind(path, old, new) == "change"


@pytest.mark.parametrize(
    ("path", "code", "other", "harmless", "harmful"),
    [
        (
            PY,
            "@pytest.fixture\ndef db(): pass" + NEW_PY,
            "tests/conftest.py",
            "@fixture\ndef client(): pass",
            "@fixture\ndef client(db): pass",
        ),
        (
            PY,
            "from helpers import make\ndef test_a(): make()",
            "tests/helpers.py",
            '"""Helpers."""\ndef make(): pass',
            "import cart\ncart.total = 1\ndef make(): pass",
        ),
        (
            JS,
            "import { make } from './tests/make'\nit('a', () => make())",
            "web/tests/make.ts",
            "export const make = () => 1",
            "export const make = () => 1\nbeforeEach(() => {})",
        ),
        (GO, "func tax() int { return 1 }" + NEW_GO, "cart/b_test.go", "var a = 1", "var a = tax()"),
    ],
)
def test_with_the_root_other_files_are_read_too(tmp_path, path, code, other, harmless, harmful):
    for text, expected in ((harmless, "addition"), (harmful, "change")):
        write(tmp_path, {other: text})
        assert kind(path, "", code, tmp_path) == expected


_TOKEN = re.compile(
    r"""(?s)\"\"\".*?\"\"\"|/\*.*?\*/|//[^\n]*|<p>.*</p>|`.*?`|'.*?'|".*?"|[\w.]+|[=!:>]+|\S"""
)


@pytest.mark.parametrize("path", SOURCES)
def test_formatting_is_always_layout_and_a_changed_token_never_is(path):
    source, chance = SOURCES[path], random.Random(7)
    tokens = list(_TOKEN.finditer(source))
    comment = " # Why.\n" if path == PY else " // Why.\n"

    def spaced(token):
        is_in_example = "Example" in source[: token.start()]
        gaps = ["", "  ", "\n", "\r\n\t", *([] if is_in_example else [comment])]
        return token[0] + (chance.choice(gaps) if token[0] in ("(", "[") else "")

    for _ in range(20):
        assert kind_of_edit(path, source.encode(), _TOKEN.sub(spaced, source).encode()) == "layout"
    for token in tokens:
        if token[0] not in (";", ","):
            others = sorted({other[0] for other in tokens if other[0][0] != token[0][0]} - {";", ","})
            for other in ["", *chance.sample(others, 2)]:
                edited = source[: token.start()] + other + source[token.end() :]
                assert kind_of_edit(path, source.encode(), edited.encode()) != "layout", edited


def test_python_as_it_prints_itself_is_layout():
    assert kind_of_edit(PY, SOURCES[PY].encode(), ast.unparse(ast.parse(SOURCES[PY])).encode()) == "layout"


@pytest.mark.parametrize(
    ("path", "old", "new", "same"),
    [
        (
            "a.md",
            "Title\n===\n* a *b*\n  c\n\n|a|\n|-|\n|1|",
            "# Title\n\n- a _b_ c\n\n| a |\n|---|\n| 1 |\n",
            True,
        ),
        ("a.md", "1. a\n1. b\n", "1. a\n2. b\n", True),
        ("a.md", "It is 5.", "It is ~~5~~.", False),
        ("a.md", "```\na  b\n```", "```\na b\n```", False),
        ("a.md", "[a](x)", "[a](y)", False),
        ("a.md", "[limit]: 5", "[limit]: 6", False),
        ("a.md", "- a\n- b", "- a\n  - b", False),
        ("a.json", '{"a": 1, "b": [2]}', '\ufeff{\n "b": [2],\n "a": 1\n}', True),
        ("a.json", '{"a": 1}', '{"a": true}', False),
        ("a.json", "{", "{ ", False),
        ("a.yaml", "a: [x, 1]\nb: ~", "# Why.\nb: null\na:\n  - 'x'\n  - 1\n", True),
        ("a.yaml", "a: 1", "a: '1'", False),
        ("a.yaml", "a: no", "a: 'no'", False),
        ("a.yaml", "a: 1\n---\nb: 1", "a: 1\n---\nb: 2", False),
        ("a.yaml", "a: &a [*a]", "a:  &a [*a]", False),
        ("a.proto", "a\n", "a\r\n", True),
        ("a.proto", "a\n", "a \n", False),
    ],
)
def test_a_document_is_compared_by_what_it_says(path, old, new, same):
    assert same_document(path, old.encode(), new.encode()) is same


@pytest.mark.parametrize(
    ("before", "after", "keys"),
    [
        ({"min_score": 0.5, "require": ["drift"]}, {"min_score": 0.6, "require": ["drift", "review"]}, []),
        ({"min_score": 0.5, "require": ["drift"]}, {}, ["require", "min_score"]),
        ({}, {"review_cmd": "true"}, ["review_cmd"]),
        ({}, {"mutation_exclude": ["a"]}, []),
        (
            {"min_score": 1, "mutation_exclude": ["*", "!a"]},
            {"min_score": 1, "mutation_exclude": ["*"]},
            ["mutation_exclude"],
        ),
        ({"min_score": 0.5}, {"min_score": 0.5, "mutation_exclude": ["a"]}, ["mutation_exclude"]),
        ({"require": ["mutation"], "mutation_exclude": ["a"]}, {"require": ["mutation"]}, []),
    ],
)
def test_only_a_looser_setting_needs_a_person(before, after, keys):
    assert loosened_settings(before, after) == keys
