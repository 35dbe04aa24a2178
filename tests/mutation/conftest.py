import os

import pytest

from tests.mutation.tools import gremlins_folder
from tests.support.tools import bare_pytest  # noqa: F401


@pytest.fixture
def temporary(tmp_path_factory, monkeypatch):
    """The folder in which goldguard makes its copies."""
    folder = tmp_path_factory.mktemp("t").resolve()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def gremlins(isolated, monkeypatch):
    monkeypatch.setenv("GOBIN", os.fspath(gremlins_folder()))
