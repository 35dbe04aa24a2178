import json

import pytest

from goldguard.guard.harness import Harness


@pytest.fixture
def changed(project):
    """The files that the harness objects to, once a locked project has had some edits."""

    def paths(before, locked, edits):
        recorded = json.loads(json.dumps(Harness(project.write(before).root).record(locked)))
        assert Harness(project.root).changes(locked, recorded) == []
        return sorted(
            {change.path for change in Harness(project.write(edits).root).changes(locked, recorded)}
        )

    return paths
