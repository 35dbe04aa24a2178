"""`goldguard-hook`: a payload on stdin; exit 0 to allow, or exit 2 with the reason on stderr."""

import gc
import os
import sys

MAX_PAYLOAD_BYTES = 64 * 2**20
DENY = 2


def respond(raw: str) -> tuple[int, str, str]:
    """The exit status, stdout and stderr for a payload."""
    if os.environ.get("TESTS_UNLOCKED") == "1":
        return 0, "", ""
    agent, after = "", False
    try:
        from goldguard.core.light import fastjson
        from goldguard.guard.hook import decide, payload

        if not (fields := fastjson.read_object(raw)):
            raise ValueError(f"stdin is not a JSON object of at most {MAX_PAYLOAD_BYTES // 2**20} MB")
        call = payload.Call(fields)
        agent, after = call.agent, call.after
        reason, faults = decide.decide(call)
    except Exception as error:
        reason, faults = _after_failure(error, raw)
    if not reason and not faults:
        return 0, "", ""
    message = "\n".join(filter(None, [reason, *(f"goldguard: {fault}" for fault in faults)]))
    return DENY if reason else 0, _structured(agent, after, bool(reason), message), message + "\n"


def _after_failure(error: Exception, raw: str) -> tuple[str, list[str]]:
    try:
        from goldguard.guard.hook.fallback import cautious_answer

        return cautious_answer(raw, error)
    except Exception:
        # Not even the paths can be told, as with a half-removed install.
        risky = any(word in raw for word in ("test", "spec", "lock.json", "settings", "hooks"))
        reason = "goldguard: this call may touch a locked file, and cannot be checked now." if risky else ""
        return reason, [f"The hook failed ({error!r}). Ask a person to install goldguard again."]


def _structured(agent: str, after: bool, denied: bool, message: str) -> str:
    """The message again, for agents that would not show stderr."""
    if not denied:
        fields = {"systemMessage": message}
    elif agent not in ("copilot", "cursor"):
        return ""
    elif after:
        fields = {"additionalContext" if agent == "copilot" else "additional_context": message}
    elif agent == "copilot":
        fields = {"permissionDecision": "deny", "permissionDecisionReason": message}
    else:
        fields = {"permission": "deny", "user_message": message, "agent_message": message}
    import json

    return json.dumps(fields) + "\n"


def main() -> None:
    gc.disable()
    if sys.stdin.isatty():
        sys.exit(
            "goldguard-hook reads a coding agent's payload on stdin. `goldguard doctor` tries it for you."
        )
    status, out, err = respond(sys.stdin.buffer.read(MAX_PAYLOAD_BYTES).decode("utf-8", "replace"))
    for stream, text in ((sys.stdout, out), (sys.stderr, err)):
        stream.buffer.write(text.encode("utf-8", "backslashreplace"))
        stream.flush()
    os._exit(status)  # tearing the interpreter down would add a tenth to each call
