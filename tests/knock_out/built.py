"""A feature that was locked and then built, and its knock-out."""

from goldguard.bridge import oracle
from goldguard.guard.lock.knock_out import knock_out
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import Content, Lock
from tests.support.scratch import FEATURE

SPEC = {f"{FEATURE}/spec.md": "# Fares\n\n- **FR-001**: A ride costs two a kilometre.\n"}
ORDINARY = {
    "README.md": "# Fares\n",
    "LICENSE": "Free.\n",
    ".gitignore": "node_modules\n__pycache__\nbuild\n",
}


def lock(project, **details):
    """Commit what is there, and then a lock. Returns the first of the two commits."""
    before = project.write(SPEC).commit("checks")
    project.write({f"{FEATURE}/lock.json": Lock(Content()).then("lock", **details).to_text()}).commit("lock")
    return before


def build(project, skeleton, code, has_history=True):
    lock(project.write(ORDINARY | skeleton))
    project.write(code).commit("code")
    if not has_history:
        project.shell("git checkout -q --orphan squashed; git commit -qm squashed")
    return project


def ledger_of(project):
    return Ledger(project.feature().project, oracle)


def trials(project, file, names):
    """The trials of some tests in one file, and of vectors, by the names given. Nothing may change."""
    ids = {name: name if name.startswith("vector:") else f"{file}::{name}" for name in names}
    check = {"file": file, "criteria": ["FR-001"], "red": True, "proof": ""}
    content = Content(tests={full: check for name, full in ids.items() if name != full})
    state = "git status --porcelain --ignored -- . ':!.specify'; git diff"
    before, feature = project.shell(state), project.feature()
    found = knock_out(feature, Ledger(feature.project, oracle), content, {file}, list(ids.values()))
    assert project.shell(state) == before
    return {name: found[full] for name, full in ids.items()}


def assert_outcomes(project, file, expected):
    found = trials(project, file, expected)
    assert {name: trial.outcome for name, trial in found.items()} == expected, found
    return found
