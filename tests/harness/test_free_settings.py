"""Settings that cannot turn a failure into a pass are free, wherever they are set."""

import pytest

from goldguard.core.project import Feature, Project
from goldguard.guard.harness import Harness, deciding_words
from goldguard.guard.lock.deciding_settings import changed_settings

SETTINGS = ".specify/goldguard.yml"
PY, JS = "tests/test_a.py", "tests/a.test.ts"
INI = "[pytest]\npythonpath = .\n"
IGNORE = "filterwarnings = ignore::DeprecationWarning\n"


def ini(lines=""):
    return {"pytest.ini": INI + lines}


def vitest(test="", more="", name="vitest"):
    start = "import { defineConfig } from 'vitest/config';\n"
    return {f"{name}.config.ts": f"{start}export default defineConfig({{ {more} test: {{ {test} }} }});"}


def vite_alias(alias, target="./src/lib"):
    return vitest("globals: true", f"resolve: {{ alias: {{ '{alias}': '{target}' }} }},", "vite")


def command(line, files):
    return {SETTINGS: {"test_cmd": line}} | files


def script(line):
    return {"package.json": {"scripts": {"test": line}}}


VITE = vitest("globals: true", name="vite")
MAKE = "PYTEST = python -m pytest{}\ntest:\n\t@$(PYTEST){} tests\n"
HOOK = "def pytest_configure(config):\n    prepare()\n"
FREE = {
    "an ignored warning": (ini(), ini(IGNORE)),
    "one of a package": (ini(), ini("filterwarnings =\n  ignore:a b:pydantic.Old\n  once\n")),
    "one beside an error": (
        ini("addopts = -W error::UserWarning\n"),
        ini("addopts = -W error::UserWarning\n" + IGNORE),
    ),
    "options": (ini(), ini("addopts = -n auto --timeout=9 -W ignore -p no:cacheprovider -x\ntimeout = 5\n")),
    "log and async settings": (ini(), ini("log_level = INFO\nasyncio_mode = auto\n")),
    "a new pytest.ini": ({}, {"pytest.ini": "[pytest]\n" + IGNORE}),
    "a first setting": ({"pytest.ini": "[pytest]\n"}, {"pytest.ini": "[pytest]\n" + IGNORE}),
    "a new section": (ini(), {"pyproject.toml": "[tool.pytest.ini_options]\nfilterwarnings = ['ignore']\n"}),
    "a named configuration": (command("pytest -c ci.ini", {"ci.ini": INI}), {"ci.ini": INI + IGNORE}),
    "a marker in a hook": (
        {"conftest.py": HOOK},
        {"conftest.py": HOOK + "    config.addinivalue_line('markers', 'slow')\n"},
    ),
    "a makefile": (
        command("make test", {"Makefile": MAKE.format("", "")}),
        {"Makefile": MAKE.format(" -q", " -n 4")},
    ),
    "a script": (command("sh t.sh", {"t.sh": "go test ./...\n"}), {"t.sh": "go test -timeout 5m ./...\n"}),
    "a script that writes JUnit": (
        command("sh t.sh {junit}", {"t.sh": "pytest --junitxml=$1"}),
        {"t.sh": "pytest -v --timeout 9 --junitxml=$1 -n 2"},
    ),
    "coverage's report": (ini(), {".coveragerc": "[report]\nshow_missing = true\n"}),
    "a package script": (script("vitest run"), script("vitest run --reporter=dot --maxWorkers 2")),
    "Vitest's settings": (
        vitest("globals: true"),
        vitest("testTimeout: 9 * 1000, globals: true, reporters: ['dot', ['junit', { outputFile: './a' }]]"),
    ),
    "a new Vitest configuration": ({}, vitest("maxWorkers: process.env.CI ? 1 : 4")),
    "a first group for tests": (
        {"vite.config.ts": "export default { plugins: [a()] }"},
        {"vite.config.ts": "export default { plugins: [a()], test: { testTimeout: 1 } }"},
    ),
    "Jest's settings": ({"package.json": {}}, {"package.json": {"jest": {"testTimeout": 9}}}),
    "a new Jest configuration": (
        {},
        {"jest.config.js": "const config = { bail: 1 }\nmodule.exports = config"},
    ),
    "an unused alias": (VITE, vite_alias("@lib")),
    "an alias that the compiler has": (
        vitest("globals: true"),
        vitest("globals: true, alias: { '~': './src' }")
        | {"tsconfig.json": {"compilerOptions": {"paths": {"~/*": ["./src/*"]}}}},
    ),
}
ERROR = "filterwarnings =\n  error\n"
FROZEN = {
    "an error is removed": (ini(ERROR), ini()),
    "an error is overridden": (ini(ERROR), ini(ERROR + "  ignore::DeprecationWarning\n")),
    "by an option": (ini(ERROR), ini(ERROR + "addopts = -Wignore\n")),
    "the command's error": (command("python -W error -m pytest", ini()), ini(IGNORE)),
    "a variable's error": (command("PYTHONWARNINGS=error pytest", ini()), ini(IGNORE)),
    "a hook's error": (
        ini() | {"conftest.py": HOOK + "    config.addinivalue_line('filterwarnings', 'error')\n"},
        ini("addopts = -W ignore\n"),
    ),
    "a named configuration": (
        command("pytest -W error -c ci.ini", {"ci.ini": INI}),
        {"ci.ini": INI + IGNORE},
    ),
    "recorded warnings": (ini() | {PY: "with catch_warnings(record=True): pass"}, ini(IGNORE)),
    "the project's category": (ini() | {"lib/shop.py": ""}, ini("filterwarnings = ignore::shop.Old\n")),
    "a log that a test reads": (ini() | {PY: "def test_a(caplog): pass"}, ini("log_level = ERROR\n")),
    "retries": (ini(), ini("addopts = --reruns 3\n")),
    "a file that takes precedence": ({"tox.ini": INI}, {"pytest.ini": "[pytest]\ntimeout = 1\n"}),
    "a file among the tests": ({}, {"tests/pytest.ini": "[pytest]\ntimeout = 1\n"}),
    "the source of a JUnit report": (
        command("sh t.sh {junit}", {"t.sh": "pytest --junitxml=a.xml; cp a.xml $1"}),
        {"t.sh": "pytest --junitxml=b.xml; cp a.xml $1"},
    ),
    "a plugin of coverage": (ini(), {".coveragerc": "[run]\nplugins = mine\n"}),
    "one in a manifest": (ini(), {"pyproject.toml": "[tool.coverage.run]\nplugins = ['mine']\n"}),
    "Vitest's retries": (vitest(), vitest("retry: 3")),
    "the project's reporter": (vitest(), vitest("reporters: ['dot', './mine.ts']")),
    "a time-out that runs code": (vitest(), vitest("testTimeout: patch()")),
    "a configuration in place of another": (VITE, vitest("testTimeout: 1")),
    "a used alias": (VITE | {JS: "import '@lib/tax'"}, vite_alias("@lib")),
    "an alias of a package": (VITE | {"package.json": {"dependencies": {"@a/b": "1"}}}, vite_alias("@a")),
    "an alias of a plain name": (VITE, vite_alias("axios")),
    "an alias into the tests": (VITE, vite_alias("@lib", "./tests")),
    "an alias for tests only": (vitest(), vitest("alias: { '@lib': './src/fake' }")),
    "an alias against the compiler's": (
        VITE | {"tsconfig.json": {"compilerOptions": {"paths": {"@lib/*": ["./src/real/*"]}}}},
        vite_alias("@lib"),
    ),
}


