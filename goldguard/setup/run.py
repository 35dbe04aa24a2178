"""One run of `init` or `init --undo`: what the steps are given, and what they report."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from goldguard.core.files import write_atomic
from goldguard.core.project import Project
from goldguard.setup.agents import Agent
from goldguard.setup.written import WrittenFiles, digest


@dataclass
class Run:
    """One run. `only_agents` is true for `--undo --agent NAME`, which leaves what the agents share."""

    project: Project
    agents: Sequence[Agent]
    files: WrittenFiles
    only_agents: bool = False
    ci: str = ""
    done: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    to_do: list[str] = field(default_factory=list)

    @property
    def root(self) -> Path:
        return self.project.root

    def write(self, name: str, text: str, within: Path | None = None) -> None:
        """Write a file of ours, or bring it up to date. One that a person wrote or edited stays."""
        found = self.files.digest_on_disk(name)
        if found != digest(text):
            if found and not self.files.is_untouched(name):
                self.kept.append(f"{name} has your own text. For goldguard's, delete it and run init again.")
                return
            if not self.may_change(name, within):
                return
            write_atomic(self.root / name, text)
            self.done.append(f"{'Updated' if found else 'Wrote'} {name}")
        self.files.written[name] = digest(text)

    def remove(self, name: str, within: Path | None = None) -> None:
        """Remove a file that `write` wrote, unless it was edited since."""
        if self.files.is_untouched(name):
            if self.may_change(name, within):
                self.delete(name)
                self.done.append(f"Removed {name}")
        elif name in self.files.written and (self.root / name).exists():
            self.kept.append(f"{name} has your edits.")
        self.files.written.pop(name, None)

    def delete(self, name: str) -> None:
        """Delete a file, and the folders that this leaves empty."""
        (self.root / name).unlink(missing_ok=True)
        with suppress(OSError):
            for folder in Path(name).parents[:-1]:
                if folder.name != ".specify":
                    (self.root / folder).rmdir()

    def may_change(self, name: str, within: Path | None = None) -> bool:
        """Whether the file is inside the project. A link may lead to a shared file, or anywhere at all."""
        inside = (self.root / name).resolve().is_relative_to((within or self.root).resolve())
        if not inside:
            self.to_do.append(f"{name} leads out of the project by a link. Make it the project's own.")
        return inside
