"""The coding agents that we set up, and which of them a project uses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from goldguard.core.errors import InputError, suggestion
from goldguard.core.layout import SUBAGENT_FILES
from goldguard.setup.jsontext import read_json


@dataclass(frozen=True)
class Agent:
    """A coding agent, and where it keeps its commands and hooks.

    `commands` are the paths at which Spec Kit may put a command, with a place for its name.
    `events` gives each hook event its matcher. The first comes before a call, the others after it.
    """

    name: str
    title: str
    detected_by: tuple[str, ...]
    commands: tuple[str, ...]
    hook_file: str
    events: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)
    flat: bool = False  # Handlers stand directly in an event's list, in a file that states its version.
    command_key: str = "command"
    caveat: str = ""

    @property
    def integration(self) -> str:
        """Spec Kit's name for it."""
        return "cursor-agent" if self.name == "cursor" else self.name

    def subagent_file(self, role: str) -> str:
        return SUBAGENT_FILES[self.name].format(role)

    def command_files(self, command: str) -> list[str]:
        skill = command.replace(".", "-")
        return [path.format(skill if "SKILL" in path else command) for path in self.commands]


_CLAUDE_SHELLS = "Bash|Monitor|PowerShell"
CLAUDE = Agent(
    "claude",
    "Claude Code",
    detected_by=(".claude", "CLAUDE.md"),
    commands=(".claude/skills/{}/SKILL.md",),
    hook_file=".claude/settings.json",
    events={"PreToolUse": "*", "PostToolUse": _CLAUDE_SHELLS, "PostToolUseFailure": _CLAUDE_SHELLS},
    options={"timeout": 60, "onFailure": "block"},
)
CODEX = Agent(
    "codex",
    "Codex",
    detected_by=(".codex",),
    commands=(".agents/skills/{}/SKILL.md",),
    hook_file=".codex/hooks.json",
    events={"PreToolUse": ".*", "PostToolUse": "Bash"},
    options={"timeout": 60},
    caveat="Codex skips a hook silently until you trust the project, and the hook in /hooks.",
)
GEMINI = Agent(
    "gemini",
    "Gemini CLI",
    detected_by=(".gemini/commands", ".gemini/settings.json", "GEMINI.md"),
    commands=(".gemini/commands/{}.toml",),
    hook_file=".gemini/settings.json",
    events={"BeforeTool": ".*", "AfterTool": "run_shell_command"},
    options={"name": "goldguard", "timeout": 60_000},
    caveat="Gemini CLI runs a project's hooks only in a folder that you have trusted.",
)
COPILOT = Agent(
    "copilot",
    "Copilot CLI",
    detected_by=(".github/copilot-instructions.md", ".github/hooks"),
    commands=(".github/skills/{}/SKILL.md", ".github/agents/{}.agent.md", ".github/prompts/{}.prompt.md"),
    hook_file=".github/hooks/goldguard.json",
    events={"preToolUse": "", "postToolUse": ""},
    options={"timeoutSec": 60},
    flat=True,
    command_key="bash",
    caveat="Copilot CLI runs a project's hooks only in a folder that you have trusted.",
)
CURSOR = Agent(
    "cursor",
    "Cursor",
    detected_by=(".cursor",),
    commands=(".cursor/skills/{}/SKILL.md",),
    hook_file=".cursor/hooks.json",
    events={"preToolUse": "", "postToolUse": "Shell", "postToolUseFailure": "Shell"},
    # No failClosed: with it, the editor takes a silent exit 0 for a failure, and denies every call.
    options={"timeout": 60},
    flat=True,
)
OPENCODE = Agent(
    "opencode",
    "opencode",
    detected_by=(".opencode", "opencode.json", "opencode.jsonc"),
    commands=(".opencode/commands/{}.md",),
    hook_file=".opencode/plugins/goldguard.js",
)
AGENTS = (CLAUDE, CODEX, GEMINI, COPILOT, CURSOR, OPENCODE)


def named_agents(names: Sequence[str]) -> list[Agent]:
    known = {key.casefold(): a for a in AGENTS for key in (a.name, a.integration, a.title)}
    wanted = [part.strip() for name in names for part in name.split(",")]
    for name in wanted:
        if name.casefold() not in known:
            raise InputError(f"There is no agent '{name}'.", suggestion(name, (a.name for a in AGENTS)))
    return [agent for agent in AGENTS if any(known[name.casefold()] is agent for name in wanted)]


def integrations(root: Path) -> list[str]:
    """Spec Kit's names for the agents that it was set up for, its default first."""
    state = read_json(root / ".specify/integration.json")
    default = state.get("default_integration") or state.get("integration")
    default = default or read_json(root / ".specify/init-options.json").get("ai")
    installed = state.get("installed_integrations")
    names = [default, *(installed if isinstance(installed, list) else [])]
    return list(dict.fromkeys(name for name in names if name and isinstance(name, str)))


def detected_agents(root: Path) -> list[Agent]:
    installed = integrations(root)
    return [
        agent
        for agent in AGENTS
        if agent.integration in installed or any((root / name).exists() for name in agent.detected_by)
    ]
