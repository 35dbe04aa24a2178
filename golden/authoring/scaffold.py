"""`scaffold`: empty goldens and fixtures, and drafts from what comes close to an example."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from goldguard import templates
from goldguard.core.artifacts import Workspace, artifacts_folder
from goldguard.core.errors import InputError, suggestion
from goldguard.core.files import write_atomic
from goldguard.core.project import Feature
from goldguard.core.terminal import clipped
from goldguard.golden.contracts.files import contracts_in
from goldguard.golden.literals import NearExample, find_near_examples
from goldguard.golden.model.goldens import MODEL_TEMPLATE, TEMPLATE, golden_path
from goldguard.golden.model.outputs import OFFERED_DRAFTS
from goldguard.golden.sandbox.files.kind import Files
from goldguard.golden.sandbox.fixture import stays_inside
from goldguard.golden.sandbox.registry import KINDS, kinds_named
from goldguard.golden.stages.extract import Sources, read_sources
from goldguard.golden.vectors.edits import append_vectors
from goldguard.golden.vectors.entries import Entry, claim_id
from goldguard.golden.vectors.file import content_id
from goldguard.golden.vectors.schema import VECTORS_SCHEMA


@dataclass(frozen=True)
class Scaffolded:
    """The new files and drafts."""

    created: list[Path]
    drafts: list[Entry]


def scaffold(workspace: Workspace, proposed: Sequence[Entry] = ()) -> Scaffolded:
    """Write what is missing. `proposed` are a model's drafts, and the patterns get what those leave."""
    feature = workspace.feature
    sources = read_sources(feature)
    is_new = not feature.vectors_file.exists()
    # A draft that the user deleted is not offered again, unless its scenario changes.
    offered = set() if is_new else set((workspace.read_if_fresh(OFFERED_DRAFTS) or {}).get("offered", []))
    found = find_near_examples(sources.unchecked_criteria())
    near = {content_id("near", item.criterion.text): item for item in found}
    taken = {vector["id"] for vector in sources.vectors + sources.authored.drafts}
    taken |= {draft["id"] for draft in proposed}
    answered = {name for draft in proposed for name in draft["covers"]}
    left = [item for key, item in near.items() if key not in offered and item.criterion.id not in answered]
    drafts = [*proposed, *(_draft(item, taken) for item in left)]
    from_contracts = {
        content_id("contract", draft["steps"]): draft for draft in _contract_drafts(feature, sources)
    }
    drafts += [
        one | {"id": claim_id(one["id"], taken)} for key, one in from_contracts.items() if key not in offered
    ]
    if drafts or is_new:
        append_vectors(feature.vectors_file, drafts, _new_vector_file(feature))
    workspace.write(OFFERED_DRAFTS, {"offered": sorted({*offered, *near, *from_contracts})}, {})
    sources = read_sources(feature) if proposed else sources
    created = _write_templates(feature, sources) + _write_fixtures(feature, sources)
    return Scaffolded([feature.vectors_file, *created] if is_new else created, drafts)


def _contract_drafts(feature: Feature, sources: Sources) -> Iterable[Entry]:
    if not (contracts_in(feature) or any(target.contracts for target in sources.authored.targets.values())):
        return []
    from goldguard.golden.authoring.contract_drafts import contract_drafts  # Slow to load.

    return contract_drafts(feature, sources)


def _draft(near: NearExample, taken: set[str]) -> Entry:
    name = claim_id(re.sub(r"\W+", "-", near.criterion.id.lower()), taken)
    described = {"id": name, "draft": True, "description": clipped(near.criterion.text, 300)}
    return described | {"covers": [near.criterion.id]} | near.fields


def _new_vector_file(feature: Feature) -> str:
    schema = artifacts_folder(feature.root) / "vectors.schema.json"
    write_atomic(schema, json.dumps(VECTORS_SCHEMA, indent=2))
    template = (templates.FOLDER / "vectors.yaml.txt").read_text("utf-8")
    return template.replace("{schema}", os.path.relpath(schema, feature.folder))


def _write_fixtures(feature: Feature, sources: Sources) -> list[Path]:
    """A skeleton for each kind that a vector declares. A new fixture with none declared gets files."""
    wanted: dict[str, list[str]] = {}
    for vector in sources.vectors + sources.authored.drafts:
        if "fixture" in vector and stays_inside(vector["fixture"]):
            declared = [kind for kind in vector.get("side_effects", []) if kind in KINDS]
            wanted.setdefault(vector["fixture"], []).extend(declared)
    created = []
    for name, declared in wanted.items():
        if declared or not os.path.lexists(feature.fixtures / name):
            created += write_skeleton(feature, name, declared or [Files.name])
    return created


def write_skeleton(feature: Feature, name: str, wanted: Iterable[str]) -> list[Path]:
    """Start `fixtures/<name>/` for these kinds of side effect, and return the new files.

    They expect only that no file changes, which makes no vector pass. A kind that it has already stays.
    """
    folder = feature.fixtures / name
    resolved = Path(os.path.realpath(folder)) if stays_inside(name) else None
    if resolved is None or feature.folder.resolve() / feature.fixtures.name not in resolved.parents:
        raise InputError(f"'{name}' cannot name a fixture.", "Name a folder under fixtures/.")
    new_kinds = []
    for kind in kinds_named(wanted):
        if kind not in KINDS:
            raise InputError(f"There is no sandbox for '{kind}'.", suggestion(kind, KINDS))
        if not any(os.path.lexists(folder / part) for part in KINDS[kind].entries):
            new_kinds.append(kind)
    files = {path: content for kind in new_kinds for path, content in KINDS[kind].skeleton.items()}
    if files and not os.path.lexists(folder / "README.md"):
        guides = [(templates.FOLDER / f"fixture/{kind}.md").read_text("utf-8") for kind in new_kinds]
        files["README.md"] = "\n".join([f"# Fixture {name}\n", *guides])
    for path, content in files.items():
        write_atomic(folder / path, content)
    return [folder / path for path in files]


def _write_templates(feature: Feature, sources: Sources) -> list[Path]:
    with_steps = {
        vector["target"] for vector in sources.vectors + sources.authored.drafts if "steps" in vector
    }
    created = []
    # A feature with a contract is a service, and its target is still to be named.
    for target in (
        one for one in sources.authored.targets_in_use if one.has_program or not contracts_in(feature)
    ):
        if not (target.golden_cmd or os.path.lexists(path := golden_path(feature, target.name))):
            template = MODEL_TEMPLATE if target.serves or target.name in with_steps else TEMPLATE
            write_atomic(path, template.read_bytes())
            created.append(path)
    return created
