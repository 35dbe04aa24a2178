"""Running one vector in a sandbox of its own, and capturing what it left there."""

import dataclasses
import json
import os
import re
import shutil
import tempfile
import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, cast

from goldguard.core.child import Finished, Launch, Run
from goldguard.core.confinement.confined import has_network_filter, run_filtered
from goldguard.core.confinement.openings import read_openings
from goldguard.core.project import Project
from goldguard.core.removal import remove_tree
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.runners.python import path_from_root
from goldguard.golden.runners.runner import Runner
from goldguard.golden.sandbox import network
from goldguard.golden.sandbox.files.kind import SEED
from goldguard.golden.sandbox.fixture import Fixture
from goldguard.golden.sandbox.protocol import Sandbox

# Variables that could lead a run to a real service.
_NEVER_INHERITED = re.compile(
    r"(?:\w+_)?DATABASE_URL|BASE_URL|GOLDEN_DEMO_FS_ROOT|\w+_PROXY|NPM_CONFIG_NOPROXY"
    r"|NODE_TLS_REJECT_UNAUTHORIZED|PYTHONHTTPSVERIFY",
    re.IGNORECASE,
)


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
        fixture = self.fixtures[vector.get("fixture", "")]
        if reason := fixture.why_unsupported(vector):
            return {"unsupported": reason}
        parent = self.keep_in or self.shared(_temporary_folder)
        with self._lock:
            if self._obstacle is None:
                self._obstacle = network.namespace_obstacle(parent, run)
        folder = Path(tempfile.mkdtemp(prefix=f"{self.side}-", dir=parent))
        outcome = self._run_in(folder, fixture, vector, runner, run)
        fallback = "network filter" if self._is_filtered else "proxy only"
        outcome["isolation"] = f"{fallback} ({self._obstacle})" if self._obstacle else "network namespace"
        if self.keep_in:
            return outcome | {"kept": str(folder)}
        # A process that escaped may still be writing there. It is gone by the time the parent is removed.
        with suppress(OSError):
            remove_tree(folder)
        return outcome

    def _run_in(self, folder: Path, fixture: Fixture, vector: Vector, runner: Runner, run: Run) -> Outcome:
        if fixture.template and (template := self.templates / fixture.template).exists():
            shutil.copytree(template, folder, symlinks=True, dirs_exist_ok=True)
        parts = [fixture.parts[name] for name in fixture.kinds_for(vector)]
        env = {name: value for name, value in runner.env.items() if not _NEVER_INHERITED.fullmatch(name)}
        cwd = runner.cwd
        if vector.get("cwd") == "sandbox":
            cwd = folder / SEED
            env |= {"PWD": str(cwd)} | path_from_root(runner.cwd, env)
        with ExitStack() as cleanup:
            open_network = network.SharedNetwork if self._obstacle else network.Namespace
            own = open_network(folder, cleanup, any(part.listens for part in parts))
            sandbox = Sandbox(folder, env | network.proxy_variables(own.port), own, cleanup, self.shared)
            for part in parts:
                part.start(sandbox)
            [outcome] = runner.moved(cwd, sandbox.env).answer([vector], partial(self._isolated, sandbox, run))
            if folder.is_symlink() or not os.access(folder, os.R_OK | os.X_OK):
                sandbox.state["complaints"] = ["The sandbox's own folder was removed, replaced or locked."]
            else:
                for part in parts:
                    part.capture(sandbox, vector)
        return _normalised(outcome, sandbox) | {"state": sandbox.state}

    @cached_property
    def _is_filtered(self) -> bool:
        """Whether the network filter is on. It stands in for a namespace, and covers Unix sockets too."""
        return not (self.confined or network.wants_only_proxy()) and has_network_filter()

    def _isolated(self, sandbox: Sandbox, run: Run, launch: Launch) -> Finished:
        port, run = sandbox.network.port, partial(sandbox.network.run, run)
        launch = dataclasses.replace(launch, own_folders=[sandbox.folder], own_ports=[port] if port else [])
        return run_filtered(read_openings(self.project), run, launch) if self._is_filtered else run(launch)


def _temporary_folder(cleanup: ExitStack) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="goldguard-")).resolve()
    cleanup.callback(remove_tree, folder)
    return folder


def _normalised(outcome: Outcome, sandbox: Sandbox) -> Outcome:
    """The outcome with fixed names for the sandbox's folder and port, so that two runs can be equal."""
    text = json.dumps(outcome).replace(json.dumps(str(sandbox.folder))[1:-1], "/sandbox")
    if port := sandbox.network.port:
        text = text.replace(f"//{network.OWN_HOST}:{port}", f"//{network.OWN_HOST}:{network.PORT}")
    return cast(Outcome, json.loads(text))
