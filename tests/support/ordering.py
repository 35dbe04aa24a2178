"""A pytest plugin that `make test` loads: the order in which the whole suite runs fastest."""

import gc

# Each call of git forks the test process, which costs more the larger it has grown. These call git most.
_FIRST = ("lock", "verdict", "git", "report", "ci", "upgrade", "suites", "mutation")
# Many short tests, so that no worker is left alone with a long one.
_LAST = ("core", "harness", "hook", "literals", "spec")


def pytest_collectstart():
    gc.disable()  # What collection allocates stays to the end.


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: (item.path.parent.name not in _FIRST, item.path.parent.name in _LAST))


def pytest_collection_finish():
    gc.freeze()
    gc.enable()
