"""What is read from a project without running it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldguard.core.project import Project
from goldguard.guard.suites import Case, declared_tests, is_test_path, matching, suite_commands, support_files

IDS = [
    "tests/a/test_cart.py::test_total",
    "tests/a/test_cart.py::test_total_twice",
    "tests/a/test_cart.py::TestEmpty::test_zero[a::b]",
    "tests/a/test_cart.py::TestEmpty::test_zero[2]",
    "tests/ab/test_tax.py::test_total",
    "cart/cart_test.go::TestSum",
    "cart/cart_test.go::TestSum/two_apples",
    "web/cart.test.ts::cart > adds (twice) a.b",
    "web/cart.test.ts::cart > it's empty",
]


def case(identity):
    return Case(identity, *identity.split("::", 1), "passed")


@pytest.mark.parametrize(
    ("reference", "numbers"),
    [
        ("tests/a/", [0, 1, 2, 3]),
        ("`./tests/ab/test_tax.py`", [4]),
        ("tests\\ab\\test_tax.py", [4]),
        ("[tax](../../tests/ab/test_tax.py)", []),
        ("test_cart.py::test_total", [0]),
        ("`tests/a/test_cart.py::test_total()`", [0]),
        ("tests/a/test_cart.py::test_zero", [2, 3]),
        ("tests/a/test_cart.py::TestEmpty", [2, 3]),
        ("tests/a/test_cart.py::TestEmpty::test_zero[2]", [3]),
        ("TestEmpty.test_zero", [2, 3]),
        ("test_total", [0, 4]),
        ("`test_tax.py` (`test_total`)", [4]),
        ("test_tax.py:12 test_total", [4]),
        ("cart/cart_test.go::TestSum", [5, 6]),
        ("TestSum/two apples", [6]),
        ("web/cart.test.ts > cart > adds (twice) a.b", [7]),
        ("`web/cart.test.ts` › `it's empty`", [8]),
        ('web/cart.test.ts: "it\'s empty"', [8]),
        ("adds (twice) a.b", [7]),
        ("tests/ab/test_tax.py::test_zero", []),
        ("tests/gone.py::test_total", []),
        ("test_tot", []),
        ("", []),
    ],
)
def test_references_as_people_write_them(reference, numbers):
    assert [found.id for found in matching(reference, map(case, IDS))] == [IDS[number] for number in numbers]


@given(st.text(min_size=1, max_size=30).filter(lambda name: name == name.strip()))
def test_an_id_always_names_its_case(name):
    wanted = case(f"a.test.ts::{name}")
    assert wanted in matching(wanted.id, [*map(case, IDS), wanted])


SOURCES = {
    "test_a.py": (
        """import pytest, sys
def test_on(): pass
@pytest.mark.skip(reason="x")
def test_off(): pass
@pytest.mark.skipif(sys.platform == "win32", reason="x")
def test_depends(): pass
@pytest.mark.skipif(True, reason="x")
def test_never(): pass
def test_call(): pytest.skip()
@pytest.fixture
def test_data(): pass
@pytest.mark.xfail
class TestA:
    def test_in(self): pass
""",
        {"test_on": None, "test_off": "skip", "test_depends": None, "test_never": "skip", "test_call": "skip"}
        | {"TestA::test_in": "xfail"},
    ),
    "test_b.py": ("import pytest\npytestmark = [pytest.mark.skip]\ndef test_a(): pass\n", {"test_a": "skip"}),
    "a_test.go": (
        """package a
