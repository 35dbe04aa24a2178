"""Running a command in the test's own process, which spares the start of an interpreter and our imports."""

import contextlib
import io
import os
import shlex
from unittest import mock

from goldguard.cli import program
from tests.support.scratch import Ran


def call(project, line, status=None, **env):
    """Run a command line as `Scratch.goldguard` does.

    A process looks only once at a project's secrets and interpreter. A test that changes either between two
    commands needs `Scratch.goldguard`.
    """
    out, err, code = io.StringIO(), io.StringIO(), 0
    with (
        contextlib.chdir(project.root),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch.dict(os.environ, env),
    ):
        try:
            program().run(["goldguard", *shlex.split(line)])
        except SystemExit as leaving:
            code = leaving.code
    assert code != 3, err.getvalue()
    assert status in (None, code), out.getvalue() + err.getvalue()
    return Ran(code, out.getvalue(), err.getvalue())
