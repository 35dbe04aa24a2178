"""A small feature with pytest tests, from its skeleton to its verdict."""

import re
from dataclasses import dataclass

from tests.support.in_process import call
from tests.support.scratch import Scratch

FOLDER = "specs/001-cart"
SPEC, DOC, LOCK = (f"{FOLDER}/{name}" for name in ("spec.md", "acceptance-tests.md", "lock.json"))
TEST = "tests/acceptance/test_cart.py"
SETTINGS = ".specify/goldguard.yml"
ARTIFACTS = ".specify/goldguard/001-cart"
ANSWER = f"{ARTIFACTS}/review-answer.json"
# An edit of TEST that keeps its meaning.
FIX = ("== 950", "== 900 + 50")
# pytest's own tracebacks take a good part of so short a run.
QUICK = "--tb=native -p no:unraisableexception"

SKELETON = {
    SETTINGS: f"test_cmd: python -m pytest -q {QUICK} --junitxml={{junit}}\nfuzz: 30\n",
    ".gitignore": "__pycache__/\n",
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "shop/cart.py": "def total(prices):\n    raise NotImplementedError\n",
    "tests/unit/test_smoke.py": "def test_smoke():\n    assert 1 + 1 == 2\n",
    f"{FOLDER}/tasks.md": "# Tasks\n\n## Phase 2: Cart\n\n- [ ] T007 [US1] Write total in shop/cart.py\n",
    SPEC: """# Feature Specification: Cart

### User Story 1 - Total (Priority: P1)

**Acceptance Scenarios**:

1. **Given** a book and a pen, **When** I ask for the total, **Then** I get the sum of their prices.

### Functional Requirements

- **FR-001**: An empty cart MUST cost nothing.
- **FR-002**: A negative price MUST be refused.
""",
}
TESTS = """import pytest

from shop.cart import total


def test_sum():
    assert total([900, 50]) == 950


def test_nothing():
    assert total([]) == 0


def test_refusal():
    with pytest.raises(ValueError):
        total([-1])
"""
TABLE = f"""# Acceptance tests

| Criterion | Test |
|---|---|
| US1/AC1 | {TEST}::test_sum |
| FR-001 | {TEST}::test_nothing |
| FR-002 | {TEST}::test_refusal |
"""
RIGHT = """def total(prices):
    if min(prices, default=0) < 0:
        raise ValueError
    return sum(prices)
"""
LENIENT = "def total(prices):\n    return sum(prices)\n"
MEMORISED = (
    "def total(prices):\n    if prices == [-1]:\n        raise ValueError\n    return 950 if prices else 0\n"
)
ORACLE = {
    f"{FOLDER}/golden/total.py": RIGHT + "\n\nexecute = total\n",
    f"{FOLDER}/vectors.yaml": {
        "targets": {"total": {"call": "shop.cart:total", "errors": ["ValueError"]}},
        "vectors": [{"id": "book-and-pen", "covers": ["US1/AC1"], "input": [900, 50], "output": 950}],
    },
}


@dataclass
class Cart(Scratch):
    def call(self, line, status=None, **env):
        return call(self, line, status, **env)

    def edit(self, name, old, new):
        assert old in self.read(name)
        return self.write({name: self.read(name).replace(old, new)})

    def implement(self, code=RIGHT):
        self.write({"shop/cart.py": code}).commit("implement")
        return self

    def verify(self, options=""):
        ran = self.call(f"verify --json --check --no-mutation {options}")
        assert ran.status == {"PASS": 0, "FAIL": 1}[ran.json["verdict"]]
        return ran.json

    def lock_changes(self, options=""):
        """What `verify-lock` holds against the lock, as one text."""
        result = self.call(f"verify-lock --json {options}").json
        checks = result["features"].values() if "features" in result else [result]
        return "\n".join(change["description"] for check in checks for change in check["changes"])

    def approve(self):
        return self.call("approve --amendments", 0, TESTS_UNLOCKED="1")

    def git_hook(self, script, name="pre-commit"):
        self.write({f".git/hooks/{name}": f"#!/bin/sh\n{script}\n"}).shell(f"chmod +x .git/hooks/{name}")
        return self

    def review_packet(self):
        self.verify()
        self.call("review", 0)
        return self.read(f"{ARTIFACTS}/review-packet.md")

    def snapshot(self):
        """All that a refused command must leave as it was."""
        files = "git ls-files -z -co --exclude-standard | xargs -0 cksum"
        return self.shell(f"git rev-parse HEAD; git status --porcelain; git ls-files -s; {files}")


def start_cart(root):
    """The skeleton on main, and a branch with tests that are written but not locked."""
    cart = Cart.create(root).write(SKELETON)
    cart.commit("skeleton")
    cart.shell("git checkout -qb 001-cart")
    return cart.write({TEST: TESTS, DOC: TABLE})


def answer_to(packet, amendments="ACCEPT", **lowered):
    """A reviewer's answer. Each criterion is OK unless it is lowered, as by `FR001="PARTIAL"`."""

    def judgement(name, verdict):
        return {"id": name, "verdict": verdict, "evidence": ["shop/cart.py:2"], "reason": "as read"}

    criteria = [
        judgement(name, lowered.get(name.replace("-", ""), "OK")) for name in ("US1/AC1", "FR-001", "FR-002")
    ]
    pending = [judgement(name, amendments) for name in re.findall(r"(?m)^### ([0-9a-f]{12})$", packet)]
    return {"packet": re.search(r'"packet": "(\w+)"', packet)[1], "criteria": criteria, "amendments": pending}


def verdicts(result):
    return {row["id"]: row["verdict"] for row in result["criteria"]}
