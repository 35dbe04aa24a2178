"""`extract`: the spec's criteria, and every vector that there is for them."""

import dataclasses
from collections import Counter
from dataclasses import dataclass

from goldguard.core import markdown
from goldguard.core.artifacts import Record, Workspace
from goldguard.core.errors import InputError, suggestion
from goldguard.core.project import Feature
from goldguard.core.spec import Criterion, find_criteria, read_document
from goldguard.core.terminal import clipped
from goldguard.golden.expectations import describe_expected, expected_by
from goldguard.golden.goldens import refuse_stray_goldens
from goldguard.golden.judge import describe_input
from goldguard.golden.literal_vectors import read_literals
from goldguard.golden.outputs import CRITERIA, VECTOR_LIST, VECTORS
from goldguard.golden.records import Vector, is_pure
from goldguard.golden.targets import Target
from goldguard.golden.vector_file import VectorFile, read_vector_file


@dataclass(frozen=True)
class Selection:
    """Narrows a run, or swaps its program. Such a run says nothing about the feature as a whole."""

    vector_ids: tuple[str, ...] = ()
    target: str = ""
    real_cmd: str = ""

    def __bool__(self) -> bool:
        return bool(self.vector_ids or self.target or self.real_cmd)


EVERYTHING = Selection()


@dataclass(frozen=True)
class Sources:
    """All that the feature's own files say."""

    criteria: list[Criterion]
    authored: VectorFile
    vectors: list[Vector]
    dismissed: list[dict[str, str]]


def read_sources(feature: Feature) -> Sources:
    spec = read_document(feature.spec)
    criteria = find_criteria(spec)
    authored = read_vector_file(feature, criteria)
    literals = read_literals(feature, spec, criteria, authored)
    refuse_stray_goldens(feature, authored.targets)
    return Sources(criteria, authored, literals.vectors + authored.vectors, literals.dismissed)


def extract(workspace: Workspace, selection: Selection = EVERYTHING) -> Record:
    """Returns the header of `vectors.jsonl`."""
    feature = workspace.feature
    inputs = workspace.hashes(feature.spec, feature.plan, feature.vectors_file, feature.project.settings_file)
    sources = read_sources(feature)
    vectors = _selected(sources, selection)
    used = Counter(vector["target"] for vector in vectors)
    targets = [target for target in sources.authored.targets.values() if target.name in used]
    if selection.real_cmd:
        if len(targets) > 1:
            raise InputError("--real-cmd replaces one target's program.", f"Add --target: {', '.join(used)}")
        targets = [target.running(selection.real_cmd) for target in targets]
    header = {
        "feature": feature.name,
        "count": len(vectors),
        "sandboxed": sum(not is_pure(vector) for vector in vectors),
        "drafts": len(sources.authored.drafts),
        "dismissed": sources.dismissed,
        "selection": dataclasses.asdict(selection) if selection else None,
        "targets": [dataclasses.asdict(target) for target in targets],
    }
    criteria = [dataclasses.asdict(criterion) for criterion in sources.criteria]
    spec = feature.project.relative(feature.spec)
    workspace.write(CRITERIA, {"spec": spec, "criteria": criteria}, workspace.hashes(feature.spec))
    workspace.write_records(VECTORS, header, map(dict, vectors), inputs)
    workspace.write_text(VECTOR_LIST, _listing(feature, vectors, sources))
    return header


def targets_in(header: Record) -> dict[str, Target]:
    return {target["name"]: Target(**target) for target in header["targets"]}


def _selected(sources: Sources, selection: Selection) -> list[Vector]:
    vectors, targets = sources.vectors, sources.authored.targets
    if selection.target:
        if selection.target not in targets:
            raise InputError(
                f"There is no target '{selection.target}'.", suggestion(selection.target, targets)
            )
        vectors = [vector for vector in vectors if vector["target"] == selection.target]
    if not selection.vector_ids:
        return vectors
    by_id = {vector["id"]: vector for vector in vectors}
    for wanted in selection.vector_ids:
        if any(draft["id"] == wanted for draft in sources.authored.drafts):
            raise InputError(f"The vector '{wanted}' is a draft.", "Check it, then delete its `draft: true`.")
        if wanted not in by_id:
            raise InputError(f"There is no vector '{wanted}'.", suggestion(wanted, by_id))
    return [by_id[wanted] for wanted in dict.fromkeys(selection.vector_ids)]


def _listing(feature: Feature, vectors: list[Vector], sources: Sources) -> str:
    sections = [
        f"# Vectors of {markdown.plain(feature.name)}",
        _table(vectors) if vectors else "There are none.",
    ]
    if sources.authored.drafts:
        sections += ["## Drafts, not run", _table(sources.authored.drafts)]
    if sources.dismissed:
        rows = ([markdown.plain(text) for text in literal.values()] for literal in sources.dismissed)
        sections += ["## Dismissed literals", markdown.table(["Id", "From", "Reason"], rows)]
    return "\n\n".join(sections) + "\n"


def _table(vectors: list[Vector]) -> str:
    rows = (
        [
            markdown.code_cell(vector["id"]),
            markdown.plain(", ".join(vector["covers"])),
            markdown.plain(vector["target"]),
            markdown.code_cell(clipped(describe_input(vector), 120)),
            markdown.code_cell(clipped(describe_expected(expected_by(vector)) or "as the golden", 120)),
            markdown.plain(vector.get("source", "")),
        ]
        for vector in vectors
    )
    return markdown.table(["Id", "Covers", "Target", "Input", "Expected", "From"], rows)
