"""The files between stages. Each records its format and the hashes of its inputs, so none is used stale."""

import errno
import fcntl
import hashlib
import json
import os
import shlex
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from goldguard import __version__
from goldguard.core import layout
from goldguard.core.digests import digest_with, stamp_of
from goldguard.core.errors import InputError
from goldguard.core.files import write_atomic
from goldguard.core.filetypes import is_source
from goldguard.core.memory import until_a_change
from goldguard.core.project import Feature
from goldguard.core.secrets import masked_value
from goldguard.core.terminal import note
from goldguard.core.tree import code_files, stamped_code

FORMAT = 1
_OUTPUTS = ".reports"
_LEFT_BY_RUNS = (".log", ".coverage")

Hashes = dict[str, str | None]
_Body = TypeVar("_Body", bound=Mapping[str, Any])
_Line = TypeVar("_Line", bound=Mapping[str, Any])


@dataclass(frozen=True)
class Artifact:
    """A file that a stage writes.

    Secrets are masked in it, unless it `is_exact`: a later stage runs or compares its values.
    """

    name: str
    stage: str
    is_exact: bool = False


class JsonFile(Artifact, Generic[_Body]):
    """An artifact that is one JSON object."""


class JsonLines(Artifact, Generic[_Body, _Line]):
    """An artifact in JSON Lines: a header, then one record a line."""


class Workspace:
    """One feature's artifacts, for the length of one command."""

    def __init__(self, feature: Feature, folder: Path):
        self.feature = feature
        self.folder = folder
        self._digests: Hashes = {}

    def path(self, artifact: Artifact) -> Path:
        return self.folder / artifact.name

    def aside(self, name: str) -> "Workspace":
        """A workspace for a partial or trial run, whose results must not pass for the feature's."""
        return Workspace(self.feature, self.folder / name)

    def hashes(self, *inputs: Path | Artifact) -> Hashes:
        """The inputs as they are now. An absent file is recorded too, so that its arrival is noticed."""
        paths = [self.path(item) if isinstance(item, Artifact) else item for item in inputs]
        return {name: self._digest(name) for name in map(self.feature.project.relative, paths)}

    def code_hashes(self) -> Hashes:
        """The code under test, without logs and reports. An empty file may be where the shell sends ours."""
        code = _code_hashes(self.feature.root)
        # As with any input, the digest that this workspace saw first stands.
        return {name: self._digests.setdefault(name, digest) for name, digest in code.items()}

    def listing(self) -> str:
        """A digest of which source files and fixtures there are. Recorded inputs cannot tell of a new one."""
        feature = self.feature
        names = [name for name in code_files(feature.root) if is_source(name)]
        for folder in (feature.goldens, feature.fixtures):
            paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
            names += sorted(map(feature.project.relative, paths))
        return hashlib.sha256(json.dumps(names).encode()).hexdigest()

    def write(self, artifact: JsonFile[_Body], body: _Body, inputs: Hashes, indent: int | None = 2) -> None:
        own = {key: value for key, value in body.items() if key != "inputs"}
        text = json.dumps(
            _stamped(artifact, own if artifact.is_exact else masked_value(own), {}), indent=indent
        )
        # Python's fast encoder cannot indent, and a large project has many inputs.
        start, _, end = text.rpartition("{}")
        self.write_text(artifact, [start, json.dumps(inputs, separators=(",\n    ", ": ")), end, "\n"])

    def write_records(
        self, artifact: JsonLines[_Body, _Line], header: _Body, records: Iterable[_Line], inputs: Hashes
    ) -> None:
        lines = map(
            json.JSONEncoder(check_circular=False).encode,
            chain(
                [_stamped(artifact, header, inputs)],
                records if artifact.is_exact else map(masked_value, records),
            ),
        )
        self.write_text(artifact, (line + "\n" for line in lines))

    def write_text(self, artifact: Artifact, content: str | Iterable[str]) -> None:
        write_atomic(self.path(artifact), content)
        self._digests.pop(self.feature.project.relative(self.path(artifact)), None)

    def discard(self, *artifacts: Artifact) -> None:
        for artifact in artifacts:
            self.path(artifact).unlink(missing_ok=True)

    def read(self, artifact: JsonFile[_Body]) -> _Body:
        with self._opened(artifact) as file:
            return self._fresh(artifact, json.load(file))

    def read_header(self, artifact: JsonLines[_Body, _Line]) -> _Body:
        with self._opened(artifact) as file:
            return self._fresh(artifact, json.loads(file.readline()))

    def read_records(self, artifact: JsonLines[_Body, _Line]) -> Iterator[_Line]:
        with self._opened(artifact) as file:
            self._fresh(artifact, json.loads(file.readline()))
            yield from map(json.loads, file)

    def read_if_fresh(self, artifact: JsonFile[_Body]) -> _Body | None:
        try:
            return self.read(artifact)
        except InputError:
            return None

    def unusable(self, artifact: Artifact, problem: str) -> InputError:
        command = f"goldguard {artifact.stage} --feature {shlex.quote(self.feature.selector)}"
        other_way = " Or delete the folder of the shards, to run it all here." * ("--shard" in artifact.stage)
        return InputError(problem, f"Run `{command}` first.{other_way}", self.path(artifact))

    @contextmanager
    def _opened(self, artifact: Artifact) -> Iterator[Any]:
        try:
            with self.path(artifact).open(encoding="utf-8") as file:
                yield file
        except FileNotFoundError:
            raise self.unusable(artifact, "is missing.") from None
        except (json.JSONDecodeError, UnicodeDecodeError):
            raise self.unusable(artifact, "is damaged.") from None

    def _fresh(self, artifact: JsonFile[_Body] | JsonLines[_Body, _Line], content: Any) -> _Body:
        if not isinstance(content, dict) or not isinstance(content.get("inputs"), dict):
            raise self.unusable(artifact, "is damaged.")
        if (content.get("format"), content.get("goldguard")) != (FORMAT, __version__):
            raise self.unusable(artifact, "was written by another version of goldguard.")
        for name, digest in content["inputs"].items():
            if self._digest(name) != digest:
                raise self.unusable(artifact, f"is stale: {name} has changed since.")
        if "listing" in content and content["listing"] != self.listing():
            raise self.unusable(artifact, "is stale: source files or fixtures were added since.")
        return cast(_Body, content)

    def _digest(self, name: str) -> str | None:
        if name not in self._digests:
            path = os.path.join(self.feature.root, name)
            self._digests[name] = digest_with(stamp, path) if (stamp := stamp_of(path)) else None
        return self._digests[name]


