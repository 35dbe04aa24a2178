"""Running one vector in a sandbox of its own, and capturing what it left there."""

import dataclasses
import json
import os
import re
import shutil
import site
import tempfile
import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, cast

from goldguard.core.builds import FailedBuild
from goldguard.core.child import Finished, Launch, Run
from goldguard.core.confinement.confined import has_network_filter, run_filtered
from goldguard.core.confinement.openings import read_openings
from goldguard.core.project import Project
from goldguard.core.removal import remove_tree
from goldguard.golden.model.records import Outcome, Vector, has_state_checked, runs_confined
from goldguard.golden.runners.python import path_from_root
from goldguard.golden.runners.runner import Runner
from goldguard.golden.sandbox import network
from goldguard.golden.sandbox.database.copies import Template
from goldguard.golden.sandbox.database.setup import template_for
from goldguard.golden.sandbox.files.kind import SEED
from goldguard.golden.sandbox.fixture import Fixture, fixture_key
from goldguard.golden.sandbox.protocol import Sandbox
from goldguard.golden.steps.actions import COMMAND

# Variables that could lead a run to a real service.
_NEVER_INHERITED = re.compile(
    r"BASE_URL|GOLDEN_DEMO_FS_ROOT|\w+_PROXY|NPM_CONFIG_NOPROXY"
    r"|NODE_TLS_REJECT_UNAUTHORIZED|PYTHONHTTPSVERIFY",
    re.IGNORECASE,
)
_BELOW_HOME = re.compile(r"XDG_\w+_HOME")


@dataclasses.dataclass
class Sandboxes:
    """The sandboxes of one side of a feature. Close it only after its programs are gone.

    They lie outside the project. With `keep_in` they are made there, and not removed. If the runs
    are `confined`, as a mutant's are, that keeps them from the network too.
    """

    project: Project
    fixtures: Mapping[str, Fixture]
    templates: Path
    side: str
    keep_in: Path | None = None
    confined: bool = False

    def __post_init__(self) -> None:
        self._lock, self._cleanup = threading.RLock(), ExitStack()
        self._shared: dict[object, Any] = {}
        self._obstacle = "it is confined" if self.confined else None

    def close(self) -> None:
        self._cleanup.close()

    def shared(self, make: Callable[[ExitStack], Any]) -> Any:
        with self._lock:
            if make not in self._shared:
                self._shared[make] = make(self._cleanup)
            return self._shared[make]

    def answer(self, vector: Vector, runner: Runner, run: Run) -> Outcome:
        fixture = self.fixtures[fixture_key(vector)]
        if reason := fixture.why_unsupported(vector):
            return {"unsupported": reason}
        template = self._template(runner) if "database" in vector and not runner.unbuilt else None
        if isinstance(template, FailedBuild):
            return {"fault": template.reason, "stderr": template.output, "unloaded": True, "is_setup": True}
        parent = self.keep_in or self.shared(_temporary_folder)
        with self._lock:
            if self._obstacle is None and not runs_confined(vector):
                self._obstacle = network.namespace_obstacle(parent, run)
        folder = Path(tempfile.mkdtemp(prefix=f"{self.side}-", dir=parent))
        outcome = self._run_in(folder, fixture, vector, runner, run, template)
        if not runs_confined(vector):
            fallback = "network filter" if self._is_filtered else "proxy only"
            outcome["isolation"] = f"{fallback} ({self._obstacle})" if self._obstacle else "network namespace"
        if self.keep_in:
            return outcome | {"kept": str(folder)}
        # A process that escaped may still be writing there. It is gone by the time the parent is removed.
        with suppress(OSError):
            remove_tree(folder)
        return outcome

    def _template(self, runner: Runner) -> Template | FailedBuild:
        with self._lock:
            if (key := runner.target.name) not in self._shared:
                self._shared[key] = template_for(self.project, runner.target)
            template: Template | FailedBuild = self._shared[key]
            return template

    def _run_in(
        self,
        folder: Path,
        fixture: Fixture,
        vector: Vector,
        runner: Runner,
        run: Run,
        template: Template | None,
    ) -> Outcome:
        if fixture.template and (files := self.templates / fixture.template).exists():
            shutil.copytree(files, folder, symlinks=True, dirs_exist_ok=True)
        parts = [fixture.parts[name] for name in fixture.kinds_for(vector)]
        cwd, env = _place(vector, runner, folder / SEED)
        with ExitStack() as cleanup:
            own = self._network(vector, folder, cleanup, any(part.listens for part in parts))
            sandbox = Sandbox(folder, env | network.proxy_variables(own.port), own, cleanup, self.shared)
            if template:
                sandbox.database = cleanup.enter_context(template.copied(folder, is_kept=bool(self.keep_in)))
                sandbox.env["DATABASE_URL"] = sandbox.database.url
            for part in parts:
                part.start(sandbox)
            isolated = partial(self._isolated, sandbox, run, not runs_confined(vector))
            [outcome] = runner.moved(cwd, sandbox.env).answer([_localised(vector, sandbox)], isolated)
            if folder.is_symlink() or not os.access(folder, os.R_OK | os.X_OK):
                sandbox.state["complaints"] = ["The sandbox's own folder was removed, replaced or locked."]
            elif has_state_checked(vector):
                for part in parts:
                    part.capture(sandbox, vector)
        return _normalised(outcome, sandbox) | {"state": sandbox.state}

    def _network(self, vector: Vector, folder: Path, cleanup: ExitStack, serves: bool) -> network.Network:
        if runs_confined(vector):
            return (network.SharedNetwork if serves else network.NoServer)(folder, cleanup, serves)
        return (network.SharedNetwork if self._obstacle else network.Namespace)(folder, cleanup, serves)

    @cached_property
    def _is_filtered(self) -> bool:
        """Whether the network filter is on. It stands in for a namespace, and covers Unix sockets too."""
        return not (self.confined or network.wants_only_proxy()) and has_network_filter()

    def _isolated(self, sandbox: Sandbox, run: Run, needs_filter: bool, launch: Launch) -> Finished:
        ports = [sandbox.network.port, sandbox.database.port if sandbox.database else 0]
        launch = dataclasses.replace(
            launch, own_folders=[sandbox.folder], own_ports=list(filter(None, ports))
        )
        run = partial(sandbox.network.run, run)
        if needs_filter and self._is_filtered:
            return run_filtered(read_openings(self.project), run, launch)
        return run(launch)


