"""What a model is told of a target. Some examples are kept from it, so that a lookup table fails."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from goldguard.core.spec.document import parse_document
from goldguard.core.values import Json, canonical, spelled
from goldguard.golden.generation.shape import interleaved
from goldguard.golden.literals import find_examples
from goldguard.golden.model.records import Vector
from goldguard.golden.model.targets import Target
from goldguard.golden.results.judge import asked_of_golden
from goldguard.golden.runners.function import golden_input
from goldguard.golden.vectors.file import content_id

WITHHELD = "(withheld)"
_MOST_SHOWN = 40
_LONGEST_SOUGHT = 2000
_NEW_BLOCK = re.compile(r"\s*$|[#|]|[-*+] |\d+[.)] ")
_SPELLINGS = {'"': "[\"'`]?", "[": r"[\[(]", "]": r"[\])]", "null": "(?:null|none)"}


@dataclass(frozen=True)
class Holdout:
    """The examples in two parts, and the spec without those that are withheld."""

    spec: str
    shown: list[Vector]
    withheld: list[Vector]


def describe_target(target: Target) -> list[str]:
    facts = {
        f"It is the function {target.call}.": target.call,
        "It is a program, which gets its input as JSON and prints its answer.": target.real_cmd,
        "Its input is the list of that function's arguments.": target.spread,
        f"Its input has the type {target.input_type}.": target.input_type,
        f"Its input follows this JSON Schema: {spelled(target.input_schema)}": target.input_schema,
        f"It refuses an input by raising one of: {', '.join(target.errors)}.": target.errors,
    }
    return [f"Target: {target.name}", *(fact for fact, holds in facts.items() if holds)]


def holdout_for(target: Target, vectors: Sequence[Vector], spec: str, path: Path) -> Holdout:
    """Withhold half of the inputs. A snapshot comes from the code: it is neither shown nor proof."""
    examples = {
        canonical(golden_input(vector)): vector
        for vector in vectors
        if asked_of_golden(vector, target) and not vector.get("snapshot")
    }
    ordered = sorted(examples.values(), key=lambda vector: _ease_of_hiding(vector, spec))
    # Answers that differ, so that no default of a table fits them all.
    by_answer: dict[str, list[Vector]] = {}
    for vector in ordered:
        by_answer.setdefault(canonical(asked_of_golden(vector, target)), []).append(vector)
    mixed = list(interleaved(by_answer.values()))
    half = (len(mixed) + 1) // 2
    withheld, shown = mixed[:half], mixed[half:][:_MOST_SHOWN]
    return Holdout(_masked(spec, path, [golden_input(vector) for vector in withheld]), shown, withheld)


def shape(value: Json) -> Json:
    """The value's form, without its content."""
    if isinstance(value, dict):
        return {key: shape(item) for key, item in value.items()}
    if isinstance(value, list):
        return list({canonical(form): form for form in map(shape, value)}.values())
    return f"<{type(value).__name__}>"


def _ease_of_hiding(vector: Vector, spec: str) -> tuple[bool, str]:
    is_in_spec = vector["origin"] == "literal" or _pattern(golden_input(vector)).search(spec)
    return bool(is_in_spec), content_id("", golden_input(vector))


def _masked(spec: str, path: Path, inputs: list[Json]) -> str:
    hidden, lines = set(map(canonical, inputs)), spec.split("\n")
    for example in find_examples(parse_document(spec, path)):
        if canonical(example.input) in hidden:
            start = end = example.line - 1
            while end + 1 < len(lines) and not _NEW_BLOCK.match(lines[end + 1]):
                end += 1
            passage = "\n".join(lines[start : end + 1])
            passage, found = _pattern(example.input).subn(WITHHELD, passage)
            passage = _pattern(example.output).sub(WITHHELD, passage) if found else WITHHELD
            lines[start : end + 1] = [passage] + [""] * (end - start)
    text = "\n".join(lines)
    # Elsewhere, a bare number or word may be part of a rule.
    for value in inputs:
        text = _pattern(value).sub(WITHHELD, text) if isinstance(value, list | dict) else text
    return text


def _pattern(value: Json) -> re.Pattern[str]:
    """The value as a spec may spell it."""
    tokens = re.findall(r"[\w.]+|\S", spelled(value)[:_LONGEST_SOUGHT])
    sought = r"\s*".join(_SPELLINGS.get(token) or re.escape(token) for token in tokens)
    sought = sought if set(tokens) != {'"'} else "\"\\s*\"|'\\s*'"
    before, after = ("", "") if isinstance(value, list | dict) else (r"(?<![\w.])", r"(?!\w|\.\d)")
    return re.compile(f"{before}(?:{sought}){after}", re.IGNORECASE)
