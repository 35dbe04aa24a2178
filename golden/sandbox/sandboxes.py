"""Running one vector in a sandbox of its own, and recording what it left there."""

import dataclasses
import json
import os
import shutil
import tempfile
import threading
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from goldguard.core.child import Finished, Launch
from goldguard.core.confinement.confined import has_network_filter, run_filtered
from goldguard.core.confinement.openings import read_openings
from goldguard.core.project import Project
from goldguard.core.removal import remove_tree
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.runners.command import CommandRunner
from goldguard.golden.runners.runner import Place, Run, Runner
from goldguard.golden.sandbox import environment, kinds
from goldguard.golden.sandbox.fixture import DATABASE_FILE, Fixture
from goldguard.golden.sandbox.network import (
    PORT,
    Namespace,
    SharedNetwork,
    namespace_obstacle,
    wants_only_proxy,
)
from goldguard.golden.sandbox.routes import OWN_HOST
from goldguard.golden.sandbox.seed import without_placeholders
from goldguard.golden.sandbox.tree import list_tree

if TYPE_CHECKING:
    from goldguard.golden.sandbox.authority import Authority
    from goldguard.golden.sandbox.server import FixtureServer

# What a sandbox's own folder is called in an answer, so that two runs can give the same one.
_SHOWN_FOLDER = "/sandbox"


