"""`--keep`: the sandboxes of the vectors that did not pass stay, for a person to look into."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from goldguard.core.removal import remove_tree
from goldguard.golden.model.records import Result


class Keeper:
    """Runs leave their sandboxes in `folder`. Those that were not spared go at the end of the block."""

    def __init__(self, wanted: bool):
        self.folder = Path(tempfile.mkdtemp(prefix="goldguard-kept-")).resolve() if wanted else None
        self._spared: set[str] = set()

    def __enter__(self) -> "Keeper":
        return self

    def spare(self, results: Iterable[Result]) -> None:
        self._spared = {path for result in results for path in result.get("kept", [])}

    def __exit__(self, *_: object) -> None:
        if self.folder is None:
            return
        for path in list(self.folder.iterdir()) if self._spared else [self.folder]:
            if str(path) not in self._spared:
                remove_tree(path)