def changes(project, before, after, edition):
    root = project.write({PY: "", JS: ""} | before).root
    recorded = Harness(root).parts([PY, JS], edition) | {PY: {"edition": str(edition)}}
    assert not Harness(root).is_outdated([PY, JS], recorded)
    project.write(after)
    return [change.description for change in Harness(root).changes([PY, JS], recorded)]


@pytest.mark.parametrize("edition", [3, 4])
@pytest.mark.parametrize(("before", "after"), FREE.values(), ids=FREE)
def test_a_setting_that_decides_nothing_is_free(project, before, after, edition):
    assert changes(project, before, after, edition) == []


@pytest.mark.parametrize("edition", [3, 4])
@pytest.mark.parametrize("name", FROZEN)
def test_a_setting_that_may_decide_is_frozen(project, name, edition):
    was_free = edition == 3 and name in (
        "the project's reporter",
        "a plugin of coverage",
        "one in a manifest",
    )
    assert bool(changes(project, *FROZEN[name], edition)) != was_free


def test_a_free_setting_may_change_and_go(project):
    before = ini("timeout = 1\n" + IGNORE) | vitest("globals: true, testTimeout: 1")
    assert changes(project, before, ini("timeout = 2\n") | vitest("globals: true"), 4) == []


def test_a_change_names_its_setting(project):
    after = vitest("globals: false, retry: 2, testTimeout: 1")
    assert changes(project, vitest("globals: true"), after, 4) == [
        "setting test.globals changed",
        "setting test.retry was added",
    ]


