"""Running a golden that nobody has read yet, confined to a folder of its own and without our variables."""

import dataclasses
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from goldguard.core.confinement.confined import ConfinedSupervisor, confinement_of
from goldguard.core.confinement.openings import Openings
from goldguard.core.files import write_atomic
from goldguard.core.project import Feature, Project
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.model.targets import Target
from goldguard.golden.runners.choice import golden_file_runner

# What an interpreter needs to start. Any other variable may be a secret.
_NEEDED = re.compile(
    r"PATH|HOME|LANG|LC_\w+|TZ|(?:DY)?LD_LIBRARY_PATH|PYTHON(?:HOME|DONTWRITEBYTECODE|IOENCODING)"
    r"|PYENV_(?:ROOT|VERSION)|ASDF_(?:DIR|DATA_DIR|PYTHON_VERSION)"
)
_MOST_LIMITS = 2


def try_golden(feature: Feature, target: Target, source: str, vectors: Sequence[Vector]) -> list[Outcome]:
    """The outcomes in order. They stop short once the golden has hit a limit twice."""
    with tempfile.TemporaryDirectory(prefix="goldguard-") as name:
        folder = Path(name).resolve()
        path = folder / "golden" / f"{target.name}.py"
        write_atomic(path, source)
        confinement = dataclasses.replace(
            confinement_of(feature.project), project=Project(folder), top=folder, openings=Openings()
        )
        outcomes: list[Outcome] = []
        with (
            golden_file_runner(feature, target, path, folder) as golden,
            ConfinedSupervisor(confinement, 1) as supervisor,
        ):
            env = {key: text for key, text in golden.env.items() if _NEEDED.fullmatch(key)}
            runner = golden.moved(folder, env)
            while len(outcomes) < len(vectors) and sum("limit" in item for item in outcomes) < _MOST_LIMITS:
                outcomes += runner.answer(vectors[len(outcomes) :], supervisor.run)
        return outcomes
