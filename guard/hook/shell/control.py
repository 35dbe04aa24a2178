"""Following loops, once for each value, and conditions, both ways if they cannot be told."""

import os

from goldguard.guard.hook.shell import words
from goldguard.guard.hook.shell.command import Result
from goldguard.guard.hook.shell.globs import matches
from goldguard.guard.hook.shell.interpreter import run_block
from goldguard.guard.hook.shell.state import UNKNOWN, Shell, Stream, silent
from goldguard.guard.hook.shell.syntax import Node, text

FILE_TESTS = {"-e": os.path.exists, "-f": os.path.isfile, "-d": os.path.isdir}


def _round(shell: Shell, loop: Node, stdin: Stream, results: list[Result]) -> bool:
    """Run the loop's body once. False if it leaves the loop."""
    results.append(run_block(shell, loop.children_by_field_name("body"), stdin))
    leaving = shell.leaving
    if leaving in ("break", "continue"):
        shell.leaving = ""
    return leaving in ("", "continue")


def _for(shell: Shell, node: Node, stdin: Stream) -> Result:
    listed = node.children_by_field_name("value")
    results: list[Result] = []
    for value in words.fields(shell, listed) if listed else shell.values("@"):
        shell.assign(text(node.child_by_field_name("variable")), [value])
        if not _round(shell, node, stdin, results):
            break
    return Result(Result.joined(results).output)


def _while(shell: Shell, node: Node, stdin: Stream) -> Result:
    condition = node.children_by_field_name("condition")
    reads = "read" in " ".join(map(text, condition)).split()
    results: list[Result] = []
    for line in stdin().splitlines() if reads else [UNKNOWN]:
        run_block(shell, condition, line.__str__)
        if not _round(shell, node, silent, results):
            break
    return Result(Result.joined(results).output)


def _maybe(shell: Shell, body: list[Node], stdin: Stream) -> Result:
    if not shell.certain_only:
        run_block(shell, body, stdin)
        shell.leaving = ""
    return Result()


def _if(shell: Shell, node: Node, stdin: Stream) -> Result:
    clauses = [child for child in node.children if child.type in ("elif_clause", "else_clause")]
    certain = True
    for clause in [node, *clauses]:
        parts = [child for child in clause.children if child not in clauses]
        then = next((at for at, part in enumerate(parts) if part.type == "then"), 0)
        status = run_block(shell, parts[:then], stdin).status if then else True
        if status and certain:
            return run_block(shell, parts[then:], stdin)
        if status is not False:
            _maybe(shell, parts[then:], stdin)
            certain = False
    return Result(silent) if certain else Result()


def _case(shell: Shell, node: Node, stdin: Stream) -> Result:
    subject = words.value(shell, node.children_by_field_name("value"))
    for item in (child for child in node.children if child.type == "case_item"):
        labels = item.children_by_field_name("value")
        body = [child for child in item.named_children if child not in labels]
        if UNKNOWN in subject:
            _maybe(shell, body, stdin)
        elif any(matches(subject, words.pattern(shell, [label])) for label in labels):
            return run_block(shell, body, stdin)
    return Result()


def _test(shell: Shell, node: Node, stdin: Stream) -> Result:
    return Result(silent, _truth(shell, node.named_children[0]) if node.named_child_count == 1 else None)


def _truth(shell: Shell, node: Node) -> bool | None:
    parts = node.children
    if node.type == "unary_expression" and len(parts) == 2:
        if text(parts[0]) != "!":
            return _unary(shell, text(parts[0]), words.value(shell, parts[1:]))
        inner = _truth(shell, parts[1])
        return None if inner is None else not inner
    if node.type == "binary_expression" and len(parts) == 3 and text(parts[1]) in ("=", "==", "!="):
        left, right = words.value(shell, parts[:1]), words.pattern(shell, parts[2:])
        return None if UNKNOWN in left + right else matches(left, right) != (text(parts[1]) == "!=")
    return None


def _unary(shell: Shell, operator: str, word: str) -> bool | None:
    if UNKNOWN in word:
        return None
    if operator in ("-n", "-z"):
        return bool(word) == (operator == "-n")
    # A file that is missing now may have been made by an earlier command of the line.
    path = shell.path(word)
    return FILE_TESTS[operator](path) if operator in FILE_TESTS and path and os.path.exists(path) else None


STATEMENTS = {
    "for_statement": _for,
    "while_statement": _while,
    "if_statement": _if,
    "case_statement": _case,
    "test_command": _test,
}
