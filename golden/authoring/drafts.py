"""Draft vectors that a model proposes for the criteria that have none."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from goldguard.core.artifacts import Workspace
from goldguard.core.errors import InputError
from goldguard.core.files import read_text
from goldguard.core.spec import Criterion
from goldguard.core.terminal import clipped
from goldguard.core.values import Json, canonical, is_too_deep, spelled
from goldguard.core.yamlscalar import Schema
from goldguard.golden.authoring.holdout import describe_target
from goldguard.golden.authoring.model import Model, ModelFailed, prompt, strict_object
from goldguard.golden.authoring.pending import check_entry
from goldguard.golden.comparison.expectations import expected_by
from goldguard.golden.sandbox.registry import KINDS, kinds_named
from goldguard.golden.stages.extract import Sources, read_sources
from goldguard.golden.vectors.entries import Entry, as_data, can_be_stored, claim_id

_CRITERIA_A_CALL = 25
_MOST_A_CALL = 10 * _CRITERIA_A_CALL
_SAMPLES = 3
_TEXT: Schema = {"type": "string"}


@dataclass
class Proposals:
    """The usable drafts, what was wrong with those `dropped`, and why the model stopped answering."""

    drafts: list[Entry] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    failure: str = ""


def propose_drafts(workspace: Workspace, model: Model) -> Proposals:
    sources = read_sources(workspace.feature)
    existing = sources.vectors + sources.authored.drafts
    wanted = sources.unchecked_criteria()
    if all(target.serves for target in sources.authored.targets_in_use):
        return Proposals(failure="A model drafts no steps, and every target is a service.")
    fixtures = [path.name for path in workspace.feature.fixtures.glob("*")]
    taken = {*fixtures, *(vector["id"] for vector in existing)}
    proposals, seen = Proposals(), set()
    for start in range(0, len(wanted), _CRITERIA_A_CALL):
        try:
            items = _ask(workspace, sources, wanted[start : start + _CRITERIA_A_CALL], model)
        except ModelFailed as failure:
            proposals.failure = str(failure)
            break
        for item in items:
            try:
                fields = _fields(item, sources)
                model.refuse_key_in(fields)
                check_entry(workspace, sources, fields)
            except (InputError, ModelFailed) as error:
                reason = error.problem if isinstance(error, InputError) else str(error)
                proposals.dropped.append(clipped(" ".join(f"{item['name']}: {reason}".split()), 300))
                continue
            if canonical(fields) not in seen:
                seen.add(canonical(fields))
                proposals.drafts.append(_draft(item["name"], fields, taken, model.endpoint.model))
    return proposals


def _ask(workspace: Workspace, sources: Sources, criteria: Sequence[Criterion], model: Model) -> list[Entry]:
    targets = [target for target in sources.authored.targets_in_use if not target.serves]
    stated = [vector for vector in sources.vectors if expected_by(vector) and not vector.get("snapshot")]
    described = []
    for target in targets:
        samples = [vector for vector in stated if vector["target"] == target.name][:_SAMPLES]
        described += describe_target(target)
        for vector in samples:
            shown = {key: value for key, value in vector.items() if key in ("input", "args", "output")}
            described.append(f"A vector that it has: {clipped(spelled(shown), 1000)}")
    question = prompt(
        "drafts",
        spec=read_text(workspace.feature.spec),
        targets="\n".join(described),
        criteria="\n".join(f"- {item.id}: {' '.join(item.text.split())}" for item in criteria),
    )
    ids, names = [item.id for item in criteria], [target.name for target in targets]
    asked = _answer_schema(_one_of(ids), _one_of(names), _one_of(KINDS))
    # One wrong name costs its own vector, not the whole answer.
    return list(model.ask(question, asked, _answer_schema(_TEXT, _TEXT, _TEXT))["vectors"][:_MOST_A_CALL])


def _one_of(names: Iterable[str]) -> Schema:
    return {**_TEXT, "enum": list(names)}


def _answer_schema(criterion: Schema, target: Schema, side_effect: Schema) -> Schema:
    """The form of the answer. Values are JSON text, because a strict schema cannot say "any value"."""
    vector = strict_object(
        name=_TEXT,
        covers={"type": "array", "items": criterion},
        target=target,
        input_json=_TEXT,
        args={"type": "array", "items": _TEXT},
        output_json=_TEXT,
        raises=_TEXT,
        exit={"type": "integer"},
        side_effects={"type": "array", "items": side_effect},
    )
    return strict_object(vectors={"type": "array", "items": vector})


def _fields(item: Entry, sources: Sources) -> Entry:
    covers = sources.authored.criteria_named(item["covers"])
    effects = kinds_named(item["side_effects"])
    fields: Entry = {"covers": covers, "target": item["target"] or sources.authored.usual_target}
    fields |= {"input": _value(item, "input_json")} if item["input_json"].strip() else {}
    fields |= {"output": as_data(_value(item, "output_json"))} if item["output_json"].strip() else {}
    stated = {"args": item["args"], "raises": item["raises"].strip(), "exit": int(item["exit"])}
    fields |= {key: value for key, value in (stated | {"side_effects": effects}).items() if value}
    faults = {
        "It names no criterion.": not covers,
        "It expects nothing.": fields.keys().isdisjoint(["output", "raises", "exit", "side_effects"]),
        "Its exit status is not from 0 to 255.": not 0 <= item["exit"] <= 255,
        "There is no sandbox for its side effect.": not set(effects) <= KINDS.keys(),
        "vectors.yaml cannot hold its values.": not can_be_stored(fields),
    }
    if fault := next((fault for fault, holds in faults.items() if holds), None):
        raise InputError(fault)
    return fields


def _value(item: Entry, key: str) -> Json:
    try:
        value: Json = json.loads(item[key])
    except (ValueError, RecursionError):
        raise InputError(f"Its {key} is not JSON.") from None
    if is_too_deep(value):
        raise InputError(f"Its {key} is nested too deeply.")
    return value


def _draft(wanted_name: str, fields: Entry, taken: set[str], model: str) -> Entry:
    name = claim_id(re.sub(r"[\W_]+", "-", wanted_name.lower())[:50].strip("-") or "draft", taken)
    fixture = {"fixture": name} if "side_effects" in fields else {}
    return {"id": name, "draft": True, "description": f"Proposed by the model {model}."} | fields | fixture
