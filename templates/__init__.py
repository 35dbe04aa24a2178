"""Everything that goldguard writes into a user's project, or publishes for its editors."""

from pathlib import Path

FOLDER = Path(__file__).parent
