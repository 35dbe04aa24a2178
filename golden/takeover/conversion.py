"""Golden Demo's vectors and their goldens, one to a vector, as our vectors and targets."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from goldguard.core.settings import PROGRAM_KEYS
from goldguard.core.spec import Criterion
from goldguard.core.values import Json, canonical
from goldguard.golden.generation.domain import check_declaration
from goldguard.golden.model.goldens import MARK
from goldguard.golden.model.targets import DEFAULT, Target
from goldguard.golden.takeover.originals import OldGolden, OldVector, is_placeholder, literal, read_golden
from goldguard.golden.vectors.entries import Entry, as_data, can_be_stored
from goldguard.golden.vectors.file import content_id


@dataclass
class Conversion:
    """Our vectors, targets and goldens as they are collected. `literal_ids` are the spec's own pairs."""

    folder: Path
    settings: Mapping[str, Any]
    criteria: Sequence[Criterion]
    literal_ids: set[str]
    left: list[str]
    vectors: list[Entry] = field(default_factory=list)
    targets: dict[str, Entry] = field(default_factory=dict)
    literals: dict[str, Entry] = field(default_factory=dict)
    goldens: dict[str, str] = field(default_factory=dict)
    carried: list[OldVector] = field(default_factory=list)

    def convert(self, originals: Sequence[OldVector]) -> None:
        usable = [old for old in originals if self._is_usable(old)]
        if fuzzed := sum(map(_is_fuzzed, originals)):
            self.left.append(f"The fuzzer's vectors ({fuzzed}): goldguard generates its own from the golden.")
        goldens = [self._golden(old) for old in usable]
        # A golden was written for its own vector. It may judge the others only if each has the same one.
        codes = {golden.code for golden in goldens}
        by_code = {code: DEFAULT for code in codes if code and len(codes) == 1}
        for old, golden in zip(usable, goldens, strict=True):
            target = by_code.setdefault(golden.code, old.name) if golden.code else DEFAULT
            if golden.code:
                self._add_target(target, golden)
            if old.get("input").lower().startswith("type:"):
                self._add_type(old, target, bool(golden.code))
            else:
                self._add_vector(old, golden, target)

    def _is_usable(self, old: OldVector) -> bool:
        status = old.get("status").lower()
        if _is_fuzzed(old):
            return False
        if status != "pending-execution" or not old.get("input"):
            reason = f"its status is {status or 'missing'}" if old.get("input") else "it has no input"
        elif old.get("is pure").lower() == "false" and not old.side_effects:
            reason = "it is not pure, and names no side effect to make a sandbox for"
        else:
            return True
        self.left.append(f"Vector {old.number}: {reason}.")
        return False

    def _golden(self, old: OldVector) -> OldGolden:
        path = self.folder / "golden" / f"{old.name}_golden.py"
        golden = OldGolden("broken") if path.is_symlink() else read_golden(path)
        if golden.kind == "broken":
            reason = "it is a link, or not Python with a function execute"
        elif golden.code and old.side_effects:
            reason = "here a golden must perform the side effects too, so the expected output and state judge"
        elif golden.code and not self.settings.keys() & {"real_cmd", "call"}:
            reason = "there is no real_cmd for it to judge"
        else:
            return golden
        self.left.append(f"{path.name}: {reason}.")
        return OldGolden("none")

    def _add_target(self, name: str, golden: OldGolden) -> None:
        if name != DEFAULT and name not in self.targets:
            program = {key: value for key, value in self.settings.items() if key in PROGRAM_KEYS}
            self.targets[name] = program | {"fuzz": 0}
        self.goldens.setdefault(name, golden.source)
        if golden.is_model_written and MARK not in self.goldens[name]:
            self.goldens[name] = f"{MARK}\n{self.goldens[name]}"

    def _add_type(self, old: OldVector, target: str, has_golden: bool) -> None:
        stated = old.get("input").partition(":")[2].strip()
        try:
            check_declaration(Target(target, input_type=stated))
        except ValueError as error:
            self.left.append(f"Vector {old.number}: its type cannot be used: {error}.")
            return
        if not has_golden or self.targets.get(target, {}).get("input_type", stated) != stated:
            self.left.append(f"Vector {old.number}: a type needs a golden of its own to judge the inputs.")
            return
        keys = self.targets.setdefault(target, {})
        keys["input_type"] = stated
        keys.pop("fuzz", None)
        self.carried.append(old)

    def _add_vector(self, old: OldVector, golden: OldGolden, target: str) -> None:
        given, expected = literal(old.get("input")), literal(old.get("expected output"))
        covers = [criterion.id for criterion in criteria_for(old, self.criteria)]
        entry: Entry = {"id": old.name, "covers": covers, "target": target}
        entry |= {"input": given[0] if given else old.get("input")} | self._expectation(old, golden, expected)
        if not can_be_stored(entry):
            self.left.append(f"Vector {old.number}: vectors.yaml cannot hold its values.")
            return
        self.carried.append(old)
        pair = content_id("lit", given + expected)
        if pair in self.literal_ids and not old.side_effects and pair not in self.literals:
            # The spec's own pair runs already, and follows the spec's edits as a copy would not.
            self.literals |= {pair: {"target": target}} if target != DEFAULT else {}
            return
        if old.side_effects:
            entry["side_effects"] = old.side_effects
            entry |= {"fixture": old.name} if (self.folder / "fixtures" / old.name).is_dir() else {}
            if pair in self.literal_ids:
                reason = f"It has side effects, and runs as {old.name} in a sandbox."
                self.literals[pair] = {"dismiss": reason}
        if doubt := self._doubt(old, golden, bool(given and expected), pair):
            entry["draft"] = True
            self.left.append(f"Vector {old.number} is a draft until `goldguard approve` accepts it: {doubt}.")
        if not covers:
            entry["description"] = old.get("criteria") or old.name
        self.vectors.append(entry)

    def _expectation(self, old: OldVector, golden: OldGolden, expected: list[Json]) -> Entry:
        is_value = golden.kind in ("constant", "snapshot")
        if expected and is_value and canonical(expected[0]) != canonical(golden.value):
            self.left.append(f"{old.name}_golden.py: it returns another value than the vector expects.")
        if expected:
            return {"output": as_data(expected[0])}
        if golden.kind == "snapshot":
            return {"output": as_data(golden.value), "snapshot": True}
        if golden.kind == "constant":
            return {"output": as_data(golden.value)}
        stated = old.get("expected output")
        return {"output": stated} if stated and not golden.code else {}

    def _doubt(self, old: OldVector, golden: OldGolden, is_literal: bool, pair: str) -> str:
        if old.side_effects and is_placeholder(self.folder / "fixtures" / old.name):
            return "its fixture is still Golden Demo's example"
        if (golden.kind != "none" and not golden.is_model_written) or pair in self.literal_ids:
            return ""
        if "llm" in old.get("source").lower():
            return "a model proposed it, and no person's golden backs it"
        return "" if is_literal else "its input or output is not a literal"


def criteria_for(old: OldVector, criteria: Sequence[Criterion]) -> list[Criterion]:
    """The criterion that the vector quotes. If several fit, none is claimed."""
    quoted = _gist(old.get("criteria"))
    exact = [item for item in criteria if quoted in (_gist(item.text), _gist(f"{item.id} {item.text}"))]
    fitting = exact or [item for item in criteria if quoted.count(" ") > 4 and quoted in _gist(item.text)]
    return fitting if len(fitting) == 1 else []


def _gist(text: str) -> str:
    """The words and numbers, between spaces."""
    return " ".join(["", *re.findall(r"-?\w+", text.casefold()), ""])


def _is_fuzzed(old: OldVector) -> bool:
    return old.get("source").lower().startswith("fuzzer")
