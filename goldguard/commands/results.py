"""How a checking command ends, for one feature or for all."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from goldguard.core.artifacts import Record
from goldguard.core.errors import CheckFailed, InputError
from goldguard.core.project import Feature
from goldguard.core.terminal import counted, note, print_json, say

# Marks a record of a feature that `verify` left out. One that `drift` left out has not passed.
BY_VERIFY = "by_verify"


@dataclass(frozen=True)
class Chosen:
    """`left_out` names the features that `--changed` found no reason to run."""

    features: Sequence[Feature]
    left_out: Sequence[str] = ()


def on_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def refuse_both(every: bool, narrowed: object) -> None:
    if every and narrowed:
        raise InputError(
            "--all and --changed choose the features and run them whole.",
            "Drop --all and --changed, or the other options that narrow the run.",
        )


def over_features(
    results: Mapping[str, Record], as_json: bool, if_none: str, left_out: Sequence[str] = ()
) -> Record:
    """The result of `--all`. If there is no feature to check at all, nothing has passed."""
    passed = sum(result["verdict"] == "PASS" for result in results.values())
    verdict = "PASS" if (results or left_out) and passed == len(results) else "FAIL"
    if left_out:
        (note if as_json else say)(f"Left out, since the changes cannot affect them: {', '.join(left_out)}")
    if not (results or left_out):
        note(f"{if_none}, so nothing was checked.", "red")
    elif not as_json:
        say(f"\n{verdict}  {passed} of {counted(len(results), 'feature')} passed", "bold")
    return {"verdict": verdict, "features": dict(results)} | (
        {"left_out": list(left_out)} if results or left_out else {}
    )


def conclude(result: Record, as_json: bool) -> None:
    if as_json:
        print_json(result)
    if result["verdict"] != "PASS":
        raise CheckFailed
