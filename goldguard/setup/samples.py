"""Sample payloads, as each agent sends them to its hook, for `doctor` to try an installed one with."""

from typing import Any, NamedTuple


class Tools(NamedTuple):
    """An agent's shell tool, its tool that writes a file, and that tool's key for the path."""

    shell: str
    write: str
    path_key: str


TOOLS = {
    "claude": Tools("Bash", "Write", "file_path"),
    "codex": Tools("Bash", "apply_patch", ""),
    "gemini": Tools("run_shell_command", "write_file", "file_path"),
    "copilot": Tools("bash", "create", "path"),
    "cursor": Tools("Shell", "Write", "file_path"),
    "opencode": Tools("bash", "write", "filePath"),
}
AGENTS = tuple(TOOLS)


def sample_payload(
    agent: str, cwd: str, *, write: str = "", command: str = "", after: bool = False, call_id: str = "sample"
) -> dict[str, Any]:
    """A call that writes the file at the absolute path `write`, or runs `command`."""
    shell_tool, write_tool, path_key = TOOLS[agent]
    patch = f"*** Begin Patch\n*** Add File: {write}\n+sample\n*** End Patch\n"
    writing = {path_key: write, "content": "sample\n"} if path_key else {"command": patch}
    tool, arguments = (write_tool, writing) if write else (shell_tool, {"command": command})
    if agent == "opencode":
        call = {"tool": tool, "sessionID": "sample", "callID": call_id}
        if after:
            return {"cwd": cwd, "input": call | {"args": arguments}, "output": {"output": ""}}
        return {"cwd": cwd, "input": call, "output": {"args": arguments}}
    if agent == "copilot":
        result = {"toolResult": {"resultType": "success"}} if after else {}
        common = {"sessionId": "sample", "timestamp": 0, "cwd": cwd}
        return {**common, "toolName": tool, "toolArgs": arguments, **result}
    event, gemini_event = ("PostToolUse", "AfterTool") if after else ("PreToolUse", "BeforeTool")
    own: dict[str, dict[str, Any]] = {
        "claude": {"tool_use_id": call_id},
        "codex": {"tool_use_id": call_id, "turn_id": "sample"},
        "gemini": {"hook_event_name": gemini_event, "timestamp": "1970-01-01T00:00:00Z"},
        "cursor": {"hook_event_name": "p" + event[1:], "conversation_id": "sample", "workspace_roots": [cwd]},
    }
    common = {"session_id": "sample", "cwd": cwd, "hook_event_name": event}
    return common | {"tool_name": tool, "tool_input": arguments} | own[agent]
