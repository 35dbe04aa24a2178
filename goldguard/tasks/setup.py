"""Tasks that set a project and its agents up."""

from goldguard.tasks.command import command


@command(
    agent="claude, codex, gemini, copilot, cursor or opencode. May be repeated. Default: those in use here.",
    ci="github or gitlab: also write a pipeline that verifies every pull request.",
    undo="For a person: take out what init put in. Locks, tests and vectors stay.",
)
def init(agent: list[str], ci: str, undo: bool, json: bool) -> None:
    """Install the hook, the subagents and the slash commands for the project's agents.

    It is safe to repeat, and keeps whatever you wrote or edited.

    Example: goldguard init --agent claude --agent codex
    """
    from goldguard.commands.init import run_init, run_undo

    if undo:
        run_undo(agent, json)
    else:
        run_init(agent, ci, json)


@command(agent="Only this agent. May be repeated. Default: those in use here.")
def doctor(agent: list[str], json: bool) -> None:
    """Send calls through each installed hook, and say whether the guard is active.

    It exits 1 if anything is wrong.

    Example: goldguard doctor
    """
    from goldguard.commands.doctor import run_doctor

    run_doctor(agent, json)


@command(
    story="The work for this user story only, such as US2. May be repeated.",
    adopt="For a feature that is built: with the tests that it has, and those that may check the rest.",
    brief="Only the feature's state, stories, documents and test commands.",
)
def work_list(feature: str, story: list[str], adopt: bool, brief: bool, json: bool) -> None:
    """For the test-writer: the criteria that lack evidence, and how to write it.

    Example: goldguard work-list --feature 001-cart
    """
    from goldguard.commands.work_list import run_work_list

    run_work_list(feature, story, adopt, brief, json)
