"""The steps of `init`, in order. `init --undo` takes them backwards."""

from goldguard.setup import ci, extension, hooks, settings_file, subagents, takeover
from goldguard.setup.run import Step

STEPS = (
    # First, since it reads the most files that a person typed: a fault there stops the run unchanged.
    Step(hooks.install, hooks.undo),
    Step(subagents.install, subagents.undo),
    Step(settings_file.install, settings_file.undo),
    Step(takeover.install, takeover.undo),
    Step(extension.install, extension.undo),
    Step(ci.install, ci.undo),
)