class Sandboxes:
    """The sandboxes of one side of a feature. Leave the `with` block only after its programs are gone.

    They lie outside the project. With `keep_in` they are made there, and not removed. If the runs
    are `confined`, as a mutant's are, that keeps them from the network too.
    """

    def __init__(
        self,
        project: Project,
        fixtures: Mapping[str, Fixture],
        templates: Path,
        side: str,
        keep_in: Path | None,
        confined: bool = False,
    ):
        self._project, self._confined = project, confined
        self._fixtures, self._templates, self._side, self._keep_in = fixtures, templates, side, keep_in
        self._lock = threading.RLock()
        self._temporary: Path | None = None
        self._obstacle: str | None = "it is confined" if confined else None

    def __enter__(self) -> "Sandboxes":
        return self

    def __exit__(self, *_: object) -> None:
        if self._temporary:
            remove_tree(self._temporary)

    def answer(self, vector: Vector, runner: Runner, place: Place, run: Run) -> Outcome:
        fixture = self._fixtures[vector.get("fixture", "")]
        if reason := fixture.why_unsupported(vector):
            return {"unsupported": reason}
        folder = Path(tempfile.mkdtemp(prefix=f"{self._side}-", dir=self._parent()))
        outcome = self._run_in(folder, fixture, vector, runner, place, run)
        outcome["state"] |= _left_in(folder, fixture, vector)
        if self._keep_in:
            return outcome | {"kept": str(folder)}
        # A process that escaped may still be writing there. It is gone by the time the parent is removed.
        with suppress(OSError):
            remove_tree(folder)
        return outcome

    @cached_property
    def _authority(self) -> "Authority":
        from goldguard.golden.sandbox.authority import Authority

        return Authority()

    def _parent(self) -> Path:
        if self._keep_in:
            return self._keep_in
        with self._lock:
            self._temporary = self._temporary or Path(tempfile.mkdtemp(prefix="goldguard-")).resolve()
            return self._temporary

    def _namespace_obstacle(self, run: Run) -> str:
        with self._lock:
            if self._obstacle is None:
                with tempfile.TemporaryDirectory(dir=self._parent()) as folder:
                    self._obstacle = namespace_obstacle(Path(folder), run)
            return self._obstacle

    def _run_in(
        self, folder: Path, fixture: Fixture, vector: Vector, runner: Runner, place: Place, run: Run
    ) -> Outcome:
        wanted, obstacle = fixture.kinds_for(vector), self._namespace_obstacle(run)
        env = environment.without_real_services(place.env) | self._seed(folder, fixture, wanted)
        cwd = folder / kinds.SEED if vector.get("cwd") == "sandbox" else place.cwd
        if cwd != place.cwd:
            env |= environment.variables_away_from(place.cwd, cwd, env)
            if isinstance(runner, CommandRunner):
                runner = dataclasses.replace(runner, command=environment.anchored(runner.command, place.cwd))
        server = None
        with ExitStack() as cleanup:
            network = (SharedNetwork if obstacle else Namespace)(folder, cleanup, kinds.HTTP in wanted)
            env |= environment.proxy_variables(network.port) if network.port else {}
            if kinds.HTTP in wanted:
                server = cleanup.enter_context(self._server(fixture, network, folder / "ca.pem"))
                env |= environment.server_variables(network.port, folder / "ca.pem", env)
            isolated = partial(self._isolated, partial(network.run, run), folder, network.port)
            [outcome] = runner.answer([vector], Place(cwd, env), isolated)
        outcome = _without_own_names(outcome, folder, network.port)
        outcome["state"] = {"calls": server.calls, "complaints": server.complaints} if server else {}
        without = "network filter" if self._is_filtered else "proxy only"
        outcome["isolation"] = f"{without} ({obstacle})" if obstacle else "network namespace"
        return outcome

    @cached_property
    def _is_filtered(self) -> bool:
        """The filter stands in for a namespace, and covers what one leaves open: Unix sockets."""
        return not (self._confined or wants_only_proxy()) and has_network_filter()

    def _isolated(self, run: Run, folder: Path, port: int, launch: Launch) -> Finished:
        launch = dataclasses.replace(launch, own_folders=[folder], own_ports=[port] if port else [])
        return run_filtered(read_openings(self._project), run, launch) if self._is_filtered else run(launch)

    def _seed(self, folder: Path, fixture: Fixture, wanted: list[str]) -> dict[str, str]:
        """Returns the variables that lead to the seeded files and database."""
        if fixture.template and (template := self._templates / fixture.template).exists():
            shutil.copytree(template, folder, symlinks=True, dirs_exist_ok=True)
        env = {}
        if kinds.FILES in wanted:
            (folder / kinds.SEED).mkdir(exist_ok=True)
            env["GOLDEN_DEMO_FS_ROOT"] = str(folder / kinds.SEED)
        if kinds.DATABASE in wanted:
            (folder / DATABASE_FILE).touch()
            env["DATABASE_URL"] = f"sqlite:///{folder / DATABASE_FILE}"
        return env

    def _server(self, fixture: Fixture, network: Namespace | SharedNetwork, trust: Path) -> "FixtureServer":
        with self._lock:
            from goldguard.golden.sandbox.server import FixtureServer

            authority = self._authority
        trust.write_bytes(authority.certificate)
        return FixtureServer(fixture.routes, authority, network.port, network.door, network.listener_behind)


def _without_own_names(outcome: Outcome, folder: Path, port: int) -> Outcome:
    text = json.dumps(outcome).replace(json.dumps(str(folder))[1:-1], _SHOWN_FOLDER)
    return cast(
        Outcome, json.loads(text.replace(f"//{OWN_HOST}:{port}", f"//{OWN_HOST}:{PORT}") if port else text)
    )


def _left_in(folder: Path, fixture: Fixture, vector: Vector) -> dict[str, Any]:
    wanted = fixture.kinds_for(vector)
    if folder.is_symlink() or not os.access(folder, os.R_OK | os.X_OK):
        return {"complaints": ["The sandbox's own folder was removed, replaced or locked."]}
    state: dict[str, Any] = {}
    if kinds.FILES in wanted:
        rules = fixture.file_rules(vector)
        state["files"] = without_placeholders(list_tree(folder / kinds.SEED, rules.ignores, rules.matched))
    if kinds.DATABASE in wanted:
        from goldguard.golden.sandbox.database import Unreadable, read_tables

        try:
            state["tables"] = read_tables(folder / DATABASE_FILE, fixture.expected_rows)
        except Unreadable as error:
            state["unreadable_database"] = str(error)
    return state
