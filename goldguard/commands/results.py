"""What the checking commands share: the verdict over several features, and the exit."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from goldguard.core.errors import CheckFailed, InputError
from goldguard.core.project import Feature
from goldguard.core.terminal import counted, note, print_json, say


@dataclass(frozen=True)
class Chosen:
    """The features to run, and the names of those that `--changed` found no reason to run."""

    features: Sequence[Feature]
    left_out: Sequence[str] = ()


def on_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def refuse_all_with_selection(every: bool, narrowed: object) -> None:
    if every and narrowed:
        remedy = "Drop --all and --changed, or the other options that narrow the run."
        raise InputError("--all and --changed choose the features and run them whole.", remedy)


def overall_result(
    results: Mapping[str, Mapping[str, object]], as_json: bool, if_none: str, left_out: Sequence[str] = ()
) -> dict[str, object]:
    """Sum up `--all`. If there is no feature to check at all, nothing has passed."""
    if not (results or left_out):
        note(f"{if_none}, so nothing was checked.", "red")
        return {"verdict": "FAIL", "features": {}}
    passed = sum(result["verdict"] == "PASS" for result in results.values())
    waiting = sum(result["verdict"] == "WAITING" for result in results.values())
    in_part = sum(
        result["verdict"] == "PASS" and result.get("complete") is False for result in results.values()
    )
    verdict = "PASS" if passed + waiting == len(results) else "FAIL"
    if left_out:
        (note if as_json else say)(f"Left out, since the changes cannot affect them: {', '.join(left_out)}")
    if not as_json:
        rest = f", {in_part} with deferrals" * bool(in_part) + f"; {waiting} waiting" * bool(waiting)
        say(f"\n{verdict}  {passed} of {counted(len(results), 'feature')} passed{rest}", "bold")
    return {"verdict": verdict, "features": dict(results), "left_out": list(left_out)}


def conclude(result: Mapping[str, object], as_json: bool) -> None:
    if as_json:
        print_json(result)
    if result["verdict"] != "PASS":
        raise CheckFailed
