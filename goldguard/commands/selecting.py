"""What the commands that look at locks start with."""

from goldguard import bridge
from goldguard.core.errors import InputError
from goldguard.core.project import Feature, find_project
from goldguard.guard.lock.ledger import Ledger


def project_ledger() -> Ledger:
    return Ledger(find_project(), bridge)


def feature_ledger(wanted: str) -> tuple[Feature, Ledger]:
    """A feature whose folder was deleted can still be named, if it had a lock."""
    project = find_project()
    try:
        feature = project.feature(wanted)
    except InputError:
        ledger = Ledger(project, bridge)
        gone = [standing.feature for standing in ledger.in_force() if standing.feature.is_called(wanted)]
        if len(gone) != 1:
            raise
        return gone[0], ledger
    return feature, Ledger(project, bridge, [feature])
