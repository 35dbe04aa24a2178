"""`suggestions.md`: the snapshots that wait for a person, and the model's goldens that were not written."""

from goldguard.core import markdown
from goldguard.core.artifacts import Workspace
from goldguard.core.values import spelled
from goldguard.golden.model.outputs import (
    SKIPPED_GOLDENS,
    SNAPSHOTS,
    SUGGESTIONS,
    SkippedGolden,
    Snapshots,
    Suggestion,
)

WARNING = "A snapshot is what the code does now, which is not necessarily what is correct."


def read_suggestions(workspace: Workspace) -> dict[str, Suggestion]:
    content = workspace.read_if_fresh(SNAPSHOTS)
    return content["snapshots"] if content else {}


def write_suggestions(workspace: Workspace) -> None:
    snapshots = read_suggestions(workspace)
    offered = {name: suggestion for name, suggestion in snapshots.items() if "value" in suggestion}
    sections = [f"{WARNING} Run `goldguard approve` to go through them."] if offered else []
    for name, suggestion in offered.items():
        lines = [f"covers  {', '.join(suggestion['covers']) or 'no criterion'}"]
        lines += [f"input   {suggestion['input']}", f"output  {spelled(suggestion['value'])}"]
        sections += [f"## SNAPSHOT_PENDING {markdown.code(name)}", markdown.fenced("\n".join(lines))]
    for target, skipped in _skipped(workspace).items():
        sections += [f"## SKIPPED golden for {markdown.code(target)}"]
        sections += [markdown.fenced("\n".join(skipped["problems"]))]
        sections += [markdown.fenced(skipped["code"].rstrip(), "python")] if skipped["code"] else []
    if sections:
        title = f"# Suggestions for {markdown.plain(workspace.feature.name)}"
        workspace.write_text(SUGGESTIONS, "\n\n".join([title, *sections]) + "\n")
    else:
        workspace.discard(SUGGESTIONS)


def note_golden(workspace: Workspace, target: str, problems: list[str], code: str = "") -> None:
    """Say why the target's golden was skipped or, with no problems, that it no longer is."""
    skipped = _skipped(workspace) | {target: SkippedGolden(problems=problems, code=code)}
    workspace.write(SKIPPED_GOLDENS, {"skipped": {k: v for k, v in skipped.items() if v["problems"]}}, {})
    write_suggestions(workspace)


def forget_snapshots(workspace: Workspace, approved: list[str]) -> None:
    if content := workspace.read_if_fresh(SNAPSHOTS):
        left = {name: item for name, item in content["snapshots"].items() if name not in approved}
        workspace.write(SNAPSHOTS, Snapshots(snapshots=left), content["inputs"])
    write_suggestions(workspace)


def _skipped(workspace: Workspace) -> dict[str, SkippedGolden]:
    return (workspace.read_if_fresh(SKIPPED_GOLDENS) or {}).get("skipped", {})
