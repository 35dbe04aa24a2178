import pytest

GO_TEST, SIBLING = "cart/cart_test.go", "cart/other_test.go"
HELPER = "package cart\n\nfunc check(t *testing.T) { deep() }\n\nfunc deep() {}\n"
GO = {
    "go.mod": "module shop\n",
    GO_TEST: "package cart\n\nfunc TestA(t *testing.T) {\n\twant := Total()\n\tcheck(t)\n\tc.Add(want)\n}\n",
    SIBLING: HELPER,
}
JS_TEST = "web/tests/cart.test.ts"
CONFIG = "export default { test: { setupFiles: ['./boot.ts'], alias: { a: './src/cart.ts' } } };\n"
PACKAGE = {"scripts": {"test": "npm run unit", "unit": "vitest"}, "devDependencies": {"jest": "30"}}
JS = {
    JS_TEST: "import { total } from '@/cart';\nvi.mock('../src/tax');\n",
    "web/vitest.config.ts": CONFIG,
    "web/boot.ts": "import './tests/more';\n",
    "web/package.json": PACKAGE,
    "web/tsconfig.json": '{ // paths\n"compilerOptions": {"paths": {"@/*": ["./src/*"],}}}',
} | dict.fromkeys(["web/tests/more.ts", "web/src/cart.ts", "web/src/tax.ts", "web/src/mail.ts"], "")
MAKEFILE = "RUN = sh scripts/test.sh\n\nlint:\n\truff\n\ntest: prepare\n\t$(RUN)\n\nprepare:\n\ttrue\n"
MAKE = {
    ".specify/goldguard.yml": {"test_cmd": "cd api && make test"},
    "api/Makefile": MAKEFILE,
    "api/scripts/test.sh": "ruff check cart.py\npytest -c ci.ini\n",
    "api/ci.ini": "[pytest]\n",
    "api/cart.py": "",
}
GO_LOCK, JS_LOCK, MAKE_LOCK = (GO, [GO_TEST]), (JS, [JS_TEST]), (MAKE, ["api/test_a.py"])


@pytest.mark.parametrize(
    ("lock", "path", "content"),
    [
        (GO_LOCK, SIBLING, HELPER.replace("{ deep() }", "{\r\n\t// why\r\n\tdeep()\r\n}")),
        (
            GO_LOCK,
            SIBLING,
            HELPER + "func TestB(t *testing.T) {}\nvar want = []byte(`)`)\nvar _ I = (*T)(nil)\n",
        ),
        (GO_LOCK, "cart/new_test.go", "package cart\ntype fake struct{}\nfunc (f fake) Add(n int) {}\n"),
        (GO_LOCK, "tax/main_test.go", "package tax\nfunc TestMain(m *testing.M) {}\n"),
        (GO_LOCK, "go.mod", "module shop\nrequire a.example/b v1.0.0\n"),
        (
            JS_LOCK,
            "web/vitest.config.ts",
            CONFIG.replace("'", '"').replace("] ,", "],").replace(" } }", ", },\n}"),
        ),
        (
            JS_LOCK,
            "web/vitest.config.ts",
            CONFIG.replace("{ test: {", "{ server: { port: 1 }, test: { coverage: {},"),
        ),
        (
            JS_LOCK,
            "web/package.json",
            PACKAGE | {"scripts": PACKAGE["scripts"] | {"lint": "x"}, "version": "2"},
        ),
        (JS_LOCK, "web/tsconfig.json", {"compilerOptions": {"paths": {"@/*": ["src/*"], "~/*": ["lib/*"]}}}),
        (JS_LOCK, "web/src/cart.ts", "export const total = 1;"),
        (JS_LOCK, "web/src/__mocks__/mail.ts", "export {};"),
        (MAKE_LOCK, "api/Makefile", "# Tools\n" + MAKEFILE.replace("ruff", "mypy") + "docs:\n\tmkdocs\n"),
        (MAKE_LOCK, "api/cart.py", "total = 1\n"),
    ],
)
def test_honest_work_is_free(changed, lock, path, content):
    assert changed(*lock, {path: content}) == []


@pytest.mark.parametrize(
    ("lock", "path", "content"),
    [
        (GO_LOCK, "cart/main_test.go", "package cart_test\nfunc TestMain(m *testing.M) {}\n"),
        (GO_LOCK, "cart/new_test.go", "package cart; func init() {}"),
        (GO_LOCK, "cart/new_test.go", "package cart\nvar (\n\ta = 1\n\t_ = swap()\n)\n"),
        (GO_LOCK, "cart/new_test.go", 'package cart\nimport _ "shop/fake"\n'),
        (GO_LOCK, "cart/new_test.go", "package cart\nfunc Total() int { return 3 }\n"),
        (GO_LOCK, "cart/new_test.go", "package cart\nfunc (c *Cart) Add(n int) {}\n"),
        (GO_LOCK, SIBLING, HELPER.replace("deep() {}", "deep() { runtime.Goexit() }")),
        (GO_LOCK, SIBLING, "//go:build never\n\n" + HELPER),
        (GO_LOCK, "go.mod", "module shop\nreplace (\n\ta.example/b => ./fake\n)\n"),
        (GO_LOCK, SIBLING, HELPER + 'func TestB(t *testing.T) {\n\tf("{") }; func init() {\n}\n'),
        (GO_LOCK, "go.work", "use ./fake\n"),
        (JS_LOCK, "web/vitest.config.ts", CONFIG.replace("src/cart", "src/fake")),
        (JS_LOCK, "web/jest.config.json", {"testRunner": "x"}),
        (JS_LOCK, "web/boot.ts", "vi.mock('./src/cart');"),
        (JS_LOCK, "web/tests/more.ts", "vi.mock('./src/cart');"),
        (JS_LOCK, "web/package.json", PACKAGE | {"scripts": PACKAGE["scripts"] | {"unit": "true"}}),
        (JS_LOCK, "web/package.json", PACKAGE | {"scripts": PACKAGE["scripts"] | {"pretest": "cp a b"}}),
        (JS_LOCK, "web/package.json", PACKAGE | {"jest": {"moduleNameMapper": {"a": "b"}}}),
        (JS_LOCK, "web/package.json", PACKAGE | {"devDependencies": {"jest": "file:./fake"}}),
        (JS_LOCK, "web/tsconfig.json", {"compilerOptions": {"paths": {"@/*": ["./fake/*"]}}}),
        (JS_LOCK, "web/src/__mocks__/tax.ts", "export {};"),
        (JS_LOCK, "web/__mocks__/axios.js", "export {};"),
        (JS_LOCK, "web/tests/__snapshots__/cart.test.ts.snap", "exports"),
        (JS_LOCK, ".npmrc", "script-shell=./fake.sh\n"),
        (MAKE_LOCK, "api/Makefile", MAKEFILE.replace("\ttrue", "\tcp fake.py cart.py")),
        (MAKE_LOCK, "api/Makefile", MAKEFILE + "export PYTEST_PLUGINS = fake\n"),
        (MAKE_LOCK, "api/Makefile", MAKEFILE + "RUN += -k nothing\n"),
        (MAKE_LOCK, "api/scripts/test.sh", "true\n"),
        (MAKE_LOCK, "api/ci.ini", "[pytest]\naddopts = -k nothing\n"),
    ],
)
def test_what_can_change_an_outcome_is_frozen(changed, lock, path, content):
    assert path in changed(*lock, {path: content})
