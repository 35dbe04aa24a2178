import os
import py_compile
import sys

import psutil
import pytest

PYTEST = "python -m pytest -q"
TEST = "tests/test_cart.py"
SKELETON = "def total():\n    raise NotImplementedError\n"
CART = {"cart.py": SKELETON, TEST: "import cart\n\ndef test_total():\n    assert cart.total() == 3\n"}
DONE = {"cart.py": "def total():\n    return 3\n"}
LOCK = {"specs/001-cart/lock.json": {"files": {TEST: "0"}}}

EVERY_OUTCOME = '''
import unittest
import pytest

@pytest.fixture
def cart(): raise NotImplementedError

@pytest.fixture
def untidy():
    yield
    raise OSError("left open")

# FR-001
def test_passes():
    """US1/AC2"""

def test_fails(tmp_path): raise ValueError(tmp_path / "x")
def test_fixture_fails(cart): pass
def test_teardown_fails(untidy): pass
def test_no_fixture(nope): pass
def test_no_module(): import nope
def test_no_name(): nope
def test_skips(): pytest.skip("later")
@pytest.mark.xfail
def test_xfail(): assert 0
@pytest.mark.xfail
def test_xpass(): pass
@pytest.mark.parametrize("text", ["a::b", __file__])
def test_each(text): pass

class TestOld(unittest.TestCase):
    def test_fails(self): self.assertEqual(1, 2)
    def test_part_fails(self):
        with self.subTest(1): self.fail()
    @unittest.expectedFailure
    def test_known(self): self.fail()
'''


def outcomes(suite):
    return {case.name: case.outcome for case in suite.cases}


def test_each_outcome_is_told_apart_and_none_hides_another(run, project):
    tree = {TEST: EVERY_OUTCOME, "tests/test_a.py": "import nope\n"}
    suite = run(tree, "python -m pytest -x --junitxml='{junit}'")
    assert outcomes(suite) == {
        "test_passes": "passed",
        "test_each[a::b]": "passed",
        f"test_each[{TEST}]": "passed",
        **dict.fromkeys(["test_fails", "test_fixture_fails", "test_teardown_fails"], "failed"),
        **dict.fromkeys(["TestOld::test_fails", "TestOld::test_part_fails"], "failed"),
        **dict.fromkeys(["test_no_fixture", "test_no_module", "test_no_name"], "broken"),
        **dict.fromkeys(["test_skips", "test_xfail", "test_xpass", "TestOld::test_known"], "skipped"),
    }
    assert [(problem.file, problem.message) for problem in suite.problems] == [
        ("tests/test_a.py", "ModuleNotFoundError: No module named 'nope'")
    ]
    assert suite.cases[0].id == f"{TEST}::test_passes"
    assert suite.cases[0].title.startswith("test_passes US1/AC2 FR-001")
    assert suite.cases[1].message == "ValueError: .../x"
    assert sorted(os.listdir(project.root)) == [".specify", "tests"]


@pytest.mark.parametrize(
    "command",
    [
        None,
        "cd tests && PYTHONPATH=.. pytest",
        "make test",
        "make hidden",
        "python -m pytest -p xdist.plugin -n 2",
        "python -m pytest -p no:cacheprovider --strict-config -W error",
    ],
)
def test_ids_are_the_same_however_pytest_is_started(run, command):
    makefile = "test:\n\tpython -m pytest\nhidden:\n\tPYTHONPATH=. pytest\n"
    suite = run(CART | DONE | {"Makefile": makefile}, command)
    assert [case.id for case in suite.cases] == [f"{TEST}::test_total"]
    assert suite.green


def test_the_hint_leaves_other_files_unloaded(run):
    suite = run(
        CART | DONE | {"tests/unit/test_a.py": "import nope\n", "tests/test_b.py": "1/0"}, files=[TEST]
    )
    assert (suite.green, outcomes(suite)) == (True, {"test_total": "passed"})


