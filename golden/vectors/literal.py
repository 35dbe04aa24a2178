"""The literal pairs of `spec.md` and `plan.md` as vectors, rebound or dismissed as `vectors.yaml` says."""

from bisect import bisect_right
from collections.abc import Sequence

from goldguard.core.errors import suggestion
from goldguard.core.project import Feature
from goldguard.core.settings import listed
from goldguard.core.spec import Criterion, Document, read_document
from goldguard.golden.comparison.matchers import escaped
from goldguard.golden.literals import find_examples
from goldguard.golden.model.records import DismissedLiteral, Vector
from goldguard.golden.model.targets import DEFAULT, inherited_by
from goldguard.golden.vectors.file import VectorFile, content_id


def read_literals(
    feature: Feature, spec: Document, criteria: Sequence[Criterion], authored: VectorFile
) -> tuple[list[Vector], list[DismissedLiteral]]:
    """The pairs that run, and those that are dismissed."""
    found: dict[str, Vector] = {}
    _collect(found, spec, feature.project.relative(feature.spec), criteria)
    if feature.plan.is_file():
        _collect(found, read_document(feature.plan), feature.project.relative(feature.plan), [])
    for index, entry in enumerate(authored.file.data.get("vectors", [])):
        if entry.get("id") in found:
            problem = f"'{entry['id']}' is the id of a literal pair in the spec."
            remedy = "To change how that pair runs, list it under `literals:`."
            raise authored.file.error(problem, remedy, "vectors", index, "id")
    dismissed: list[DismissedLiteral] = []
    for name, change in authored.file.data.get("literals", {}).items():
        steps = ("literals", name)
        if name not in found:
            remedy = f"A pair's id changes with its values. {suggestion(name, found)}"
            raise authored.file.error(f"The spec has no literal pair '{name}'.", remedy, *steps)
        found[name]["target"] = authored.target_named(change.get("target", DEFAULT), *steps)
        if "covers" in change:
            found[name]["covers"] = authored.criteria_named(listed(change["covers"]), *steps)
        if "dismiss" in change:
            dismissed.append({"id": name, "source": found.pop(name)["source"], "reason": change["dismiss"]})
    for name, vector in found.items():
        if (target := authored.targets[vector["target"]]).serves:
            problem = f"The example at {vector['source']} would run on '{target.name}', which is a service."
            remedy = f"Write it as a scenario, and add `{name}: {{dismiss: REASON}}` under `literals:`."
            raise authored.file.error(problem, remedy, "targets", target.name)
        vector |= inherited_by(vector, target)
    return list(found.values()), dismissed


def _collect(found: dict[str, Vector], document: Document, place: str, criteria: Sequence[Criterion]) -> None:
    ordered = sorted(criteria, key=lambda criterion: criterion.line)
    # How far any criterion up to this one reaches, so that the search for an enclosing one can stop.
    reach = [0]
    for criterion in ordered:
        reach.append(max(reach[-1], criterion.end_line))
    covered: set[tuple[str, str]] = set()
    for example in find_examples(document):
        name = content_id("lit", [example.input, example.output])
        vector = found.setdefault(
            name,
            {
                "id": name,
                "target": DEFAULT,
                "origin": "literal",
                "covers": [],
                "source": f"{place}:{example.line}",
                "input": example.input,
                "output": escaped(example.output),
            },
        )
        at = bisect_right(ordered, example.line, key=lambda criterion: criterion.line)
        while reach[at] >= example.line > ordered[at - 1].end_line:
            at -= 1
        if reach[at] >= example.line and (name, ordered[at - 1].id) not in covered:
            covered.add((name, ordered[at - 1].id))
            vector["covers"].append(ordered[at - 1].id)
