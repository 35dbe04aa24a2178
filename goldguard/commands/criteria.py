"""`goldguard criteria`."""

import dataclasses
import shutil
import sys
from collections import Counter
from pathlib import Path

from goldguard.core.errors import shown_path
from goldguard.core.project import find_project
from goldguard.core.spec import find_criteria, find_unlisted, read_document
from goldguard.core.terminal import clipped, counted, note, print_json, say

_KIND_NAMES = {
    "scenario": ("scenario", "scenarios"),
    "requirement": ("requirement", "requirements"),
    "success": ("success criterion", "success criteria"),
    "edge": ("edge case", "edge cases"),
}


def list_criteria(feature: str, spec: str, as_json: bool) -> None:
    path = Path(spec) if spec else find_project().feature(feature).spec
    document, shown = read_document(path), shown_path(path)
    criteria = find_criteria(document)
    for line in find_unlisted(document):
        note(f"{shown}:{line}: this reads like a requirement. Give it an id to have it checked.", "yellow")
    if not criteria:
        note(
            f"No criteria were found in {shown}. goldguard looks for Given/When/Then scenarios, "
            "items with ids such as FR-001 and SC-001, and lists under headings such as Edge Cases.",
            "yellow",
        )
    if as_json:
        print_json({"criteria": [dataclasses.asdict(criterion) for criterion in criteria]})
    elif criteria:
        id_width = max(len(criterion.id) for criterion in criteria)
        line_width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
        for criterion in criteria:
            say(clipped(f"{criterion.id:<{id_width}}  line {criterion.line:<4} {criterion.text}", line_width))
        kinds = Counter(criterion.kind for criterion in criteria)
        say(f"\n{shown}: " + ", ".join(counted(kinds[kind], *_KIND_NAMES[kind]) for kind in kinds))
