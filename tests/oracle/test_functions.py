"""Targets that are Python functions."""

import pytest

from tests.support.oracle import demo, only_result, statuses

LIBRARY = """
import dataclasses, datetime, decimal, enum, os, sys, threading, time

calls = []
Point = dataclasses.make_dataclass("Point", ["x"])
Colour = enum.Enum("Colour", {"RED": "red"})

def add(a, b):
    print("noise")
    return a + b

def varied(_):
    return (Point(1), {2: Colour.RED}, {3, 1}, datetime.date(2026, 1, 31), decimal.Decimal("1.50"), range(2))

async def later(x):
    return x

def lazy(x):
    yield 1 / x

def count(_):
    calls.append(1)
    return len(calls)

def lingering(x):
    threading.Thread(target=time.sleep, args=(600,)).start()
    return x

def unwritten(_):
    raise NotImplementedError

def leave(x):
    sys.exit(x)

def vanish(_):
    os._exit(0)

def opaque(_):
    return object()

def clashing(_):
    return {1: "a", "1": "b"}
"""


def call(project, function, vectors, **settings):
    return demo(project, "Prose.", vectors=vectors, files={"lib.py": LIBRARY}, call=function, **settings)


@pytest.mark.parametrize(
    ("function", "vector", "status"),
    [
        ("varied", {"output": [{"x": 1}, {"2": "red"}, [1, 3], "2026-01-31", 1.5, [0, 1]]}, "PASS"),
        ("later", {"output": 0}, "PASS"),
        ("later", {"output": "0"}, "FAIL"),
        ("later", {"raises": "ValueError"}, "FAIL"),
        ("lazy", {"raises": "ArithmeticError"}, "PASS"),
        ("lazy", {"raises": "ValueError"}, "FAIL"),
        ("lazy", {"output": []}, "ERROR"),
        ("lingering", {"output": 0}, "PASS"),
        ("unwritten", {"raises": "RuntimeError"}, "FAIL"),
        ("leave", {"input": 2, "exit": 2}, "PASS"),
        ("leave", {"output": None}, "FAIL"),
        ("vanish", {"output": None}, "ERROR"),
        ("opaque", {"output": {"$any": "string"}}, "ERROR"),
        ("clashing", {"output": {"1": "b"}}, "ERROR"),
        ("absent", {"raises": "AttributeError"}, "ERROR"),
    ],
)
def test_status(project, function, vector, status):
    assert statuses(call(project, f"lib:{function}", [{"id": "v", "input": 0, **vector}])) == [status]


def test_spread_arguments_and_printed_noise(project):
    vectors = [
        {"input": [1, 2], "output": 3, "stdout": "noise"},
        {"input": {"b": "y", "a": "x"}, "output": "xy"},
    ]
    assert statuses(call(project, "lib:add", vectors, spread=True)) == ["PASS", "PASS"]


def test_no_vector_sees_what_an_earlier_one_left(project):
    vectors = [{"input": number, "output": 1} for number in range(3)]
    assert statuses(call(project, "lib:count", vectors)) == ["PASS"] * 3


@pytest.mark.parametrize("function", ["src.shop.cart:total", "shop.cart:total", "src/shop/cart.py:total"])
def test_a_src_layout_needs_no_install(project, function):
    files = {
        "src/shop/__init__.py": "",
        "src/shop/add.py": "add = sum",
        "src/shop/cart.py": "from .add import add as total",
    }
    assert statuses(demo(project, files=files, call=function)) == ["PASS"]


def test_an_unexpected_exception_shows_the_users_own_frames(project):
    result = only_result(call(project, "lib:lazy", [{"input": 0, "output": []}]))
    assert "ZeroDivisionError" in result["reason"]
    assert "lib.py" in result["stderr"]
    assert "python_worker" not in result["stderr"]
