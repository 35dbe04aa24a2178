"""The JSON Schema of `vectors.yaml`."""

from goldguard.core.settings import (
    FEATURE_KEYS,
    INHERITED_KEYS,
    PROGRAM_KEYS,
    SCHEMA_DIALECT,
    TARGET_KEYS,
    TOLERANCE,
    choice,
    count,
    mapping,
    switch,
    text,
    texts,
)
from goldguard.core.yamlscalar import Schema

MOST_STEPS = 2000


def _stream(name: str) -> Schema:
    return {"type": ["string", "object"], "description": f"The expected {name}: its text, or a matcher."}


def _named(description: str, each: Schema) -> Schema:
    return {"type": "object", "description": description, "additionalProperties": each}


_COVERS = texts("The ids of the criteria that this checks, such as US1/AC2 or FR-003.")
_TARGET = text("The target to run. Default: the one named default, else the only one.")

_ARGS = {"type": "array", "items": {"type": "string"}, "description": "Arguments, as a list."}
_OUTPUT = {"description": "The expected value. It may hold matchers."}
_RAISES = text("The name of the expected exception.")
_EXIT = count("The expected exit status. Default: 0.", 0, 255)

STEP = mapping(
    "A step: one action, and what is expected of it.",
    {
        "description": text("A note for people."),
        "request": text("For a service: a method and a path, such as POST /tasks."),
        "headers": _named("The request's headers, as name: text.", {"type": "string"}),
        "args": _ARGS,
        "stdin": {"type": "string", "description": "Text for a command's stdin."},
        "method": text("For an object: the method to call."),
        "input": {
            "description": "A request's JSON body, a command's input, or a method's list of arguments."
        },
        "status": count("The expected status. Default: any below 400.", 100, 599),
        "output": _OUTPUT,
        "reply_headers": _named("Headers that the reply must have.", _stream("header")),
        "exit": _EXIT,
        "stdout": _stream("stdout"),
        "stderr": _stream("stderr"),
        "raises": _RAISES,
    },
)

VECTOR = mapping(
    "A vector: an input and what is expected of it.",
    {
        "id": text("A name that is unique in this file."),
        "description": text("A note for people."),
        "covers": _COVERS,
        "target": _TARGET,
        "draft": switch("A draft is counted, never run. `goldguard approve` deletes this key."),
        "input": {"description": "Any JSON value."},
        "args": _ARGS,
        "stdin": {"type": "string", "description": "Text for stdin, in place of an input."},
        "steps": {
            "type": "array",
            "items": STEP,
            "minItems": 1,
            "maxItems": MOST_STEPS,
            "description": "A scenario: actions on one fresh instance. Start each with a dash.",
        },
        "output": _OUTPUT,
        "snapshot": switch("The expected value is an approved output of the code, and not from the spec."),
        "confined": switch("It runs confined, as a generated input does. An offered vector has this."),
        "raises": _RAISES,
        "exit": _EXIT,
        "stdout": _stream("stdout"),
        "stderr": _stream("stderr"),
        "tolerance": TOLERANCE,
        "fixture": text("A folder under fixtures/ that seeds a sandbox."),
        "ignore": texts("Patterns of sandbox files to leave out of the comparison."),
        "absent": texts("Patterns of sandbox files that must be gone after the run."),
        "cwd": choice("Where the program starts.", "root", "sandbox"),
        "side_effects": texts("The kinds of side effect that the run has: filesystem, http, db."),
    },
)

LITERAL = mapping(
    "What to do with a literal pair of the spec.",
    {"target": _TARGET, "covers": _COVERS, "dismiss": text("Why the pair is not a vector.")},
)

VECTORS_SCHEMA: Schema = {
    "$schema": SCHEMA_DIALECT,
    "title": "goldguard vectors",
    **mapping(
        "The keys targets, vectors, literals and settings.",
        {
            "settings": mapping("Settings for this feature.", PROGRAM_KEYS | INHERITED_KEYS | FEATURE_KEYS),
            "targets": _named(
                "The code under test, by name.",
                mapping("A target, such as {call: module:function}.", TARGET_KEYS),
            ),
            "literals": _named("Literal pairs of the spec, by their id in test-vectors.md.", LITERAL),
            "vectors": {"type": "array", "items": VECTOR, "description": "Start each vector with a dash."},
        },
    ),
}
