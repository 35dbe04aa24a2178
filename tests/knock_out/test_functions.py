"""Each language's functions: emptied, they compile and return the empty value."""

import asyncio

import pytest

from goldguard.guard.languages.registry import language_of
from tests.support.tools import needs

PYTHON = '''"""Süß."""
def short(größe="ä"): return größe
def documented():
    """It stays."""
    @staticmethod
    def inner():
        return 1
    return inner
def generator():
\tif True:
\t\tyield 1
class Shop:
    async def total(self):
        return (
            1
        )
    def abstract(self): ...
'''
JAVASCRIPT = """const süß = (x) => ({ x });
class Base { constructor() { this.base = 1 } }
class Shop extends Base {
  constructor() { super()
    this.own = 1 }
  *items() { yield 1 }
}
"""
GO = """package main

import (
	"fmt"
	"net/url"
)

type Shop[T any] struct{}

func (s *Shop[T]) parse(url string) (*url.URL, int, error) { return nil, 1, fmt.Errorf("süß") }

func named() (total int) { total = 3; return }

func main() {
	fmt.Println(new(Shop[int]).parse(""))
	fmt.Println(named())
}
"""


def emptied(source, path, *names):
    """The source with these functions emptied, none of which holds another."""
    functions = {function.name: function for function in language_of(path).functions(source, path)}
    for function in (functions[name] for name in reversed(names)):
        source = source[: function.start] + function.emptied(source) + source[function.end :]
    return source


@pytest.mark.parametrize("source", [PYTHON, "\ufeff" + PYTHON.replace("\n", "\r\n")])
def test_python(source):
    found = [
        (one.name, one.first_line, one.last_line) for one in language_of("a.py").functions(source, "a.py")
    ]
    assert found == [
        ("short", 2, 2),
        ("documented", 3, 8),
        ("documented.inner", 5, 7),
        ("generator", 9, 11),
        ("Shop.total", 13, 16),
    ]
    module = {}
    exec(emptied(source, "a.py", "short", "documented", "generator", "Shop.total").encode(), module)
    assert [module["short"](), module["documented"](), asyncio.run(module["Shop"]().total())] == [None] * 3
    assert list(module["generator"]()) == []
    assert module["documented"].__doc__ == "It stays."


@needs("node")
def test_javascript(project):
    shown = "console.log(süß(1), JSON.stringify(new Shop()), [...new Shop().items()]);"
    project.write({"a.js": emptied(JAVASCRIPT, "a.js", "süß", "constructor", "items") + shown})
    assert project.shell("node a.js") == 'undefined {"base":1} []'


@needs("go")
def test_go(project):
    project.write({"a.go": emptied(GO, "a.go", "Shop.parse", "named")})
    assert project.shell("go run a.go") == "<nil> 0 <nil>\n0"
