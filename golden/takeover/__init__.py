"""Converting a project of the Spec Kit extension Golden Demo. Its files are only read."""

from goldguard.core.errors import InputError
from goldguard.core.project import Project
from goldguard.core.terminal import note

FOLDER = ".specify/golden-demo"
CONFIG, VECTOR_LIST = "config.json", "test-vectors.md"
# In the feature's folder. It says what was carried over, and that this was done.
REPORT = "golden-demo.md"


def awaits_takeover(project: Project) -> bool:
    has_files = any((project.root / FOLDER / name).exists() for name in (CONFIG, VECTOR_LIST, "golden"))
    return has_files and not any((feature.folder / REPORT).exists() for feature in project.features())


def point_to_takeover(project: Project) -> None:
    """Warn of Golden Demo's files, or refuse a project that has no others and so would go unchecked."""
    if not awaits_takeover(project):
        return
    remedy = "Run `goldguard init`, which converts them and leaves the originals."
    problem = "has Golden Demo's files, which goldguard does not run."
    error = InputError(problem, remedy, project.root / FOLDER)
    if not (project.settings.stated or any(feature.vectors_file.exists() for feature in project.features())):
        raise error
    note(str(error), "yellow")
