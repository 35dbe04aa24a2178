"""A throw-away Spec Kit project, and the ways to run goldguard in it."""

import json
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from goldguard.core.artifacts import open_workspace
from goldguard.core.project import Project

REPOSITORY = Path(__file__).resolve().parents[2]
FEATURE = "specs/001-demo"


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@dataclass
class Scratch:
    root: Path

    @classmethod
    def create(cls, root):
        (root / ".specify").mkdir(parents=True)
        return cls(root.resolve())

    def write(self, files):
        """Text and bytes are written as they are, anything else as JSON, which is YAML too."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            text = content if isinstance(content, str | bytes) else json.dumps(content)
            path.write_bytes(text.encode() if isinstance(text, str) else text)
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def run(self, *arguments, status=None, stdin="", cwd="", **env):
        done = subprocess.run(
            arguments,
            cwd=self.root / cwd,
            env=os.environ | env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=300,
        )
        if status is not None:
            assert done.returncode == status, done.stdout + done.stderr
        return Ran(done.returncode, done.stdout, done.stderr)

    def goldguard(self, line, **options):
        ran = self.run("goldguard", *shlex.split(line), **options)
        assert "This is a bug in goldguard" not in ran.err, ran.err
        return ran

    def shell(self, script, **options):
        return self.run("bash", "-ec", script, **{"status": 0, **options}).out.strip()

    def commit(self, message="work"):
        """Commit everything, in a new repository if there is none."""
        start = "git rev-parse --git-dir >/dev/null 2>&1 || git init -qb main"
        return self.shell(
            f"{start}; git add -A; git commit -qm {shlex.quote(message)} --allow-empty; git rev-parse HEAD"
        )

    def feature(self, name=""):
        return Project(self.root).feature(name)

    def workspace(self, name=""):
        """For calling a stage in this process, which spares the start of a new one."""
        return open_workspace(self.feature(name))
