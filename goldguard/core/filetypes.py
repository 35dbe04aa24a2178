"""The one table of source files' suffixes and of the names that tests have.

It imports nothing, so that the hook can load it before every tool call.
"""

PYTHON = (".py",)
GO = (".go",)
JAVASCRIPT = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
COMPONENTS = (".vue", ".svelte")  # JavaScript inside markup.
COMPILED = (*GO, ".rs", ".c", ".h", ".cc", ".cpp", ".hpp", ".java", ".kt", ".scala", ".cs", ".swift")
INTERPRETED = (".sh", ".rb", ".php", ".lua")
SOURCE = (*PYTHON, *JAVASCRIPT, *COMPONENTS, *COMPILED, *INTERPRETED, ".fs", ".sql", ".ex", ".exs", ".dart")

TEST_FOLDERS = frozenset({"test", "tests", "__tests__", "e2e", "testdata", "__snapshots__"})
# By suffix: how the name of a file of tests starts, or how it ends before the suffix.
TEST_NAMES: dict[tuple[str, ...], tuple[tuple[str, ...], tuple[str, ...]]] = {
    PYTHON: (("test_",), ("_test",)),
    GO: ((), ("_test",)),
    (*JAVASCRIPT, ".vue"): ((), (".test", "_test", ".spec", ".cy")),
    (".rs",): ((), ("_test",)),
    (".java",): ((), ("Test", "Tests", "IT")),
}


def is_source(path: str) -> bool:
    return path.endswith(SOURCE)


def is_test_file(path: str) -> bool:
    """True if the file is named as its language names a file of tests."""
    name = path.rpartition("/")[2]
    for suffixes, (starts, endings) in TEST_NAMES.items():
        if name.endswith(suffixes):
            return name.startswith(starts) or name.rpartition(".")[0].endswith(endings)
    return False


def is_among_tests(path: str) -> bool:
    """True for a file of tests, for pytest's conftest.py, and for anything in a folder of tests."""
    *folders, name = path.split("/")
    return not TEST_FOLDERS.isdisjoint(folders) or name == "conftest.py" or is_test_file(name)