@until_a_change
def _code_hashes(root: Path) -> Hashes:
    reports, folder = _remembered_outputs(root), f"{root}/"
    return {
        name: digest_with(stamp, folder + name)
        for name, stamp in stamped_code(root).items()
        if is_source(name) or (name not in reports and not name.endswith(_LEFT_BY_RUNS) and stamp.size)
    }


@until_a_change
def code_digest(root: Path) -> str:
    """One digest of all the code under test."""
    return hashlib.sha256(json.dumps(_code_hashes(root)).encode()).hexdigest()


def _stamped(artifact: Artifact, body: Mapping[str, object], inputs: Hashes) -> dict[str, object]:
    return {"format": FORMAT, "goldguard": __version__, "stage": artifact.stage, **body, "inputs": inputs}


def artifacts_folder(root: Path) -> Path:
    """The folder `.specify/goldguard/`, created so that it ignores itself in git."""
    folder = root / layout.ARTIFACTS
    if not (folder / ".gitignore").exists():
        write_atomic(folder / ".gitignore", "*\n")
    return folder


def remember_output(root: Path, report: Path) -> None:
    """A report that lies in the project is not its code, or writing it would make the results stale."""
    if report.resolve().is_relative_to(root):
        names = _remembered_outputs(root) | {report.resolve().relative_to(root).as_posix()}
        write_atomic(artifacts_folder(root) / _OUTPUTS, "\n".join(sorted(names)))


def _remembered_outputs(root: Path) -> set[str]:
    path = root / layout.ARTIFACTS / _OUTPUTS
    return set(path.read_text("utf-8").splitlines()) if path.is_file() else set()


def workspace_for_reading(feature: Feature) -> Workspace:
    """A workspace that creates nothing and waits for no run, since artifacts are replaced in one step."""
    return Workspace(feature, feature.root / layout.ARTIFACTS / feature.name)


@contextmanager
def open_workspace_or_scratch(feature: Feature) -> Iterator[Workspace]:
    """Open the workspace or, in a read-only checkout, one that is thrown away."""
    with ExitStack() as stack:
        try:
            workspace = stack.enter_context(open_workspace(feature))
            tempfile.TemporaryFile(dir=workspace.folder).close()
        except OSError as error:
            if error.errno not in (errno.EROFS, errno.EACCES, errno.EPERM):
                raise
            workspace = Workspace(feature, Path(stack.enter_context(tempfile.TemporaryDirectory())))
        yield workspace


@contextmanager
def open_workspace(feature: Feature) -> Iterator[Workspace]:
    """Take the feature's artifacts for ourselves; a second run on the feature waits its turn."""
    folder = artifacts_folder(feature.root) / feature.name
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".busy").open("w") as busy:
        try:
            fcntl.flock(busy, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            note(f"Waiting for another goldguard run on {feature.name}.")
            fcntl.flock(busy, fcntl.LOCK_EX)
        for left_by_a_kill in folder.glob(".*.tmp"):
            left_by_a_kill.unlink()
        yield Workspace(feature, folder)
