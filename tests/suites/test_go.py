import pytest

from tests.support.tools import needs

pytestmark = needs("go")

MODULE = {"go.mod": "module shop\n\ngo 1.21\n"}
TEST = "cart/cart_test.go"
HEAD = 'package cart\n\nimport "testing"\n\n'
ONE_TEST = {TEST: HEAD + "func TestTotal(t *testing.T) { if Total() != 3 { t.Fatal() } }\n"}
TESTS = """package cart

import ("log"; "testing")

// FR-001
func TestFirst(t *testing.T) { Total() }
func TestTable(t *testing.T) {
	t.Run("one (a)", func(t *testing.T) { Total() })
	t.Run("two", func(t *testing.T) {})
	t.Run("three", func(t *testing.T) { Total() })
}
func TestWrong(t *testing.T) { t.Errorf("got 2") }
func TestParallel(t *testing.T) { t.Parallel() }
func TestExits(t *testing.T) { log.Fatal("no") }
func TestLater(t *testing.T) { t.Skip("later") }
func TestLast(t *testing.T) {}
"""


def test_a_panic_or_a_compile_error_hides_no_other_test(run, monkeypatch):
    monkeypatch.setenv("GOFLAGS", "-run=Nothing")
    tree = {
        "cart/cart.go": 'package cart\n\nfunc Total() int { panic("not implemented") }\n',
        TEST: TESTS,
        "tax/tax_test.go": "package tax\n\nvar _ = Rate\n",
    }
    suite = run(MODULE | tree, "go test -failfast ./...")
    assert {case.name: case.outcome for case in suite.cases} == {
        **dict.fromkeys(["TestFirst", "TestTable", "TestTable/one_(a)", "TestTable/three"], "failed"),
        **dict.fromkeys(["TestWrong", "TestExits"], "failed"),
        **dict.fromkeys(["TestTable/two", "TestParallel", "TestLast"], "passed"),
        "TestLater": "skipped",
    }
    first = suite.cases[0]
    assert (first.id, first.message) == (f"{TEST}::TestFirst", "panic: not implemented")
    assert first.title == "TestFirst FR-001"
    assert [(problem.file, problem.message) for problem in suite.problems] == [
        ("tax/tax_test.go", "undefined: Rate")
    ]


@pytest.mark.parametrize("command", [None, "make -C svc", "go -C svc test -json ./cart > /dev/null"])
def test_a_module_in_a_subfolder(run, command):
    code = {"cart/cart.go": "package cart\n\nfunc Total() int { return 3 }\n"}
    tree = MODULE | ONE_TEST | code | {"Makefile": "test:\n\tgo test $$(go list ./...)\n"}
    suite = run({f"svc/{path}": text for path, text in tree.items()}, command)
    assert (suite.green, [case.id for case in suite.cases]) == (True, [f"svc/{TEST}::TestTotal"])
    assert "(cached)" not in suite.output


def test_an_unlocked_test_cannot_pass_a_locked_one(run):
    tree = {
        "cart/cart.go": "package cart\n\nvar Total = func() int { return 0 }\n",
        "cart/a_test.go": HEAD + "func TestA(t *testing.T) {\n\tTotal = func() int { return 3 }\n}\n",
    }
    suite = run(MODULE | ONE_TEST | tree, locked=[TEST])
    assert [case.outcome for case in suite.cases] == ["passed", "failed"]


def test_leaving_before_the_tests_is_not_green(run):
    code = 'package cart\n\nimport "os"\n\nfunc init() { os.Exit(0) }\nfunc Total() int { return 0 }\n'
    suite = run(MODULE | ONE_TEST | {"cart/cart.go": code})
    assert (suite.green, suite.cases) == (False, [])
