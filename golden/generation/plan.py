"""Which targets of a feature get generated inputs, and from what."""

from collections.abc import Sequence

from goldguard.core.project import Feature
from goldguard.core.spec import read_document
from goldguard.golden.generation.inputs import TargetInfo
from goldguard.golden.literals import find_input_types
from goldguard.golden.model.records import Vector
from goldguard.golden.model.targets import DEFAULT, Target


def target_info(feature: Feature, target: Target, vectors: Sequence[Vector]) -> TargetInfo:
    """`vectors` are the feature's literal and authored ones."""
    documents = [path for path in (feature.spec, feature.plan) if target.name == DEFAULT and path.is_file()]
    noted = [path for path in documents if b"type:" in path.read_bytes().lower()]
    annotations = [text for path in noted for _, text in find_input_types(read_document(path))]
    return TargetInfo(
        feature, target, [vector for vector in vectors if vector["target"] == target.name], annotations
    )
