"""`goldguard phase`."""

from goldguard.core.errors import InputError
from goldguard.core.light.phase import PHASES, close_phase, open_phase
from goldguard.core.project import find_project
from goldguard.core.terminal import say


def set_phase(role: str) -> None:
    root = find_project().root
    if role == "end":
        close_phase(root)
    elif role in PHASES:
        open_phase(root, role)
    else:
        raise InputError(f"There is no phase '{role}'.", f"Use {', '.join(PHASES)} or end.")
    say("No phase is open." if role == "end" else f"The agent now has the rights of the {role}.")
