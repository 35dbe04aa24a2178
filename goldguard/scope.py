"""Which features `--all` takes."""

from goldguard.core.project import Feature, Project
from goldguard.golden.stages.extract import read_sources


def features_with_vectors(project: Project) -> list[Feature]:
    return [feature for feature in project.features() if has_vectors(feature)]


def has_vectors(feature: Feature) -> bool:
    return (feature.spec.exists() or feature.vectors_file.exists()) and bool(read_sources(feature).vectors)
