"""Following a script statement by statement, as a shell would, while only taking notes."""

from goldguard.guard.hook.effects import Effects
from goldguard.guard.hook.shell import state, syntax, words
from goldguard.guard.hook.shell.command import Command, Result
from goldguard.guard.hook.shell.state import MAX_DEPTH, UNKNOWN, Shell, Stream, TooLongError, silent, unknown
from goldguard.guard.hook.shell.syntax import Node, text

CONTROL = ("for_statement", "while_statement", "if_statement", "case_statement", "test_command")


def effects_of(script: str, cwd: str) -> Effects:
    """What the script would do if it were run in the folder."""
    effects = Effects()
    try:
        run_script(Shell(state.SharedState(script, effects), cwd), script)
    except TooLongError:
        return effects
    return effects


def run_script(shell: Shell, script: str, stdin: Stream = unknown) -> Result:
    if shell.depth > MAX_DEPTH or script == UNKNOWN:
        return Result()
    try:
        # The parser stops at a NUL, so an unknown part goes in as a variable that is never set.
        tree = syntax.parse(script.replace(UNKNOWN, "${__unknown}"), shell.shared.heredocs)
    except syntax.TooBigError:
        if shell.depth == 0:
            raise
        return Result()  # a big installer, say: left to the check after the call
    return run_block(shell, tree.named_children, stdin)


def run_block(shell: Shell, nodes: list[Node], stdin: Stream = unknown) -> Result:
    results = []
    for node in nodes:
        if node.is_named and node.type != "comment" and not shell.leaving:
            results.append(_run_list(shell, syntax.flatten(node), stdin))
    return Result.joined(results)


def _run_list(shell: Shell, items: list[syntax.ListItem], stdin: Stream) -> Result:
    pipelines: list[list[syntax.ListItem]] = []
    for item in items:
        if pipelines and item.operator in ("|", "|&"):
            pipelines[-1].append(item)
        else:
            pipelines.append([item])
    results = []
    status: bool | None = None
    for pipeline in pipelines:
        operator = pipeline[0].operator
        if shell.leaving or (operator, status) in (("&&", False), ("||", True)):
            continue
        doubtful = bool(operator) and status is None
        results.append(_run_pipeline(shell, pipeline, stdin))
        status = None if doubtful else results[-1].status
        if doubtful:
            shell.leaving = ""
    return Result(Result.joined(results).output, status)


def _run_pipeline(shell: Shell, pipeline: list[syntax.ListItem], stdin: Stream) -> Result:
    result = Result(stdin)
    for item in pipeline:
        result = _run_item(shell.child() if len(pipeline) > 1 else shell, item, result.output)
    return result


def _run_item(shell: Shell, item: syntax.ListItem, stdin: Stream) -> Result:
    shell.shared.step()
    node, redirects = item.node, item.redirects
    if node is not None and node.type == "command":
        redirects = [child for child in node.children if child.type.endswith("_redirect")] + redirects
    arguments: list[Node] = []
    outputs = []
    for redirect in redirects:
        operator, target, more = _redirect_parts(redirect)
        arguments += more
        if "<" in operator and ">" not in operator:
            stdin = _input(shell, operator, target)
        elif not (operator.endswith(("&", "&-")) and "".join(map(text, target)).strip("0123456789-") == ""):
            outputs += [(operator, shell.path(name)) for name in words.fields(shell, target)]
    result = Result(stdin) if node is None else _run_node(shell, node, arguments, stdin)
    for operator, path in outputs:
        shell.write(path or UNKNOWN, result.output if operator in (">", ">|", "1>") else unknown)
    captured = any(not operator.startswith("2") for operator, _ in outputs)
    return Result(silent, result.status) if captured else result


def _redirect_parts(redirect: Node) -> tuple[str, list[Node], list[Node]]:
    """The operator, its target, and the words after it, which belong to the command."""
    signs = [child for child in redirect.children if not child.is_named or child.type == "file_descriptor"]
    signs = [sign for sign in signs if sign.type != "$"]
    after = syntax.words([part for part in redirect.children if part not in signs and part.type != "ERROR"])
    operator = "".join(map(text, signs)) + (">" if text(redirect).lstrip("0123456789")[:2] == "<>" else "")
    return operator, after[0] if after else [], [node for word in after[1:] for node in word]


def _input(shell: Shell, operator: str, target: list[Node]) -> Stream:
    word = words.value(shell, target)
    number = word.removeprefix(syntax.HEREDOC_PATH)
    if operator.endswith("<<<"):
        return lambda: word + "\n"
    if number != word and number.isdecimal() and int(number) < len(shell.shared.heredocs):
        body = words.heredoc_text(shell, shell.shared.heredocs[int(number)])
        return lambda: body
    path = shell.path(word) or UNKNOWN
    return lambda: shell.read(path)


def _run_node(shell: Shell, node: Node, arguments: list[Node], stdin: Stream) -> Result:
    if node.type == "command":
        return _run_command(shell, node, arguments, stdin)
    if node.type == "variable_assignment":
        _assign(shell, node)
        return Result(silent)
    if node.type == "function_definition":
        shell.functions[text(node.child_by_field_name("name"))] = node
        return Result(silent, True)
    if node.type in CONTROL:
        from goldguard.guard.hook.shell import control

        return control.STATEMENTS[node.type](shell, node, stdin)
    result = run_block(shell.child() if node.type == "subshell" else shell, node.named_children, stdin)
    if node.type == "negated_command" and result.status is not None:
        return Result(result.output, not result.status)
    return result


def _assign(shell: Shell, node: Node) -> None:
    name, right = text(node.children[0]), node.children[2:]
    appends = node.children[1].type == "+="
    if right and right[0].type == "array":
        items = words.fields(shell, [item for item in right[0].named_children if item.type != "comment"])
        shell.assign(name, (shell.values(name) if appends else []) + items)
    else:
        shell.assign(name, ["".join(shell.values(name)[:1] if appends else []) + words.value(shell, right)])


def _run_command(shell: Shell, node: Node, arguments: list[Node], stdin: Stream) -> Result:
    own = [child for child in node.children if not child.type.endswith(("_redirect", "comment"))]
    assignments = [child for child in own if child.type == "variable_assignment"]
    for child in own:
        if child.type == "subshell":  # as in `time (...)`
            run_block(shell.child(), child.named_children, stdin)
    fields = words.patterns(shell, [child for child in own if child not in assignments] + arguments)
    before = {name: shell.variables.get(name) for name in (text(child.children[0]) for child in assignments)}
    for assignment in assignments:
        _assign(shell, assignment)
    result = Command(shell, fields, stdin, globs=True).dispatch() if fields else Result(silent)
    for name, values in before.items():
        shell.variables[name] = values or [UNKNOWN]
    return result
