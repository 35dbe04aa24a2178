"""What only a grammar can tell about JavaScript and Go."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldguard.guard.languages.javascript.editions import Reader
from goldguard.guard.languages.registry import language_of
from goldguard.guard.source.brackets import nest
from goldguard.guard.source.data_flow import file_use
from goldguard.guard.source.disk import Disk
from goldguard.guard.source.tokens import canonical

TEST = "tests/cart.test.ts"
ALIAS = "{ server: './src/api.ts' }"


def with_config(text, name="vitest.config.ts", **others):
    return {TEST: "", name: text, **others}


@pytest.mark.parametrize("key", ["server", "base", "build", "coverage", "'preview'"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("vitest.config.ts", "export default defineConfig({ resolve: { alias: ALIAS } })"),
        ("vitest.config.ts", "export default { test: { alias: ALIAS } }"),
        ("vitest.config.ts", "const alias = ALIAS; export default { resolve: { alias } }"),
        (
            "vitest.config.ts",
            "const a = ALIAS; export default { test: { projects: [{ test: { env: a } }] } }",
        ),
        ("vitest.config.ts", "export default { plugins: [paths(ALIAS)] }"),
        ("vitest.config.ts", "export default withAliases(ALIAS)"),
        ("aliases.ts", "export default ALIAS"),
        ("jest.config.cjs", "module.exports = { moduleNameMapper: ALIAS }"),
    ],
)
def test_a_key_that_is_no_setting_is_frozen_whatever_its_name(changed, key, name, text):
    text = text.replace("ALIAS", ALIAS.replace("server", key))
    before = {TEST: "", "vite.config.ts": "import alias from './aliases'", name: text}
    assert changed(before, [TEST], {name: text.replace("api", "fake")}) == [name]


@pytest.mark.parametrize(
    "package", [{"jest": {"moduleNameMapper": {"server": "a"}}}, {"imports": {"base": "a"}}]
)
def test_so_is_one_in_package_json(changed, package):
    edited = str(package).replace("'a'", "'b'").replace("'", '"')
    assert changed({TEST: "", "package.json": package}, [TEST], {"package.json": edited}) == ["package.json"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("vite.config.ts", "export default defineConfig({ FREE plugins: [] })"),
        ("vite.config.ts", "export default defineConfig(async ({ mode }) => ({ FREE a: 1 }) as Config)"),
        ("vite.config.ts", "export default defineConfig(() => { if (a) { return { FREE } } return {} })"),
        ("vite.config.ts", "export default function () { return { FREE } }"),
        ("vite.config.ts", "const base: C = { FREE }; export default mergeConfig(a, { ...base })"),
        ("vite.config.ts", "const test = { FREE }; export default { test } satisfies Config"),
        ("vitest.workspace.ts", "export default ['a', { test: { FREE name: 'b' } }]"),
        ("shared.ts", "export const shared = defineConfig({ test: { FREE } })"),
        ("jest.config.js", "const config = { FREE }\nmodule.exports = createJestConfig(config)"),
        ("jest.config.js", "module.exports = async () => ({ ...(await base()), FREE })"),
        ("jest.config.json", '{ // why\n FREE "bail": 0 }'),
    ],
)
def test_a_setting_that_decides_nothing_is_free_however_the_file_is_built(changed, name, text):
    before = {TEST: "", "vitest.config.ts": "import './shared'", name: text.replace("FREE", "")}
    free = '"server": { "proxy": { rewrite(path) { return path } } }, "verbose": true,'
    assert changed(before, [TEST], {name: text.replace("FREE", free)}) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("f(<a>see http://x.org</a>, 1)", "f(<a>see http://x.org</a>, 2)"),
        ("if (a) /\\/*/.test(b); f(1) /* */", "if (a) /\\/*/.test(b); f(2) /* */"),
        ("expect(a).toBe(b)", "expect(a).toBe;(b)"),
        ("function f() { return check(a) }", "function f() { return\ncheck(a) }"),
        ("if (a) check(b)", "if (a); check(b)"),
        ("f(1) // why", "f(1) // why\u2028g()"),
        ("f(1) // why", "f(1) // why\rg()"),
    ],
)
def test_no_edit_of_a_setup_file_hides_in_its_layout(changed, before, after):
    project = with_config("export default { test: { setupFiles: './boot.tsx' } }", **{"boot.tsx": before})
    assert changed(project, [TEST], {"boot.tsx": after}) == ["boot.tsx"]


def test_a_formatter_may_rewrite_a_setup_file(changed):
    before = ";[1].map(a => f(<p>It's\n  here</p>, { 'b': a }))\nfunction f() {};\n"
    after = (
        "[1].map((a) =>\r\n  f(<p>It's here</p>, {\r\n    b: a, // why\r\n  }),\r\n);\r\nfunction f() {}\r\n"
    )
    project = with_config("export default { test: { setupFiles: './boot.tsx' } }", **{"boot.tsx": before})
    assert changed(project, [TEST], {"boot.tsx": "\ufeff" + after}) == []


expressions = st.recursive(
    st.sampled_from([["a"], ["1"], ["'x // y'"], ["`${b}`"], ["/['/*]/"]]),
    lambda inner: st.tuples(inner, inner).flatmap(
        lambda pair: st.sampled_from(
            [
                ["f", "(", *pair[0], ",", *pair[1], ")"],
                ["[", *pair[0], "]"],
                ["(", *pair[0], "+", *pair[1], ")"],
            ]
        )
    ),
    max_leaves=6,
)


@given(words=expressions)
def test_layout_and_comments_never_change_a_digest(words):
    plain, spread = (Reader().code(gap.join(words), "a.js") for gap in (" ", " /* ' */\n\t// `\n"))
    assert canonical(plain) == canonical(spread)


GO = {"a_test.go": "package a\n", "b_test.go": "package a\n"}
GO_TEST = "package a\n\nfunc TestB(t *testing.T) {\n\t_ = %s\n}\n"


@pytest.mark.parametrize("new", ["new(1 + 2)", "new(time.Now())", 'new([]string{"a"})'])
def test_go_that_is_newer_than_the_grammar_is_free(changed, new):
    assert changed(GO, ["a_test.go"], {"b_test.go": GO_TEST % new}) == []


@pytest.mark.parametrize("new", ["new(1 + 2)", "new(func() int { return 1 }())", "new([]int{1, 2}[0])"])
def test_go_that_the_grammar_misreads_hides_nothing(changed, new):
    assert changed(GO, ["a_test.go"], {"b_test.go": GO_TEST % new + "func init() {}\n"}) == ["b_test.go"]


def test_a_path_is_followed_past_a_template_with_brackets_of_its_own(project):
    source = """const list = (text) => `[${text.replace(/}{/g, "},{")}]`;
it("a", () => expect(f()).toBe(readFileSync(`want/${["b"]}.txt`)));
"""
    code = nest(language_of(TEST).tokens(Disk(project.write({TEST: source}).root), TEST, None))
    assert file_use({TEST: code}, own={"f"})[TEST].expected == {"want/b.txt"}
