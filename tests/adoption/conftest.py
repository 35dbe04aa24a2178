import shutil

import pytest

from tests.delivery.library import Library
from tests.support.cart import QUICK, SETTINGS
from tests.support.scratch import REPOSITORY
from tests.support.tools import bare_pytest  # noqa: F401


@pytest.fixture
def stockroom(tmp_path, isolated):
    """The example of a project that is built already, in a repository of its own."""
    leftovers = shutil.ignore_patterns("goldguard", "__pycache__", "walkthrough.sh")
    root = shutil.copytree(REPOSITORY / "examples/stockroom", tmp_path / "stockroom", ignore=leftovers)
    files = {".gitignore": "__pycache__/\n", SETTINGS: f"test_cmd: python -m pytest -q {QUICK}\n"}
    return Library(root.resolve()).add(files)
