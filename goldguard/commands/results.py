"""How a checking command ends, for one feature or for all."""

from collections.abc import Mapping

from goldguard.core.artifacts import Record
from goldguard.core.errors import CheckFailed, InputError
from goldguard.core.terminal import counted, note, print_json, say


def refuse_both(every: bool, narrowed: object) -> None:
    if every and narrowed:
        raise InputError("--all takes everything.", "Drop --all, or the options that narrow the run.")


def over_features(results: Mapping[str, Record], as_json: bool, if_none: str) -> Record:
    """The result of `--all`. With no feature to check, nothing has passed."""
    passed = sum(result["verdict"] == "PASS" for result in results.values())
    verdict = "PASS" if results and passed == len(results) else "FAIL"
    if not results:
        note(f"{if_none}, so nothing was checked.", "red")
    elif not as_json:
        say(f"\n{verdict}  {passed} of {counted(len(results), 'feature')} passed", "bold")
    return {"verdict": verdict, "features": dict(results)}


def conclude(result: Record, as_json: bool) -> None:
    if as_json:
        print_json(result)
    if result["verdict"] != "PASS":
        raise CheckFailed
