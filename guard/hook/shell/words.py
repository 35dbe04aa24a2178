"""Word expansion: quotes, variables and substitutions. Braces and globs are in `globs`."""

from goldguard.guard.hook.shell import syntax
from goldguard.guard.hook.shell.state import UNKNOWN, Shell, bounded
from goldguard.guard.hook.shell.syntax import Node, text

# Quoted characters are swapped for private ones until braces and globs are done.
SPECIAL = "*?[]{},~"
PRIVATE = "".join(chr(0x10FF00 + number) for number in range(len(SPECIAL)))
QUOTE = str.maketrans(SPECIAL, PRIVATE)
UNQUOTE = str.maketrans(PRIVATE, SPECIAL)
FIELD_BREAK = "\U0010ff10"
EMPTY = "\U0010ff11"  # keeps "" from vanishing like an unquoted empty variable
EXPANSIONS = ("simple_expansion", "expansion", "command_substitution", "arithmetic_expansion")


def patterns(shell: Shell, nodes: list[Node]) -> list[str]:
    """The fields that the nodes give, with their globs still to be matched."""
    fields = []
    for word in syntax.words(nodes):
        expanded = _expand(shell, word, split=True)
        if "{" in expanded:
            from goldguard.guard.hook.shell.globs import expand_braces

            expanded = FIELD_BREAK.join(expand_braces(expanded))
        fields += [field.replace(EMPTY, "") for field in expanded.split(FIELD_BREAK) if field]
    return fields


def matched(shell: Shell, fields: list[str]) -> list[str]:
    found = []
    for field in fields:
        names = []
        if "*" in field or "?" in field or "[" in field:
            from goldguard.guard.hook.shell.globs import glob

            names = glob(shell.cwd, field)
        found += names or [field.translate(UNQUOTE)]
    return found


def fields(shell: Shell, nodes: list[Node]) -> list[str]:
    return matched(shell, patterns(shell, nodes))


def pattern(shell: Shell, nodes: list[Node]) -> str:
    return _expand(shell, nodes, split=False).replace(FIELD_BREAK, " ").replace(EMPTY, "")


def value(shell: Shell, nodes: list[Node]) -> str:
    """One string, unsplit and unglobbed, as on the right of an assignment."""
    return pattern(shell, nodes).translate(UNQUOTE)


def heredoc_text(shell: Shell, heredoc: syntax.Heredoc) -> str:
    small = len(heredoc.body) < syntax.MAX_SCRIPT_BYTES // 4
    if not (small and heredoc.expands and ("$" in heredoc.body or "`" in heredoc.body)):
        return heredoc.body
    quote = "\U0010ff12"
    tree = syntax.parse(': "' + heredoc.body.replace('"', quote) + '"', shell.shared.heredocs)
    if tree.has_error:
        return heredoc.body
    return value(shell, tree.children[0].children[1:]).replace(quote, '"')


def unescaped(word: str) -> str:
    """The text with `\\n` and its like read, as `printf` and `$'...'` do."""
    for escape, character in (("\\n", "\n"), ("\\t", "\t"), ("\\0", "\n"), ("\\'", "'")):
        word = word.replace(escape, character)
    return word


def _expand(shell: Shell, nodes: list[Node], split: bool) -> str:
    leaves = [leaf for node in nodes for leaf in _leaves(node)]
    pieces: list[str] = []
    for before, leaf in zip([None, *leaves], leaves, strict=False):
        if before is not None and before.type == "$" and leaf.type in ("word", "number"):
            pieces[-1:] = [_split_variable(shell, text(leaf))]
        elif leaf.type in EXPANSIONS:
            result = _substitute(shell, leaf)
            pieces.append(_split(result) if split else result)
        else:
            pieces.append(_literal(shell, leaf))
    word = bounded("".join(pieces))
    return shell.values("HOME")[0] + word[1:] if word == "~" or word.startswith("~/") else word


def _leaves(node: Node) -> list[Node]:
    if node.type in ("concatenation", "command_name", "translated_string"):
        return [leaf for child in node.children for leaf in _leaves(child)]
    return [node]


def _split(result: str) -> str:
    inert_braces = result.translate({ord(brace): QUOTE[ord(brace)] for brace in "{},"})
    return FIELD_BREAK.join(f"{UNKNOWN}{inert_braces}{UNKNOWN}".split())[1:-1]


def _split_variable(shell: Shell, word: str) -> str:
    """The value of a word that the grammar has split from its `$`."""
    length = next((at for at, sign in enumerate(word) if not (sign.isalnum() or sign == "_")), len(word))
    return "".join(shell.values(word[:length])[:1]) + word[length:]


def _literal(shell: Shell, node: Node) -> str:
    source = text(node)
    if node.type == "raw_string":
        return EMPTY + source[1:-1].translate(QUOTE)
    if node.type == "ansi_c_string":
        return EMPTY + unescaped(source[2:-1]).translate(QUOTE)
    if node.type == "string":
        return _double_quoted(shell, node).translate(QUOTE)
    if node.type == "process_substitution":
        from goldguard.guard.hook.shell.interpreter import run_block

        path = f"/dev/substitution/{len(shell.shared.contents)}"
        shell.shared.contents[path] = run_block(shell.child(), node.named_children).output
        return path
    return _without_backslashes(source, None)


def _double_quoted(shell: Shell, node: Node) -> str:
    source, pieces, at = node.text or b"", [], 1
    if source == b'"$@"':
        return FIELD_BREAK.join(EMPTY + argument for argument in shell.values("@"))
    for child in node.children:
        if child.type in EXPANSIONS:
            own = child.text or b""
            start = child.start_byte - node.start_byte + len(own) - len(own.lstrip())
            pieces += [_quoted_text(source[at:start]), _substitute(shell, child)]
            at = child.end_byte - node.start_byte
    return EMPTY + "".join(pieces) + _quoted_text(source[at:-1])


def _quoted_text(source: bytes) -> str:
    return _without_backslashes(source.decode("utf-8", "replace"), '$`"\n')


def _without_backslashes(source: str, escapable: str | None) -> str:
    parts = []
    for part in source.split("\\\\"):
        first, *rest = part.split("\\")
        for piece in rest:
            if escapable is not None and piece[:1] not in escapable:
                first += "\\" + piece
            else:
                first += piece[:1].strip("\n").translate(QUOTE) + piece[1:]
        parts.append(first)
    return "\\".join(parts)


def _substitute(shell: Shell, node: Node) -> str:
    if node.type == "command_substitution":
        from goldguard.guard.hook.shell.interpreter import run_block

        return bounded(run_block(shell.child(), node.named_children).output().rstrip("\n"))
    if node.type == "simple_expansion":
        name = text(node).strip()[1:]
        values = shell.values(name)
        return FIELD_BREAK.join(values if name in ("@", "*") else values[:1])
    if node.type == "expansion":
        from goldguard.guard.hook.shell.parameters import expand_parameter

        return expand_parameter(shell, node)
    return UNKNOWN