func TestMain(m *testing.M) {}
func Testify() {}
// func TestGone(t *testing.T) {}
func TestOn(t *testing.T) { if testing.Short() { t.Skip() } }
func TestOff(t *testing.T) { t.Skip("}") }
""",
        {"TestOn": None, "TestOff": "skip"},
    ),
    "a.test.ts": (
        """describe('cart', () => {
  it('it\\'s on', () => { /['(]/.test("it.skip('no')"); `${`)`}` });
  // it('gone', () => {})
  it.todo("later"); test.fails("known", () => {}); xit("off", () => {});
  test("option", { skip: true }, () => {});
  it.each([[1]])("adds %i", () => {});
});
describe.skip("tax", () => { it("in", () => {}) });
""",
        {"cart > it's on": None, "cart > later": "todo", "cart > known": "xfail", "cart > off": "skip"}
        | {"cart > option": "skip", "cart > adds %i": None, "tax > in": "skip"},
    ),
    "c.test.tsx": (
        """describe("link", () => {
  it("a", () => render(<a>see http://x.org</a>));
  it("b", () => { render(<p>Don't :)</p>) });
  it.each<[number]>([[1]])("c", async () => { await load<typeof import("./c")>() });
  it("d", { skip: typeof gc !== "function" }, f);
});
class Rule { test(value) {} }
it("e", f);
""",
        {"link > a": None, "link > b": None, "link > c": None, "link > d": None, "e": None},
    ),
    "d.test.ts": ('it("a", () => f(<number>x)); it("b", f)', {"a": None, "b": None}),
    "b.test.js": ('it.only("a", f); it("b", f)', {"a": None, "b": "only"}),
}


@pytest.mark.parametrize("file", SOURCES)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_declared_tests_and_their_marks(project, file, saved):
    source, marks = SOURCES[file]
    project.write({file: saved(source)})
    assert {test.name: test.disabled for test in declared_tests(project.root, file)} == marks


def test_support_files_are_helpers_and_data_and_nothing_else(project):
    support = {
        "tests/helpers/build.py": "from . import deep\nfrom src import cart\n",
        "tests/helpers/deep.py": "",
        "tests/data/one.json": "",
        "tests/a/cases/1.txt": "",
        "cart/testdata/in.txt": "",
        "internal/testutils/u.go": "",
        "web/test-utils.ts": "",
        "web/__snapshots__/a.test.ts.snap": "",
    }
    tests = {
        "tests/a/test_a.py": "from tests.helpers.build import (\n  a,\n)\nimport conftest\n"
        "ONE = HERE.parent / 'data' / 'one.json'\nALL = HERE.glob('cases/*.txt')\n"
        "open('README.md')\nP = 'tests'\n",
        "cart/a_test.go": 'package cart\nimport "shop/internal/testutils"\nvar p = "testdata/in.txt"\n',
        "web/a.test.ts": 'import { a } from "./test-utils.js";\nimport { b } from "./cart";\n',
    }
    others = ["src/cart.py", "tests/conftest.py", "tests/helpers/__init__.py", "tests/data/two.json"]
    others += ["README.md", "web/cart.ts", "web/__snapshots__/b.test.ts.snap", "cart/testdata/other.txt"]
    project.write(support | tests | dict.fromkeys(others, "") | {"go.mod": "module shop\n"})
    assert support_files(Project(project.root), tests) == set(support)


def test_commands_are_detected_in_subfolders_too(project):
    files = [
        "api/pyproject.toml",
        "api/tests/test_a.py",
        "my svc/go.mod",
        "my svc/a/a_test.go",
        "web/a.test.ts",
    ]
    files += ["my svc/testdata/go.mod", "my svc/testdata/a_test.go", "web/node_modules/x/test_x.py"]
    project.write(dict.fromkeys(files, "") | {"web/package.json": {"devDependencies": {"vitest": "4"}}})
    assert suite_commands(Project(project.root)) == [
        "cd api && python -m pytest -q",
        "cd 'my svc' && go test ./...",
        "cd web && npx --no-install vitest run",
    ]


def test_a_stated_pattern_decides_what_a_test_is(project):
    project.write({".specify/goldguard.yml": {"test_re": "^checks/"}})
    assert is_test_path(Project(project.root), "checks/a.py")
    assert not is_test_path(Project(project.root), "tests/a.py")


@pytest.mark.parametrize(
    ("name", "is_test"),
    [
        ("src/cart_test.js", True),
        ("src/cart.spec.tsx", True),
        ("src/ab-test.js", False),
        ("src/spec.js", False),
    ],
)
def test_one_rule_says_what_a_test_is(project, name, is_test):
    project.write({name: "import 'node:test'"})
    assert is_test_path(Project(project.root), name) == is_test
    assert suite_commands(Project(project.root)) == (["node --test"] if is_test else [])


def test_a_name_in_doubt_is_a_suite_if_it_declares_tests(project):
    project.write({"src/cart-test.js": "import { test } from 'node:test'; test('a', f)"})
    assert suite_commands(Project(project.root)) == ["node --test"]
