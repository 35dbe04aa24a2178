"""Tasks that set a project and its agents up."""

from collections.abc import Sequence

from goldguard.tasks.command import command


@command(
    iterable=("agent",),
    agent="claude, codex, gemini, copilot, cursor or opencode. May be repeated. Default: those in use here.",
    undo="For a person: take out what init put in. Locks, tests and vectors stay.",
)
def init(agent: Sequence[str] | None = None, undo: bool = False, json: bool = False) -> None:
    """Install the hook, the subagents and the slash commands for the project's agents.

    It is safe to repeat, and keeps whatever you wrote or edited.

    Example: goldguard init --agent claude --agent codex
    """
    from goldguard.commands.init import run_init, run_undo

    (run_undo if undo else run_init)(agent or (), json)
