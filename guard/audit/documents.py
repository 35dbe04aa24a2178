"""What a feature's own files say: its criteria, tasks, table and lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from goldguard.core.errors import InputError
from goldguard.core.project import Feature
from goldguard.core.spec import Criterion, read_criteria
from goldguard.core.task_list import Task, is_built, read_tasks
from goldguard.guard.acceptance.document import Acceptance, acceptance_for
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import Content
from goldguard.guard.lock.moves import followed


@dataclass
class Documents:
    """One feature's files, each read once. `problems` says which could not be read.

    `criteria` is None if the spec is among those.
    """

    feature: Feature
    acceptance: Acceptance
    criteria: list[Criterion] | None = None
    tasks: list[Task] = field(default_factory=list)
    is_built: bool = False
    lock: Content | None = None
    has_lost_lock: bool = False
    problems: list[str] = field(default_factory=list)

    @contextmanager
    def noting_errors(self) -> Iterator[None]:
        """A block whose error is added to `problems`, and stops nothing else."""
        try:
            yield
        except InputError as error:
            self.problems.append(str(error))


def read_documents(feature: Feature, ledger: Ledger) -> Documents:
    found = Documents(feature, Acceptance(feature.acceptance_file))
    with found.noting_errors():
        found.criteria = read_criteria(feature.spec)
    with found.noting_errors():
        found.tasks, found.is_built = read_tasks(feature), is_built(feature)
    if found.criteria and feature.acceptance_file.is_file():
        with found.noting_errors():
            found.acceptance = acceptance_for(feature.acceptance_file, found.criteria)
            found.problems += map(str, found.acceptance.mistakes)
    if feature.lock_file.exists() or feature.acceptance_file.exists():
        with found.noting_errors():
            status = ledger.status(feature)
            found.lock = followed(status.lock.content, found.criteria or []) if status.lock else None
            found.has_lost_lock = bool(status.fault)
            found.problems += [status.fault] if status.fault else []
    return found
