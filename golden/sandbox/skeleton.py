"""The first files of a new fixture.

They expect only that no file changes, which alone makes no vector pass.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from goldguard import templates
from goldguard.core.errors import InputError, suggestion
from goldguard.core.files import write_atomic
from goldguard.core.project import Feature
from goldguard.golden.sandbox.fixture import stays_inside
from goldguard.golden.sandbox.registry import KINDS, kinds_named

_TEMPLATES = templates.FOLDER / "fixture"


def write_skeleton(feature: Feature, name: str, wanted: Iterable[str]) -> list[Path]:
    """Start `fixtures/<name>/` for these kinds of side effect, and return the new files.

    A kind that the fixture has already is left as it is.
    """
    folder = feature.fixtures / name
    resolved = Path(os.path.realpath(folder)) if stays_inside(name) else None
    if resolved is None or feature.folder.resolve() / feature.fixtures.name not in resolved.parents:
        raise InputError(f"'{name}' cannot name a fixture.", "Name a folder under fixtures/.")
    new_kinds = []
    for kind in kinds_named(wanted):
        if kind not in KINDS:
            raise InputError(f"There is no sandbox for '{kind}'.", suggestion(kind, KINDS))
        if not any(os.path.lexists(folder / part) for part in KINDS[kind].entries):
            new_kinds.append(kind)
    files = {path: content for kind in new_kinds for path, content in KINDS[kind].skeleton.items()}
    if files and not os.path.lexists(folder / "README.md"):
        guides = [(_TEMPLATES / f"{kind}.md").read_text("utf-8") for kind in new_kinds]
        files["README.md"] = "\n".join([f"# Fixture {name}\n", *guides])
    for path, content in files.items():
        write_atomic(folder / path, content)
    return [folder / path for path in files]
