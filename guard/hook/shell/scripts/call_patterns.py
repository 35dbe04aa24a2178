"""File writes in JavaScript, Ruby, Perl and PHP, found by the shape of the call.

One rough tokenizer serves all four, where a grammar would serve only one.
"""

import os
import re

from goldguard.guard.hook.shell.command import Command
from goldguard.guard.hook.shell.state import UNKNOWN

# For each shell command, the functions that do the same.
CALLS = {
    "tee": r"(?:write|append|output)(?:Text)?(?:File|Json)(?:Sync)?|createWriteStream|truncate(?:Sync)?"
    r"|(?:File|IO|Bun)\.(?:bin)?write|file_put_contents",
    "rm -r": r"unlink(?:Sync)?|rm(?:dir)?(?:Sync)?|rm_r?f?|removeSync|(?:File|Deno)\.(?:delete|remove)",
    "mv": r"rename(?:Sync)?|moveSync|FileUtils\.mv",
    "cp": r"copyFile(?:Sync)?|cp(?:Sync|_r)?|copy(?:Sync)?",
    "sh -c": r"execSync|system",
    "open": r"f?open(?:Sync)?|File\.new",
}
STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|`(?:[^`\\]|\\.)*+`"""
TOKEN = rf"{STRING}|//[^\n]*|[$\w]+(?:\.[A-Za-z_]\w*)*(?:\[\d\])?|=>|[=!]=+|\S|\n"
MAX_EXPRESSION_TOKENS = 200
MAX_NAME_LENGTH = 100
MAX_VALUES = 100


def follow(command: Command, source: str, name: str, args: list[str]) -> None:
    first = 1 if name == "-e" else 2
    known = {"__dirname": [command.folder(os.path.dirname(name))], "process.cwd": ["."]}
    for at, word in enumerate(args):
        known |= {key: [word] for key in (f"process.argv[{at + first}]", f"ARGV[{at}]", f"$ARGV[{at}]")}
    calls = re.compile(r"(?:[$\w.]+\.)?(?:" + "|".join(f"({shape})" for shape in CALLS.values()) + ")")
    tokens = [token for token in re.findall(TOKEN, source) if not token.startswith("//")]
    for at, token in enumerate(tokens):
        following = tokens[at + 1 : at + 2]
        if following in (["="], ["of"]):
            known[token] = _values(_arguments(tokens[at + 2 : at + MAX_EXPRESSION_TOKENS])[0], known)
        elif token == "forEach" or token.endswith(".forEach"):
            start = max(at - MAX_EXPRESSION_TOKENS, 0)
            opened = [place for place in range(start, at) if tokens[place] == "["]
            listed = tokens[opened[-1] : at] if token == "forEach" and opened else [token.partition(".")[0]]
            parameters = [word for word in tokens[at + 1 : at + 4] if word != "("]
            known |= dict.fromkeys(parameters[:1], _values(listed, known))
        elif len(token) < MAX_NAME_LENGTH and (call := calls.fullmatch(token)):
            bracketed = following == ["("]
            inside = tokens[at + (2 if bracketed else 1) : at + MAX_EXPRESSION_TOKENS]
            arguments = [_values(part, known) for part in _arguments(inside, bracketed)]
            _call(command, list(CALLS)[(call.lastindex or 1) - 1], arguments)


def _call(command: Command, like: str, arguments: list[list[str]]) -> None:
    second, third = ([*arguments, [UNKNOWN], [UNKNOWN]][at][0] for at in (1, 2))
    if like != "open":
        for path in arguments[0]:
            command.run([like, path, second] if like in ("mv", "cp") else [*like.split(), path])
    elif second.startswith((">", "+<")):  # Perl: open(F, '>', path) or open(F, '>path')
        command.write(second.lstrip("+<> ") or third)
    elif len(second) <= 3 and set(second) & set("wa+"):
        command.write(*arguments[0])


def _arguments(tokens: list[str], bracketed: bool = False) -> list[list[str]]:
    """The comma-separated expressions up to the closing bracket or the statement's end."""
    parts: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth < 0 or (depth == 0 and (token in (";", "or", "||") or (token == "\n" and not bracketed))):
            break
        if token == "," and depth == 0:
            parts.append([])
        elif token != "\n":
            parts[-1].append(token)
    return parts


def _values(tokens: list[str], known: dict[str, list[str]]) -> list[str]:
    """The texts that a literal, a variable, a list, a sum or a `join(...)` of those can be."""
    if tokens[:1] == ["["]:
        parts = filter(None, _arguments(tokens[1:]))
        return [value for part in parts for value in _values(part, known)] or [UNKNOWN]
    if tokens[:1] == ["require"] and tokens[4:5] == ["."]:
        tokens = tokens[5:]
    if tokens[1:2] == ["("] and tokens[0].rpartition(".")[2] in ("join", "resolve"):
        return _joined([_values(part, known) for part in _arguments(tokens[2:])], "/")
    tokens = [token for token in tokens if token not in ("(", ")")] if "process.cwd" in tokens else tokens
    if not tokens or any(token not in ("+", ".") for token in tokens[1::2]):
        return [UNKNOWN]
    return _joined([_single(token, known) for token in tokens[::2]], "")


def _single(token: str, known: dict[str, list[str]]) -> list[str]:
    if token[0] not in "'\"`":
        return known.get(token, [UNKNOWN])
    pieces = re.split(r"[$#]\{([^{}]*)\}|(\$\w+)", token[1:-1]) if token[0] != "'" else [token[1:-1]]
    parts = [known.get(piece, [UNKNOWN]) if at % 3 else [piece] for at, piece in enumerate(pieces) if piece]
    return _joined(parts, "")


def _joined(parts: list[list[str]], glue: str) -> list[str]:
    results = parts[0] if parts else [""]
    for choices in parts[1:]:
        results = [(start + glue + end)[:4096] for start in results for end in choices][:MAX_VALUES]
    return results
