"""Running a golden that nobody has read yet, away from the project, its secrets and the network."""

import re
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from goldguard.core.files import write_atomic
from goldguard.core.project import Feature
from goldguard.core.supervisor import Supervisor
from goldguard.golden.records import Outcome, Vector
from goldguard.golden.runners.choice import golden_file_runner, usual_place
from goldguard.golden.runners.runner import Place
from goldguard.golden.sandbox.network import Namespace, namespace_obstacle
from goldguard.golden.targets import Target

# What an interpreter needs to start. Any other variable may be a secret.
_NEEDED = re.compile(
    r"PATH|HOME|LANG|LC_\w+|TZ|(?:DY)?LD_LIBRARY_PATH|PYTHON(?:HOME|DONTWRITEBYTECODE|IOENCODING)"
    r"|PYENV_(?:ROOT|VERSION)|ASDF_(?:DIR|DATA_DIR|PYTHON_VERSION)"
)
_MOST_LIMITS = 2


def try_golden(feature: Feature, target: Target, source: str, vectors: Sequence[Vector]) -> list[Outcome]:
    """The outcomes in order. They stop short once the golden has hit a limit twice."""
    env = {
        name: value
        for name, value in usual_place(feature.root, target).env.items()
        if _NEEDED.fullmatch(name)
    }
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="goldguard-"))).resolve()
        supervisor = cleanup.enter_context(Supervisor(1))
        path = folder / "golden" / f"{target.name}.py"
        write_atomic(path, source)
        runner = golden_file_runner(feature, target, path, folder)
        is_cut_off = not namespace_obstacle(folder, supervisor.run)
        run = partial(Namespace(folder, cleanup, False).run, supervisor.run) if is_cut_off else supervisor.run
        outcomes: list[Outcome] = []
        while len(outcomes) < len(vectors) and sum("limit" in item for item in outcomes) < _MOST_LIMITS:
            outcomes += runner.answer(vectors[len(outcomes) :], Place(folder, env), run)
        return outcomes
