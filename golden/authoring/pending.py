"""The snapshots and drafts of a feature that wait for a person."""

import shlex
from dataclasses import dataclass, field

from goldguard.core.artifacts import Workspace
from goldguard.core.errors import InputError
from goldguard.core.files import read_exact
from goldguard.core.values import spelled
from goldguard.core.yamlfile import YamlFile
from goldguard.golden.model.outputs import Suggestion
from goldguard.golden.model.records import Vector
from goldguard.golden.stages.extract import Sources, read_sources
from goldguard.golden.stages.snapshots import awaiting_snapshots, fingerprint, repeats, run_again
from goldguard.golden.stages.suggestions import read_suggestions
from goldguard.golden.vectors.edits import with_keys
from goldguard.golden.vectors.entries import Entry, as_data, flow_yaml
from goldguard.golden.vectors.file import checked_vectors, vector_ids


@dataclass(frozen=True)
class Offer:
    """A snapshot or draft to accept. A yes sets `keys` in the vector, and `details` are shown with it."""

    kind: str
    vector: Vector
    keys: Entry
    details: list[tuple[str, str]]


@dataclass
class Pending:
    """A feature's offers. `problems` say what waits too, but cannot be offered."""

    workspace: Workspace
    saved: str
    sources: Sources
    offers: list[Offer] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._indexes = {name: at for at, name in enumerate(vector_ids(self.sources.authored.file.data))}
        self._criteria = {criterion.id.casefold(): criterion for criterion in self.sources.criteria}

    def text_with(self, chosen: list[Offer]) -> str:
        """The text of `vectors.yaml` once these are approved."""
        path = self.workspace.feature.vectors_file
        if read_exact(path) != self.saved:
            raise InputError("changed while you were asked, so nothing was written.", "Run it again.", path)
        return with_keys(self.saved, path, {self._indexes[item.vector["id"]]: item.keys for item in chosen})

    def add_snapshots(self) -> None:
        feature, targets = self.workspace.feature, self.sources.authored.targets
        suggestions = read_suggestions(self.workspace)
        fresh, stale = [], []
        for vector in awaiting_snapshots(feature, self.sources.authored):
            suggestion = suggestions.get(vector["id"])
            if suggestion is None or suggestion["run"] != fingerprint(vector, targets[vector["target"]]):
                stale.append(vector["id"])
            elif "obstacle" in suggestion:
                self.problems.append(f"{vector['id']} is not offered: {suggestion['obstacle']}.")
            else:
                fresh.append(vector)
        # No hash covers a build that git ignores, or the clock.
        for vector, outcome in zip(fresh, run_again(feature, fresh, targets) if fresh else [], strict=True):
            suggestion = suggestions[vector["id"]]
            if repeats(suggestion, vector, targets[vector["target"]], outcome):
                self.offers.append(self._snapshot(vector, suggestion))
            else:
                stale.append(vector["id"])
        if stale:
            self.problems.append(
                f"There is no current suggestion for {', '.join(stale)}: the code, the vector or the output "
                "has changed, or there is no output yet. "
                f"Run `goldguard drift --feature {shlex.quote(feature.selector)}`."
            )

    def add_drafts(self) -> None:
        for vector in self.sources.authored.drafts:
            entry = self._entry(vector)
            try:
                check_entry(self.workspace, self.sources, entry)
            except InputError as error:
                problem = f"{vector['source']}: the draft {vector['id']} cannot run. {error.problem}"
                self.problems.append(f"{problem} {error.remedy}")
                continue
            self.offers.append(Offer("draft", vector, {"draft": False}, self._details(vector)))

    def _snapshot(self, vector: Vector, suggestion: Suggestion) -> Offer:
        # An id that comes from the vector's content would change with it.
        named = {} if "id" in self._entry(vector) else {"id": vector["id"]}
        keys = named | {"output": as_data(suggestion["value"]), "snapshot": True}
        details = [*self._details(vector), ("output", spelled(suggestion["value"]))]
        return Offer("snapshot", vector, keys, details)

    def _entry(self, vector: Vector) -> Entry:
        return dict(self.sources.authored.file.data["vectors"][self._indexes[vector["id"]]])

    def _details(self, vector: Vector) -> list[tuple[str, str]]:
        covered = [self._criteria[name.strip().casefold()] for name in vector["covers"]]
        details = [("criterion", f"{item.id}  {' '.join(item.text.split())}") for item in covered]
        entry = self._entry(vector)
        return (details or [("criterion", "none")]) + [
            (key, spelled(value) if key in ("input", "output") else flow_yaml(value))
            for key, value in entry.items()
            if key not in ("id", "draft", "covers")
        ]


def pending_in(workspace: Workspace, with_drafts: bool) -> Pending:
    pending = Pending(workspace, read_exact(workspace.feature.vectors_file), read_sources(workspace.feature))
    pending.add_snapshots()
    if with_drafts:
        pending.add_drafts()
    return pending


def check_entry(workspace: Workspace, sources: Sources, draft: Entry) -> None:
    """Raise InputError if `vectors.yaml` would be refused once this is no longer a draft."""
    file = sources.authored.file
    alone = YamlFile(file.path, file.data | {"vectors": [draft | {"draft": False}]})
    checked_vectors(workspace.feature, alone, sources.criteria)
