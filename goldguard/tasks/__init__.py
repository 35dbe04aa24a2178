"""Our Invoke tasks. A user's `tasks.py` adds `namespace` to its own collection."""

from invoke.collection import Collection

from goldguard.tasks import authoring, oracle, sandbox

GROUPS = {
    "Check a feature": [oracle.drift],
    "Write its checks": [authoring.criteria, authoring.scaffold],
    "Set up": [authoring.schema, authoring.makefile],
    "Run one stage": [oracle.extract, sandbox.sandbox_up, oracle.run_golden, oracle.run_real, oracle.compare],
}

namespace = Collection("goldguard", *(task for group in GROUPS.values() for task in group))
