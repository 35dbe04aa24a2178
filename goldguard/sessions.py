"""nox sessions for CI. A project's `noxfile.py` gets them with `import goldguard.sessions`.

`python -I -m goldguard.sessions -s NAME` runs them without one, so that nothing in a checkout has a say.
They use the environment that nox runs in, take options after `--`, and stay out of a bare `nox`.
"""

import os
import sys
from pathlib import Path

import nox


def run_goldguard(session: nox.Session, command: str, *options: str) -> None:
    if Path.cwd() == Path(__file__).resolve().parent:
        session.chdir(session.invoked_from)
    scope = [] if any(option.startswith("--feature") for option in options) else ["--all"]
    # -P: a folder named goldguard in the checkout must not stand in for the installed one.
    session.run(sys.executable, "-P", "-m", "goldguard", command, *scope, *options)


@nox.session(name="goldguard-drift", python=False, default=False)
def drift(session: nox.Session) -> None:
    """Run every feature's vectors, and fail on any drift."""
    run_goldguard(session, "drift", "--mode", "strict", *session.posargs)


@nox.session(name="goldguard-verify-lock", python=False, default=False)
def verify_lock(session: nox.Session) -> None:
    """Check every lock, and run none of the project's code."""
    run_goldguard(session, "verify-lock", *session.posargs)


@nox.session(name="goldguard-verify", python=False, default=False)
def verify(session: nox.Session) -> None:
    """Give every feature its verdict, and write nothing into specs/."""
    run_goldguard(session, "verify", "--check", *session.posargs)


@nox.session(name="goldguard-report", python=False, default=False)
def report(session: nox.Session) -> None:
    """Write report.html, junit.xml and report.md into the folder given, else into goldguard-reports/."""
    folder, *options = session.posargs or ["goldguard-reports"]
    files = [f"--html={folder}/report.html", f"--junit={folder}/junit.xml", f"--markdown={folder}/report.md"]
    run_goldguard(session, "report", *files, *options)


if __name__ == "__main__":
    # nox.main() would prefer a noxfile.py of the checkout to this file.
    os.execv(sys.executable, [sys.executable, "-I", "-m", "nox", "--noxfile", __file__, *sys.argv[1:]])
