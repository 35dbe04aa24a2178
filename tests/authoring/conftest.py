import os

import pytest

from goldguard.core.environment import is_provider_key
from tests.authoring.support import ModelServer
from tests.support.tools import bare_python, empty_environment  # noqa: F401


@pytest.fixture(autouse=True)
def server(monkeypatch, isolated):
    """A model server on loopback. It stands in for every provider's address, and no real key is left."""
    for name in [name for name in os.environ if is_provider_key(name) or name.startswith("GOLDGUARD_MODEL")]:
        monkeypatch.delenv(name)
    with ModelServer() as running:
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", f"{running.url}/gemini")
        monkeypatch.setenv("OPENAI_BASE_URL", f"{running.url}/openai/v1")
        yield running
