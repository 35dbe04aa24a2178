"""Confined runs: finding the mechanism that holds on this system, and starting children under it."""

import os
import queue
import sys
import tempfile
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from goldguard.core import layout
from goldguard.core.child import Finished, Launch, Limits, Run, run_now
from goldguard.core.confinement import mechanisms
from goldguard.core.confinement.mechanisms import NETWORK_FILTER, OFF, Mechanism, with_log
from goldguard.core.confinement.openings import Openings, read_openings
from goldguard.core.confinement.overlay import holds_mounts
from goldguard.core.confinement.view import View, policy_for
from goldguard.core.errors import InputError
from goldguard.core.project import Project
from goldguard.core.settings import CONFINEMENTS
from goldguard.core.supervisor import Supervisor

VARIABLE = "GOLDGUARD_CONFINEMENT"

_ON_LINUX = {
    "auto": (mechanisms.OVERLAY, mechanisms.NAMESPACES, mechanisms.LANDLOCK),
    "namespaces": (mechanisms.OVERLAY, mechanisms.NAMESPACES),
    "landlock": (mechanisms.LANDLOCK,),
}
# Changes that must work in the project, and then one that must not work outside it.
_TRIAL = 'set -e; touch .specify; rm -r .specify/trial; mkdir .specify/trial; mkdir "$1/outside" || true'


class Unconfinable(InputError):
    """Raised where no mechanism holds, so that nothing that goldguard made up runs."""


@dataclass(frozen=True)
class Confinement:
    """How a project's runs are confined on this system."""

    project: Project
    top: Path  # The whole repository is thrown away, since a project may need its neighbours.
    mechanism: Mechanism
    openings: Openings

    @property
    def keeps_runs_apart(self) -> bool:
        """False if runs at the same time could disturb each other unnoticed, as in an opened database."""
        return self.mechanism.has_filter and not (self.openings.paths or self.openings.addresses)

    def view(self, builds: bool = False) -> View:
        return View(self.project, self.top, self.mechanism, self.openings, builds)


def confinement_of(project: Project) -> Confinement:
    """The best confinement that holds here. Raises Unconfinable."""
    from_variable = os.environ.get(VARIABLE, "").strip().lower()
    wanted = from_variable or project.settings.stated.get("confinement", "auto")
    if wanted not in CONFINEMENTS:
        raise InputError(f"{VARIABLE} cannot be '{wanted}'.", f"Use one of: {', '.join(CONFINEMENTS)}.")
    root = project.root.resolve()
    top = Path(layout.repository_top(str(root)))
    top = top if top.name else root  # No layer can be laid over `/`.
    openings, obstacles = read_openings(project), []
    for mechanism in _candidates(wanted):
        if not (obstacle := obstacle_to(mechanism, root, top)):
            return Confinement(project, top, mechanism, openings)
        obstacles.append(obstacle)
    reasons = "; ".join(dict.fromkeys(obstacles)) or f"{sys.platform} has no way to"
    raise Unconfinable(
        f"this system cannot confine what goldguard makes up ({reasons}).",
        f"Where nothing of value can be reached, as in a throw-away container, set {VARIABLE}=off, "
        f"or `confinement: off` in {layout.SETTINGS}.",
    )


class ConfinedSupervisor(Supervisor):
    """A supervisor whose children are confined, and each find the project as the user left it."""

    def __init__(self, confinement: Confinement, jobs: int = 0):
        super().__init__(jobs)
        self.confinement = confinement
        self.refused: dict[str, None] = {}
        self._views = ExitStack()
        self._free: queue.SimpleQueue[View] = queue.SimpleQueue()

    def __exit__(self, *details: object) -> None:
        with self._views:
            super().__exit__(*details)

    def run(self, launch: Launch) -> Finished:
        try:
            view = self._free.get_nowait()
            view.reset()
        except queue.Empty:
            view = self._views.enter_context(closing(self.confinement.view()))
        finished = view.run(super().run, launch)
        self.refused |= dict.fromkeys(finished.refused)
        self._free.put(view)
        return finished

    def run_unconfined(self, launch: Launch) -> Finished:
        """Run what the user wrote, and would run themselves."""
        return super().run(launch)


def run_filtered(openings: Openings, run: Run, launch: Launch) -> Finished:
    """Keep a run from the servers of others, and leave it the files. See `has_network_filter` first."""
    with tempfile.TemporaryDirectory(prefix="goldguard-") as folder:
        log = Path(folder, "log")
        finished = run(NETWORK_FILTER.wrapped(launch, policy_for(launch, openings, log)))
        return with_log(finished, log, NETWORK_FILTER)


@cache
def has_network_filter() -> bool:
    trial = Launch(["/bin/sh", "-c", ""], Path("/"), {}, Limits(60))
    return sys.platform == "linux" and run_filtered(Openings(), run_now, trial).status == 0


def _candidates(wanted: str) -> tuple[Mechanism, ...]:
    if wanted == "off":
        return (OFF,)
    return {"linux": _ON_LINUX[wanted], "darwin": (mechanisms.SANDBOX_EXEC,)}.get(sys.platform, ())


@cache
def obstacle_to(mechanism: Mechanism, root: Path, top: Path) -> str:
    """Why the mechanism does not hold, as a real run shows it. Empty if it does."""
    if mechanism is OFF:
        return ""
    if mechanism.has_overlay and holds_mounts(top):
        return "the project holds a mount"
    with ExitStack() as cleanup:
        outside = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="goldguard-"))).resolve()
        if not mechanism.has_overlay:
            # Whether a copy is safe does not depend on what is in it.
            root = top = outside / "project"
            (root / layout.SPECIFY).mkdir(parents=True)
        view = cleanup.enter_context(closing(View(Project(root), top, mechanism, Openings())))
        view.write(f"{layout.SPECIFY}/trial/file", b"")
        trial = Launch(["/bin/sh", "-c", _TRIAL, "sh", str(outside)], root, {"PATH": os.defpath}, Limits(60))
        finished = view.run(run_now, trial)
        if (outside / "outside").exists():
            return "a write outside the project went through"
    if finished.fault:
        return f"goldguard {finished.fault.message}"
    return "a trial run failed" if finished.status else ""
