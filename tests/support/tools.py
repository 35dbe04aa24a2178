"""Tests that need another toolchain."""

import os
import shutil

import pytest


def needs(*tools):
    """Skip where a tool is missing, except in CI: there the test runs, and fails."""
    missing = [tool for tool in tools if shutil.which(tool) is None]
    return pytest.mark.skipif(
        bool(missing) and not os.environ.get("GOLDGUARD_REQUIRE_TOOLS"), reason=f"needs {missing}"
    )


@pytest.fixture(autouse=True)
def bare_pytest(isolated, monkeypatch):
    """A scratch project's pytest starts in half the time without our plugins. A conftest.py imports this."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
