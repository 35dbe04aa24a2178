"""Which targets of a feature get generated inputs, and from what."""

from collections.abc import Sequence

from goldguard.core.project import Feature
from goldguard.core.spec import read_document
from goldguard.golden.generation.domain import check_declaration
from goldguard.golden.generation.inputs import Brief
from goldguard.golden.literals import find_input_types
from goldguard.golden.records import Vector
from goldguard.golden.targets import DEFAULT, Target
from goldguard.golden.vector_file import VectorFile

_REMEDIES = {
    "input_type": "Write a type such as list[int], dict[str, float] or tuple[str, int | None].",
    "input_schema": "Give a JSON Schema, such as {type: integer, minimum: 1}, and no input_type beside it.",
}


def brief_for(feature: Feature, target: Target, vectors: Sequence[Vector]) -> Brief:
    """`vectors` are the feature's literal and authored ones."""
    documents = [path for path in (feature.spec, feature.plan) if target.name == DEFAULT and path.is_file()]
    noted = [path for path in documents if b"type:" in path.read_bytes().lower()]
    annotations = [text for path in noted for _, text in find_input_types(read_document(path))]
    return Brief(
        feature, target, [vector for vector in vectors if vector["target"] == target.name], annotations
    )


def refuse_bad_declarations(feature: Feature, authored: VectorFile) -> None:
    for name, target in authored.targets.items():
        try:
            check_declaration(target)
        except ValueError as error:
            key = "input_type" if target.input_schema is None else "input_schema"
            file, steps = feature.project.settings.file, [key]
            if key in authored.file.data.get("targets", {}).get(name, {}):
                file, steps = authored.file, ["targets", name, key]
            elif key in authored.file.data.get("settings", {}):
                file, steps = authored.file, ["settings", key]
            raise file.error(f"{key} cannot be used: {error}.", _REMEDIES[key], *steps) from None
