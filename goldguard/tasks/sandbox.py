"""The task that prepares the sandboxes."""

from goldguard.tasks.command import command


@command()
def sandbox_up(feature: str = "", json: bool = False) -> None:
    """Check the fixtures that vectors.jsonl names, into templates under sandbox/.

    Example: goldguard sandbox-up --feature 001-cart
    """
    from goldguard.commands.sandbox import run_sandbox_up

    run_sandbox_up(feature, json)
