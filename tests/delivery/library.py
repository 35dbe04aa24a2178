"""A lending library whose feature has two stories, and the helpers to deliver them."""

import json
import re

from tests.support.cart import QUICK, SETTINGS, Cart, verdicts

FOLDER = "specs/001-loans"
SPEC, DOC, TASKS = (f"{FOLDER}/{name}" for name in ("spec.md", "acceptance-tests.md", "tasks.md"))
DUE, FINES = "tests/test_due.py", "tests/test_fines.py"
STUB = "def {}:\n    raise NotImplementedError\n"
LOANS = """# Feature Specification: Loans

### User Story 1 - Borrow (Priority: P1)

1. **Given** a book, **When** I borrow it on day 3, **Then** it is due on day 24.

### User Story 2 - Fines (Priority: P2)

1. **Given** a late book, **When** I return it, **Then** I pay for each day.

### Edge Cases

- A loan on day zero is due on day 21.

### Functional Requirements

- **FR-001**: A day before zero MUST be refused.
- **FR-002**: A fine MUST be at most 500 cents.
"""
SKELETON = {
    SETTINGS: f"test_cmd: python -m pytest -q {QUICK}\nfuzz: 0\n",
    ".gitignore": "__pycache__/\n",
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "due.py": STUB.format("due(day)"),
    "fines.py": STUB.format("fine(days)"),
    SPEC: LOANS,
    TASKS: "## Phase 1\n\n- [ ] T001 [US1] Write due.py\n\n## User Story 2\n\n- [ ] T002 Write fines.py\n",
}
DUE_TESTS = """import pytest

from due import due


def test_us1ac1_three_weeks():
    assert due(3) == 24


def test_edge1_day_zero():
    assert due(0) == 21


def test_fr001_refuses():
    with pytest.raises(ValueError):
        due(-1)
"""
FINE_TESTS = """from fines import fine


def test_us2ac1_each_day():
    assert fine(3) == 60


def test_fr002_capped():
    assert fine(90) == 500
"""
DUE_CODE = "def due(day):\n    if day < 0:\n        raise ValueError\n    return day + 21\n"
FINE_CODE = "def fine(days):\n    return min(20 * days, 500)\n"
HOLDS = {
    "specs/002-holds/spec.md": "# Holds\n\n- **FR-001**: A hold MUST last 7 days.\n",
    "specs/002-holds/tasks.md": "- [ ] T001 Write holds.py\n",
    "holds.py": STUB.format("lasts()"),
}
HOLD_TEST = {
    "tests/test_holds.py": "from holds import lasts\n\n\ndef test_fr001():\n    assert lasts() == 7\n"
}


class Library(Cart):
    def lock(self, options="", status=0):
        return self.call(f"lock --feature 001 {options}", status)

    def amend(self, options="", status=0):
        return self.call(f"amend --reason change {options}", status)

    def verify(self, options="--feature 001"):
        return super().verify(options)

    def verdicts(self):
        return verdicts(self.verify())

    def stored(self, folder=FOLDER):
        return json.loads(self.read(f"{folder}/lock.json"))

    def waits_for(self, folder=FOLDER):
        """Who has to accept the last entry of the lock."""
        entry = self.stored(folder)["history"][-1]
        if entry.get("needs_person"):
            return "person"
        return "nobody" if entry.get("needs_nobody") or not entry.get("reason") else "reviewer"

    def review(self, feature, criteria):
        """Have a reviewer find all well, and accept what waits."""
        self.verify(f"--feature {feature}")
        paths = self.call(f"review --json --feature {feature}", 0).json
        packet = self.read(paths["packet"])
        said = {"evidence": ["pytest.ini:1"], "reason": "as read"}
        answer = {
            "packet": re.search(r'"packet": "(\w+)"', packet)[1],
            "criteria": [{"id": name, "verdict": "OK", **said} for name in criteria],
            "amendments": [
                {"id": name, "verdict": "ACCEPT", **said} for name in re.findall(r"### (\w{12})\n", packet)
            ],
        }
        self.write({paths["answer"]: answer}).call(
            f"review --feature {feature} --answer {paths['answer']}", 0
        )

    def add(self, files):
        self.write(files).commit()
        return self


def start_library(root):
    """The skeleton, committed, and the first story's tests."""
    return Library.create(root).add(SKELETON).write({DUE: DUE_TESTS})


def first_story_built(root):
    library = start_library(root)
    library.lock("--story US1")
    library.add({"due.py": DUE_CODE})
