import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.scratch import Scratch

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")

_STEERING = (
    "GIT_",
    "SPECIFY_",
    "SPECKIT_",
    "GOLDEN_DEMO_",
    "GITHUB_",
    "TESTS_UNLOCKED",
    "PYTEST_",
    "NO_COLOR",
)


@pytest.fixture
def isolated(monkeypatch):
    """An environment without the developer's git settings, feature or mode, and with our tools first."""
    for name in [name for name in os.environ if name.startswith(_STEERING)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")


@pytest.fixture
def project(tmp_path, isolated):
    """An empty Spec Kit project, not yet a git repository."""
    return Scratch.create(tmp_path / "project")
