"""nox sessions for CI. A project's `noxfile.py` gets them with `import goldguard.sessions`.

They run in the environment that nox runs in, take options after `--`, and stay out of a bare `nox`.
"""

import sys

import nox


def run_goldguard(session: nox.Session, command: str, *options: str) -> None:
    names_a_feature = any(argument.startswith("--feature") for argument in session.posargs)
    scope = [] if names_a_feature else ["--all"]
    # -P: a folder named goldguard in the checkout must not stand in for the installed one.
    session.run(sys.executable, "-P", "-m", "goldguard", command, *scope, *options, *session.posargs)


@nox.session(name="goldguard-drift", python=False, default=False)
def drift(session: nox.Session) -> None:
    """Run every feature's vectors, and fail on any drift."""
    run_goldguard(session, "drift", "--mode", "strict")


@nox.session(name="goldguard-verify", python=False, default=False)
def verify(session: nox.Session) -> None:
    """Give every feature its verdict, and write nothing into specs/."""
    run_goldguard(session, "verify", "--check")