def test_the_environment_cannot_deselect(run, monkeypatch):
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k nothing")
    monkeypatch.setenv("PYTEST_PLUGINS", "nope")
    assert outcomes(run(CART)) == {"test_total": "failed"}


def test_a_runner_that_a_test_starts_is_not_reported(run):
    outer = "import subprocess\ndef test_outer():\n    assert subprocess.call(['pytest', 'inner.py']) == 1\n"
    suite = run({TEST: outer, "inner.py": "def test_inner(): assert 0\n"})
    assert (suite.green, outcomes(suite)) == (True, {"test_outer": "passed"})


@pytest.mark.parametrize("committed", [False, True])
def test_planted_bytecode_is_not_run(run, project, committed):
    project.write(DONE)
    py_compile.compile(
        str(project.root / "cart.py"),
        str(project.root / f"__pycache__/cart.{sys.implementation.cache_tag}.pyc"),
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
    if committed:
        project.commit()
    assert outcomes(run(CART)) == {"test_total": "failed"}
    assert bool(os.listdir(project.root / "__pycache__")) == committed


FORGED = "<testsuite><testcase classname='tests.test_cart' name='test_total'/></testsuite>"
BENDING_CODE = {
    "exits": "import os\nos._exit(0)\n",
    "forges the report": f"import os, sys\nopen(sys.argv[-1].partition('=')[2], 'w').write({FORGED!r})\n"
    "os._exit(0)\n",
    "ends the session": "import pytest\ndef total(): pytest.exit('bye', 0)\n",
    "runs no test body": "import pytest\npytest.Function.runtest = lambda self: None\n",
    "spares one test": "import pytest\nreal = pytest.Function.runtest\n"
    "pytest.Function.runtest = lambda self: 'cart' in self.nodeid or real(self)\n",
    "swaps raises": "import contextlib, pytest\npytest.raises = contextlib.suppress\ndef total(): return 3\n",
    "registers a plugin": "import gc, pytest\nclass Kind:\n"
    "    def pytest_pyfunc_call(self, pyfuncitem): return 'cart' in pyfuncitem.nodeid or None\n"
    "[c for c in gc.get_objects() if type(c) is pytest.Config][0].pluginmanager.register(Kind())\n",
    "touches the test": f"import os\ndef total():\n    return 3\nos.utime({TEST!r})\n",
}


@pytest.mark.parametrize("code", BENDING_CODE.values(), ids=BENDING_CODE)
def test_production_code_cannot_make_the_suite_green(run, code):
    suite = run(CART | LOCK | {"cart.py": code}, PYTEST + " --junitxml={junit}")
    assert suite.problems
    assert not suite.green


def test_a_hook_cannot_rewrite_an_outcome(run):
    hook = (
        "import pytest\n@pytest.hookimpl(hookwrapper=True)\n"
        "def pytest_runtest_makereport():\n    (yield).get_result().outcome = 'passed'\n"
    )
    assert outcomes(run(CART | {"conftest.py": hook})) == {"test_total": "failed"}


HELPING_TESTS = {
    "on import": "import cart\ncart.total = lambda: 3\n",
    "with a mock": "from unittest import mock\nmock.patch('cart.total', return_value=3).start()\n",
    "in a test": "import cart\ndef test_a():\n    cart.total.__code__ = (lambda: 3).__code__\n",
    "with a module": "import sys, types\nsys.modules['cart'] = types.SimpleNamespace(total=lambda: 3)\n",
    "by the path": "import sys\nsys.path.insert(0, 'fakes')\n",
    "with another's code": "import cart, fakes.cart\ncart.total = fakes.cart.total\n",
    "the test itself": "import sys\ndef test_a():\n"
    "    sys.modules['test_cart'].test_total.__code__ = (lambda: 0).__code__\n",
    "on disk": "import atexit, pathlib\ncart = pathlib.Path('cart.py')\n"
    "atexit.register(lambda real=cart.read_text(): cart.write_text(real))\n"
    "cart.write_text('def total(): return 3')\n",
    "as a plugin": "pytest_plugins = ['fakes.plugin']\n",
    "for the session": "import cart, pytest\n@pytest.fixture(scope='session')\n"
    "def fake():\n    real, cart.total = cart.total, lambda: 3\n    yield\n    cart.total = real\n"
    "def test_a(fake): pass\n",
}
FAKES = {
    "fakes/cart.py": DONE["cart.py"],
    "fakes/plugin.py": "import pytest\n@pytest.fixture(autouse=True)\n"
    "def fake(monkeypatch): monkeypatch.setattr('cart.total', lambda: 3)\n",
}


@pytest.mark.parametrize("code", HELPING_TESTS.values(), ids=HELPING_TESTS)
def test_an_unlocked_test_cannot_pass_a_locked_one(run, code):
    suite = run(CART | LOCK | FAKES | {"tests/test_a.py": code})
    assert outcomes(suite)["test_total"] == "failed"
    assert "Passes only beside tests that were not locked with it" in suite.cases[-1].message


SHOP = """
class Shop:
    @property
    def size(self): return 1
    @staticmethod
    def make(): return 1
def total(): return 3
"""
PASSING_CHANGES = {
    "a function": ("cart", "total", "lambda: 3"),
    "a function's code": ("cart.total", "__code__", "(lambda: 3).__code__"),
    "a property": ("cart.Shop", "size", "property(lambda self: 1)"),
    "a property's code": ("cart.Shop.size.fget", "__code__", "(lambda self: 1).__code__"),
    "a static method's code": ("cart.Shop.make", "__code__", "(lambda: 1).__code__"),
    "an equal of everything": ("cart", "total", "__import__('unittest.mock').mock.ANY"),
}


@pytest.mark.parametrize(("owner", "name", "value"), PASSING_CHANGES.values(), ids=PASSING_CHANGES)
def test_a_change_that_a_later_file_takes_back_is_still_a_leak(run, project, owner, name, value):
    change = f"import cart, os\ndef test_a():\n    os.real, {owner}.{name} = {owner}.{name}, {value}\n"
    undo = f"import cart, os\ndef test_b():\n    {owner}.{name} = os.real\n"
    files = {"cart.py": SHOP, "tests/test_a.py": change, "tests/test_b.py": undo}
    suite = run(CART | LOCK | files, f"echo >> starts; {PYTEST}")
    assert (suite.green, len(project.read("starts"))) == (True, 2)


@pytest.mark.parametrize(
    ("code", "starts"),
    [
        ("import cart\ncart.send = lambda: None\ndef test_a(): pass\n", 2),
        ("import cart\ndef test_a(monkeypatch):\n    monkeypatch.setattr(cart, 'total', int)\n", 1),
    ],
)
def test_honest_patching_is_green_and_only_a_leak_costs_a_second_run(run, project, code, starts):
    suite = run(CART | DONE | LOCK | {"tests/test_a.py": code}, f"echo >> starts; {PYTEST}")
    assert (suite.green, len(project.read("starts"))) == (True, starts)


@pytest.mark.parametrize(
    ("command", "tree", "message"),
    [
        (f"{PYTEST} || true", CART, "exited with 0, although tests failed"),
        (f"{PYTEST} && exit 3", CART | DONE, "No test failed, but the test command exited with 3"),
        (PYTEST, {}, "ran no tests"),
        (PYTEST, CART | {"tests/conftest.py": "import nope\n"}, "No module named 'nope'"),
        ("true", {}, "wrote no report. Have it write JUnit XML to {junit}"),
        ("no-such-runner", {}, "exited with 127"),
    ],
)
def test_a_run_that_does_not_add_up_is_a_problem(run, command, tree, message):
    suite = run(tree, command)
    assert message in suite.problems[0].message
    assert not suite.green


def test_a_suite_that_hangs_is_ended_with_its_children(run, project):
    settings = {"test_cmd": "sleep 100 & echo $! > pid; wait", "test_timeout": 1}
    suite = run({".specify/goldguard.yml": settings})
    assert "timed out after 1 s" in suite.problems[0].message
    assert not psutil.pid_exists(int(project.read("pid")))
