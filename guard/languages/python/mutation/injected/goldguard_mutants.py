"""A pytest plugin that collects once, then forks for each job. It runs in Python from 3.8 on.

Over a socket, in JSON lines: it sends what it collected. For each job it sends a line as a test starts,
another as it ends, and last the fork's exit status.
"""

from __future__ import annotations

import gc
import json
import os
import select
import signal
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any

import pytest
from goldguard_hits import take_hits  # type: ignore[import-not-found]


class Server:
    """The plugin. `setup` is what goldguard wrote into the file that GOLDGUARD_MUTANTS names."""

    def __init__(self, setup: dict[str, Any]):
        self.setup = setup
        self.errors: list[str] = []
        self.result: dict[str, Any] = {}
        self.by_fixture: dict[str, set[int]] = {}
        self.functions: dict[tuple[str, str, int], list[FunctionType]] = {}

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: Any) -> Any:
        vars(config.option).update(numprocesses=0, dist="no", tx=[], reruns=0, basetemp=self.setup["temp"])
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Any:
        path, wanted = _path(collector), self.setup["files"]
        is_module = isinstance(collector, pytest.Module) and not path.endswith("__init__.py")
        if is_module and wanted and path not in wanted:
            collector.collect = list
        report = (yield).get_result()
        if report.failed:
            self.errors.append(f"{collector.nodeid}: {str(report.longrepr).strip().splitlines()[-1]}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool:
        items = {
            f"{os.path.relpath(_path(item), self.setup['root'])}::{_name(item)}": item
            for item in session.items
        }
        for found in gc.get_objects():
            if type(found) is FunctionType and found.__code__.co_name in self.setup["functions"]:
                code = found.__code__
                key = (os.path.realpath(code.co_filename), code.co_name, code.co_firstlineno)
                self.functions.setdefault(key, []).append(found)
        gc.freeze()
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(None)
        # The whole path may be too long for a socket's address.
        here, (folder, name) = os.getcwd(), os.path.split(self.setup["socket"])
        os.chdir(folder)
        self.socket.connect(name)
        os.chdir(here)
        self.send(tests=list(items), errors=self.errors, hits=self.hits())
        for line in self.socket.makefile("rb"):
            job = json.loads(line)
            self.send(status=self.fork(job, {name: items[name] for name in job["tests"]}))
        os._exit(0)

    def fork(self, job: dict[str, Any], items: dict[str, Any]) -> int:
        ended, held = os.pipe()
        pid = os.fork()
        if pid == 0:
            try:
                os.setsid()
                if job.get("swap") and not self.swap(*job["swap"]):
                    self.send(unswapped=True)
                else:
                    self.run(items, time.monotonic() + job["seconds"])
            finally:
                os._exit(0)
        os.close(held)
        while not (waited := os.waitpid(pid, os.WNOHANG))[0]:
            # The socket has nothing to say during a job, unless goldguard is gone.
            if self.socket.fileno() in select.select([self.socket.fileno(), ended], [], [], 0.05)[0]:
                break
        os.close(ended)
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
        return waited[1]

    def swap(self, path: str, name: str, line: int) -> bool:
        """Give a function that is already loaded the code that is now in its file."""
        loaded = self.functions.get((path, name, line))
        if not loaded:
            files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
            return path not in {os.path.realpath(file) for file in files if isinstance(file, str)}
        with open(path, "rb") as file:
            codes = _codes(compile(file.read(), loaded[0].__code__.co_filename, "exec", dont_inherit=True))
        code = next((code for code in codes if (code.co_name, code.co_firstlineno) == (name, line)), None)
        if code is None or any(function.__code__.co_freevars != code.co_freevars for function in loaded):
            return False
        for function in loaded:
            function.__code__ = code
        return True

    def run(self, items: dict[str, Any], deadline: float) -> None:
        following = [*list(items.values())[1:], None]
        for at, (name, item) in enumerate(items.items()):
            self.send(test=name)
            self.result, started = {"outcome": "passed", "hits": []}, time.monotonic()
            # Laying out a traceback takes longer than most tests.
            item.repr_failure = lambda excinfo, style=None: excinfo.exconly()
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following[at])
            shared = [self.by_fixture.get(fixture, ()) for fixture in getattr(item, "fixturenames", ())]
            self.result["hits"] = sorted(set(self.result["hits"]).union(self.hits(), *shared))
            self.send(seconds=time.monotonic() - started, **self.result)
            has_failed = self.result["outcome"] == "failed"
            if has_failed or (following[at] and time.monotonic() > deadline):
                with suppress(Exception):
                    item.session._setupstate.teardown_exact(None)
                self.send(out_of_time=not has_failed)
                return

    def pytest_runtest_logreport(self, report: Any) -> None:
        if not report.passed and self.result["outcome"] != "failed":
            self.result.update(outcome=report.outcome, message=str(report.longrepr).strip()[-2000:])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Any:
        """Count what a fixture of a wider scope runs for every test that uses it."""
        self.result["hits"] += self.hits()
        yield
        hits = self.hits()
        self.result["hits"] += hits
        if fixturedef.scope != "function":
            self.by_fixture.setdefault(fixturedef.argname, set()).update(hits)

    def hits(self) -> Any:
        return take_hits(self.setup["hits"]) if self.setup["hits"] else []

    def send(self, **message: Any) -> None:
        self.socket.sendall(b"\n" + json.dumps(message).encode() + b"\n")


def _codes(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes(constant)


def _path(node: Any) -> str:
    return os.path.realpath(str(getattr(node, "path", None) or node.fspath))


def _name(item: Any) -> str:
    return str(item.nodeid.partition("::")[2] or item.name)


def pytest_addoption(pluginmanager: Any) -> None:
    # A pytest that a test starts is no part of this.
    if setup := os.environ.pop("GOLDGUARD_MUTANTS", ""):
        os.environ.pop("PYTEST_ADDOPTS", None)
        with open(setup, encoding="utf-8") as file:
            pluginmanager.register(Server(json.load(file)), "goldguard-mutants")
