"""A reviewer's answer: checked for form, completeness and evidence, and refused if it is stale."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

import fastjsonschema

from goldguard.core.artifacts import Record, Workspace
from goldguard.core.errors import InputError
from goldguard.guard.lock.decisions import accept
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import SHORT, Lock
from goldguard.guard.review.binding import binding_of
from goldguard.guard.review.outputs import REVIEW, REVIEW_REQUEST


def _closed(**properties: Record) -> Record:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _judgements(*verdicts: str) -> Record:
    text = {"type": "string"}
    evidence = {"type": "array", "items": text}
    judgement = _closed(id=text, verdict=text | {"enum": list(verdicts)}, evidence=evidence, reason=text)
    return {"type": "array", "items": judgement}


ANSWER_SCHEMA = _closed(
    packet={"type": "string"},
    criteria=_judgements("OK", "PARTIAL", "MISSING", "WAIVED"),
    amendments=_judgements("ACCEPT", "REJECT"),
)

# Where headless agents put the model's answer in their own JSON.
_ENVELOPES = ("structured_output", "result", "response")
_FENCED = re.compile(r"```(?:json)?\s*\n(.*?)\n\s*```", re.DOTALL)
_PLACE = re.compile(r"(.+):([1-9]\d{0,8})(?:-\d+)?")
_ASK_AGAIN = "Have the reviewer answer again, in the form that the packet shows."


def take_answer(workspace: Workspace, ledger: Ledger, lock: Lock, text: str, source: Path | None) -> Record:
    """Record the review, and commit its acceptances. Returns the content of `review.json`."""
    request = workspace.read(REVIEW_REQUEST)
    answer = _parsed(text, source)
    answer["amendments"] = [item | {"id": item["id"][:SHORT]} for item in answer["amendments"]]
    if answer["packet"] != request["packet"] or request["packet"] != binding_of(workspace, lock):
        remedy = "Run `goldguard verify` and `goldguard review`, and have the new packet judged."
        raise InputError(
            "The answer is stale: it judged other code, or another spec or lock.", remedy, source
        )
    for kind in ("criteria", "amendments"):
        if faults := _faults(answer[kind], request[kind], workspace.feature.root):
            raise InputError(
                f"The answer's {kind} are refused: {'; '.join(faults[:10])}.", _ASK_AGAIN, source
            )
    excused = lock.content.waived.keys() | lock.content.superseded.keys()
    if unjudged := [
        item["id"] for item in answer["criteria"] if item["verdict"] == "WAIVED" and item["id"] not in excused
    ]:
        raise InputError(
            f"The answer waives {', '.join(unjudged)}, which the lock does not.", _ASK_AGAIN, source
        )
    objections = [item for item in answer["criteria"] + answer["amendments"] if is_objection(item)]
    review = {"verdict": "FAIL" if objections else "PASS", **answer}
    approved = {item["id"] for item in answer["amendments"] if item["verdict"] == "ACCEPT"}
    if accepted := [
        entry for entry in lock.pending if entry["link"][:SHORT] in approved and not entry.get("needs_person")
    ]:
        accept({workspace.feature: accepted}, "reviewer", ledger)
    # Objections stand until the source, spec or lock changes; an edit of the README must not void them.
    workspace.write(REVIEW, review, {} if objections else request["inputs"])
    return review


def is_objection(judgement: Record) -> bool:
    return judgement["verdict"] in ("PARTIAL", "MISSING", "REJECT")


def _parsed(text: str, source: Path | None) -> Record:
    try:
        answer = _unwrapped(text)
        fastjsonschema.validate(ANSWER_SCHEMA, answer)
    except fastjsonschema.JsonSchemaValueException as error:
        raise InputError(
            f"The answer is refused: {error.message.replace('data', 'it', 1)}.", _ASK_AGAIN, source
        ) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"The answer is not JSON: {error}.", _ASK_AGAIN, source) from None
    return dict(answer)


def _unwrapped(answer: Any) -> Any:
    if isinstance(answer, str):
        fenced = [] if answer.lstrip().startswith("{") else _FENCED.findall(answer)
        answer = json.loads(fenced[-1] if fenced else answer)
    inner = next((answer[key] for key in _ENVELOPES if isinstance(answer, dict) and answer.get(key)), None)
    return answer if inner is None else _unwrapped(inner)


def _faults(judgements: list[Record], wanted: list[str], root: Path) -> list[str]:
    given = Counter(item["id"] for item in judgements)
    faults = [f"{name} has no verdict" for name in wanted if name not in given]
    faults += [f"{name} is not in the packet" for name in given if name not in wanted]
    faults += [f"{name} has {times} verdicts" for name, times in given.items() if times > 1]
    for item in judgements:
        if not (item["evidence"] and item["reason"].strip()):
            faults.append(f"{item['id']} needs a reason, and evidence as path:line")
        faults += [
            f"{item['id']} cites '{place}', which is no line of this project"
            for place in item["evidence"]
            if not _exists(place, root)
        ]
    return faults


def _exists(place: str, root: Path) -> bool:
    found = _PLACE.fullmatch(place.strip())
    if found is None or "\0" in place:
        return False
    path = (root / found[1]).resolve()
    return (
        root.resolve() in path.parents
        and path.is_file()
        and int(found[2]) <= len(path.read_bytes().splitlines())
    )