def _place(vector: Vector, runner: Runner, own_folder: Path) -> tuple[Path, dict[str, str]]:
    """The folder in which a run starts, and its variables."""
    env = {name: value for name, value in runner.env.items() if not _NEVER_INHERITED.fullmatch(name)}
    if "steps" in vector and runner.target.kind == COMMAND:
        env = {name: value for name, value in env.items() if not _BELOW_HOME.fullmatch(name)}
        # Python must still find what `pip install --user` brought.
        env = {"PYTHONUSERBASE": site.getuserbase(), **env, "HOME": str(own_folder)}
        own_folder.mkdir(exist_ok=True)
    if vector.get("cwd") != "sandbox":
        return runner.cwd, env
    return own_folder, env | {"PWD": str(own_folder)} | path_from_root(runner.cwd, env)


def _temporary_folder(cleanup: ExitStack) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="goldguard-")).resolve()
    cleanup.callback(remove_tree, folder)
    return folder


def _normalised(outcome: Outcome, sandbox: Sandbox) -> Outcome:
    """The outcome with fixed names for the sandbox's folder and port, so that two runs can be equal."""
    text = json.dumps(outcome)
    for own, fixed in _own_names(sandbox):
        text = text.replace(own, fixed)
    return cast(Outcome, json.loads(text))


def _localised(vector: Vector, sandbox: Sandbox) -> Vector:
    """A scenario with the sandbox's own names, since its steps are compared while it runs."""
    if "steps" not in vector:
        return vector
    text = json.dumps(vector["steps"])
    for own, fixed in _own_names(sandbox, f"/{SEED}"):
        text = text.replace(fixed, own)
    return {**vector, "steps": json.loads(text)}


def _own_names(sandbox: Sandbox, below: str = "") -> list[tuple[str, str]]:
    """What differs from run to run, as JSON spells it, and the fixed name of each."""
    names = [(json.dumps(str(sandbox.folder))[1:-1] + below, f"/sandbox{below}")]
    if port := sandbox.network.port:
        names.append((f"//{network.OWN_HOST}:{port}", f"//{network.OWN_HOST}:{network.PORT}"))
    return names
