"""Running Python code under each mechanism, and running goldguard as other systems and users would."""

import os
import shlex
import sys
from pathlib import Path

import pytest

from goldguard.core.child import Launch, Limits
from goldguard.core.confinement import mechanisms
from goldguard.core.confinement.confined import ConfinedSupervisor, Confinement, obstacle_to
from goldguard.core.confinement.openings import read_openings
from goldguard.core.project import Project
from tests.support.scratch import REPOSITORY

_HERE = [mechanisms.OVERLAY, mechanisms.NAMESPACES, mechanisms.LANDLOCK]
each_mechanism = pytest.mark.parametrize(
    "mechanism", _HERE if sys.platform == "linux" else [mechanisms.SANDBOX_EXEC], ids=lambda each: each.name
)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

# The limits are those of the user namespace made here, and end with it. Ubuntu 24.04 is like this.
WITHOUT_NAMESPACES = (
    "unshare -Ur sh -ec 'for kind in mnt net user; do echo 0 > /proc/sys/user/max_${kind}_namespaces; done; "
    'exec "$@"\' sh'
)


def require(mechanism, project):
    if (obstacle := obstacle_to(mechanism, project.root, project.root)) and not os.environ.get(
        "GOLDGUARD_REQUIRE_TOOLS"
    ):
        pytest.skip(obstacle)


def confined(project, mechanism, *scripts):
    """The result of the last script. Each is a run of its own."""
    require(mechanism, project)
    own = Project(project.root)
    with ConfinedSupervisor(Confinement(own, project.root, mechanism, read_openings(own)), 1) as supervisor:
        for script in scripts:
            command = [sys.executable, "-c", f"import os, shutil, socket, subprocess, sys\n{script}"]
            finished = supervisor.run(Launch(command, project.root, os.environ, Limits(120)))
    return finished


def printed(finished):
    assert finished.status == 0, (finished.fault, finished.stderr.decode())
    return finished.stdout.decode().strip()


def was_reached(listener):
    try:
        listener.accept()[0].close()
    except BlockingIOError:
        return False
    return True


def as_ordinary_user(project):
    """What to put before a command. Root hands the project to `nobody`, who must also get at our Python."""
    if os.geteuid() != 0:
        return ""
    needed = {Path(path).resolve() for path in (sys.base_prefix, sys.prefix, REPOSITORY, project.root)}
    closed = {
        path: [above for above in path.parents if not above.stat().st_mode & 1] for path in sorted(needed)
    }
    behind = [path for path in closed if closed[path]]
    # In a mount namespace of its own, a closed folder becomes an empty one that has only these in it.
    steps = [f"exec {3 + at}< {shlex.quote(str(path))}" for at, path in enumerate(behind)]
    steps += {f"mount -t tmpfs -o mode=755 none {shlex.quote(str(closed[path][-1]))}" for path in behind}
    steps += [
        f"mount -c -m --bind /proc/self/fd/{3 + at} {shlex.quote(str(path))}"
        for at, path in enumerate(behind)
    ]
    steps += ['cd "$PWD"', 'chown -R 65534:65534 "$PWD"', "export HOME=/nonexistent"]
    steps += ['exec setpriv --reuid=65534 --regid=65534 --clear-groups "$@"']
    return f"unshare -m sh -ec {shlex.quote('; '.join(steps))} sh"
