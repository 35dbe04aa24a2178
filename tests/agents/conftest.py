import pytest

from tests.agents.claude_code import ClaudeCode, require_namespace
from tests.support.scratch import Scratch
from tests.support.tools import bare_pytest  # noqa: F401


@pytest.fixture
def claude(tmp_path, isolated, monkeypatch):
    """Claude Code in a new Spec Kit project, whose path a careless hook command would trip over."""
    require_namespace()
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / ".claude"))
    project = Scratch(tmp_path / "Ana's shop")
    project.root.mkdir()
    project.shell(
        "specify init --here --force --integration claude --script sh --ignore-agent-tools --non-interactive"
    )
    return ClaudeCode(project.write({".gitignore": "__pycache__/\n.venv\n"}), home)