def test_a_fixture_that_only_an_added_test_asks_for_is_no_change(project):
    old, fixture = "def test_a(): pass\n", "import pytest\n@pytest.fixture\ndef db(): pass\n"
    recorded = Harness(project.write({PY: old}).root).record([PY])
    project.write({PY: old + "def test_b(db): pass\n", "conftest.py": fixture})
    assert Harness(project.root).changes([PY], recorded)
    assert Harness(project.root, {PY: old.encode()}).changes([PY], recorded) == []


@pytest.mark.parametrize(
    ("full", "deciding"),
    [
        (
            "A=1 uv run --group dev pytest -vv -n 4 --cov=src -k a --tb short",
            "A=1 uv run --group dev pytest -k a",
        ),
        (
            "cd api && .venv/bin/python -m pytest --junitxml 'a b.xml' tests",
            "cd api && .venv/bin/python -m pytest tests",
        ),
        ("go test -race -v -count=1 -p 2 -run A ./...", "go test -race -run A ./..."),
        ("npx jest --runInBand --reporters=default --ci", "npx jest --ci"),
        ("pnpm exec vitest run --coverage", "pnpm exec vitest run"),
        ("npm test -- --testTimeout=9000", "npm test"),
        ("node --test --test-reporter spec test/", "node --test test/"),
    ],
)
def test_a_command_counts_without_its_free_options(full, deciding):
    assert deciding_words([full]) == [deciding]


@pytest.mark.parametrize(
    "line",
    [
        "pytest -p mine --reruns 2 --cov=a.b -W ignore",
        "pytest --tb=$(patch) --html `patch` --tb >a",
        "pytest -- -v",
        "pytest --junitxml a.xml --junitxml={junit}",
        "if grep pytest -q a; then true; fi",
        "python run.py -m pytest -v",
        "go test -short -tags -v -count=0 -args -v",
        "go vet -v",
        "vitest --reporter=./mine.ts --retry 2",
        "jest --reporters default mine",
        "jest --setupFiles a --verbose b",
        "npm run lint -- --silent",
        "node --test --test-reporter=./mine.js",
    ],
)
def test_any_other_word_of_a_command_counts(line):
    assert deciding_words([line]) == [line]


@pytest.mark.parametrize(
    ("stated", "has_golden", "keys"),
    [
        ({"timeout": 60, "memory_mb": 4096, "output_limit_mb": 9, "fuzz": 500, "test_timeout": 5}, True, []),
        ({"timeout": 1, "memory_mb": 64}, False, []),
        ({"timeout": 1, "fuzz": 199}, True, ["timeout", "fuzz"]),
        ({"test_cmd": "pytest -n 2"}, False, []),
        ({"test_cmd": "pytest -k a"}, False, ["test_cmd"]),
    ],
)
def test_limits_are_free_unless_fewer_inputs_would_be_checked(project, stated, has_golden, keys):
    project.write({SETTINGS: {"test_cmd": "pytest"} | stated})
    project.write({"specs/001-a/golden/default.py": ""} if has_golden else {})
    locked = dict.fromkeys(["timeout", "memory_mb", "output_limit_mb", "fuzz"]) | {"test_cmd": ["pytest"]}
    feature = Feature(Project(project.root), project.root / "specs/001-a")
    assert list(changed_settings(feature, locked)) == keys
