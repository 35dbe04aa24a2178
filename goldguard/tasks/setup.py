"""Tasks that set a project and its agents up."""

from collections.abc import Sequence

from goldguard.tasks.command import command


@command(
    iterable=("agent",),
    agent="claude, codex, gemini, copilot, cursor or opencode. May be repeated. Default: those in use here.",
    ci="github or gitlab: also write a pipeline that verifies every pull request.",
    undo="For a person: take out what init put in. Locks, tests and vectors stay.",
)
def init(agent: Sequence[str] | None = None, ci: str = "", undo: bool = False, json: bool = False) -> None:
    """Install the hook, the subagents and the slash commands for the project's agents.

    It is safe to repeat, and keeps whatever you wrote or edited.

    Example: goldguard init --agent claude --agent codex
    """
    from goldguard.commands.init import run_init, run_undo

    if undo:
        run_undo(agent or (), json)
    else:
        run_init(agent or (), ci, json)


@command(agent="Only this agent. May be repeated. Default: those in use here.", iterable=("agent",))
def doctor(agent: Sequence[str] | None = None, json: bool = False) -> None:
    """Send calls through each installed hook, and say whether the guard is active.

    It exits 1 if anything is wrong.

    Example: goldguard doctor
    """
    from goldguard.commands.doctor import run_doctor

    run_doctor(agent or (), json)


@command(brief="Only the feature's state, documents and test commands.")
def work_list(feature: str = "", brief: bool = False, json: bool = False) -> None:
    """For the test-writer: the criteria that lack evidence, and how to write it.

    Example: goldguard work-list --feature 001-cart
    """
    from goldguard.commands.work_list import run_work_list

    run_work_list(feature, brief, json)
