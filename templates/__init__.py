"""Everything that goldguard writes into a user's project, or publishes for its editors."""

from pathlib import Path

FOLDER = Path(__file__).parent
# Both the Spec Kit extension and the Claude Code plugin, so that their prompts exist once.
EXTENSION = FOLDER / "extension"
