import tempfile

import pytest

from tests.support.tools import bare_python, empty_environment  # noqa: F401


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """The folder where sandboxes are made. Its name is too long for a socket's path, and needs quoting."""
    folder = tmp_path / ("tmp é 100% #" + "x" * 100)
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.delenv("GOLDGUARD_ISOLATION", raising=False)
    return folder
