"""Which of the two kinds of limit is chosen. No user bus is assumed, so systemd-run is a stand-in."""

import os

import pytest

from goldguard.guard.mutation import limits


@pytest.mark.parametrize(("status", "program"), [(0, "systemd-run"), (1, "/bin/sh")])
def test_a_scope_is_used_only_if_one_can_be_made(project, monkeypatch, request, status, program):
    project.write({"bin/systemd-run": f"#!/bin/sh\nexit {status}\n"}).shell("chmod +x bin/systemd-run")
    monkeypatch.setenv("PATH", f"{project.root / 'bin'}{os.pathsep}{os.environ['PATH']}")
    limits._has_user_scopes.cache_clear()
    request.addfinalizer(limits._has_user_scopes.cache_clear)
    arguments = limits.limited(["go", "test"], 800, 10)
    assert (arguments[0], arguments[-2:]) == (program, ["go", "test"])
    assert ("--property=MemoryMax=1000M" in arguments) == (status == 0)
