"""Asks mutmut for the mutants of some files, and makes a version of each that records what runs.

A program of its own, since mutmut reads its settings from the current folder and takes long to load.
stdin holds the request, and stdout gets the answer, both as JSON.
"""

import json
import re
import sys
import warnings
from collections.abc import Iterator

import libcst as cst
from libcst.metadata import MetadataWrapper
from mutmut.mutation.file_mutation import Mutation, MutationVisitor
from mutmut.mutation.mutators import mutation_operators
from mutmut.mutation.pragma_handling import IgnoredCode

from goldguard.guard.languages.python.mutation.messages import ExaminedFile, PlacedEdit
from goldguard.guard.languages.python.mutation.probes import Prober
from goldguard.guard.mutation.mutant import Mutant, offset_of

# A named parameter, and text in quotes, do mind.
_PLAIN_SQL = re.compile(
    r"""(?i)\s*(?:(?:insert|delete) (?:into|from)|update \w+ set|select \* from)\b[^"'`:%]*"""
)


class _Visitor(MutationVisitor):
    def _skip_node_and_children(self, node: cst.CSTNode) -> bool:
        # mutmut passes over decorated functions because it has to copy them. We edit them in place.
        is_decorated = isinstance(node, cst.FunctionDef) and bool(node.decorators)
        return not is_decorated and super()._skip_node_and_children(node)


def examine(file: str, source: str, lines: set[int], hits_file: str, first_probe: int) -> ExaminedFile:
    wrapper = MetadataWrapper(cst.parse_module(source), unsafe_skip_copy=True)
    # A `no mutate` pragma is not followed: it would let the code's author waive its mutants.
    visitor = _Visitor(mutation_operators, IgnoredCode(set(), set(), set()), lines)
    wrapper.visit(visitor)
    prober = Prober(hits_file, first_probe)
    probed = wrapper.visit(prober).code
    mutants: list[PlacedEdit] = []
    for mutation in visitor.mutations:
        span = mutation.source_span
        if (
            span
            and not _recases_sql(mutation)
            and (place := prober.place_of((span.start_line, span.start_column)))
        ):
            start = offset_of(source, span.start_line) + span.start_column
            mutant = _as_edit(file, source, wrapper.module, mutation, start)
            mutants.append({"edit": (mutant.start, mutant.end, mutant.text), **place})
    return {"probed": probed, "functions": prober.functions, "mutants": mutants}


def _recases_sql(mutation: Mutation) -> bool:
    """True if only the letter case of a statement changes, which a database does not mind outside quotes."""
    old, new = mutation.original_node, mutation.mutated_node
    if not (isinstance(old, cst.SimpleString) and isinstance(new, cst.SimpleString)):
        return False
    return old.value.lower() == new.value.lower() and bool(_PLAIN_SQL.fullmatch(old.raw_value))


def _as_edit(file: str, source: str, module: cst.Module, mutation: Mutation, start: int) -> Mutant:
    for old, new in _versions(module, mutation):
        end = start + len(old)
        at = start if source.startswith(old, start) else source.find(old, max(0, start - len(old) + 1), end)
        if at == start or (at >= 0 and source.count(old, at, end) == 1):
            return Mutant.trimmed(file, source, at, at + len(old), new)
    whole = module.deep_replace(mutation.original_node, mutation.mutated_node)
    assert isinstance(whole, cst.Module)
    return Mutant.trimmed(file, source, 0, len(source), whole.code)


def _versions(module: cst.Module, mutation: Mutation) -> Iterator[tuple[str, str]]:
    """Text before and after, from the node outward: on its own, a node loses its lines' indentation."""
    yield module.code_for_node(mutation.original_node), module.code_for_node(mutation.mutated_node)
    if (function := mutation.contained_by_top_level_function) and function in module.body:
        mutated = function.deep_replace(mutation.original_node, mutation.mutated_node)
        assert isinstance(mutated, cst.CSTNode)
        yield module.code_for_node(function), module.code_for_node(mutated)


def main() -> None:
    warnings.simplefilter("ignore")
    request = json.load(sys.stdin)
    answer: dict[str, ExaminedFile] = {}
    probes = 0
    for file, (source, lines) in request["sources"].items():
        try:
            answer[file] = examine(file, source, set(lines), request["hits"], probes)
        except (cst.ParserSyntaxError, RecursionError) as error:
            sys.exit(f"it cannot read {file}: {str(error).splitlines()[0]}")
        probes += sum(len(function["probes"]) for function in answer[file]["functions"])
    print("\n" + json.dumps(answer))


if __name__ == "__main__":
    main()
