import tempfile

import pytest


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """The folder where sandboxes are made. Its name is too long for a socket's path, and needs quoting."""
    folder = tmp_path / ("tmp é 100% #" + "x" * 100)
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.delenv("GOLDGUARD_ISOLATION", raising=False)
    return folder
