"""`test-vectors.md`: a feature's vectors, for people."""

from goldguard.core import markdown
from goldguard.core.terminal import clipped
from goldguard.golden.comparison.expectations import describe_expected, expected_by
from goldguard.golden.model.outputs import VectorsHeader
from goldguard.golden.model.records import Vector
from goldguard.golden.results.judge import describe_input
from goldguard.golden.results.report import generation_lines


def vector_listing(header: VectorsHeader, vectors: list[Vector], drafts: list[Vector]) -> str:
    vectors = [vector for vector in vectors if vector["origin"] != "generated"]
    sections = [
        f"# Vectors of {markdown.plain(header['feature'])}",
        _table(vectors) if vectors else "There are none.",
    ]
    if header["generated"]:
        lines = generation_lines(header["generated"])
        sections += ["## Generated, in vectors.jsonl", *map(markdown.plain, lines)]
    if drafts:
        sections += ["## Drafts, not run", _table(drafts)]
    if header["dismissed"]:
        rows = ([markdown.plain(str(text)) for text in literal.values()] for literal in header["dismissed"])
        sections += ["## Dismissed literals", markdown.table(["Id", "From", "Reason"], rows)]
    return "\n\n".join(sections) + "\n"


def _table(vectors: list[Vector]) -> str:
    rows = (
        [
            markdown.code_cell(vector["id"]),
            markdown.plain(", ".join(vector["covers"])),
            markdown.plain(vector["target"]),
            markdown.code_cell(clipped(describe_input(vector), 120)),
            markdown.code_cell(clipped(describe_expected(expected_by(vector)) or "as the golden", 120))
            + (" (snapshot)" if vector.get("snapshot") else ""),
            markdown.plain(vector.get("source", "")),
        ]
        for vector in vectors
    )
    return markdown.table(["Id", "Covers", "Target", "Input", "Expected", "From"], rows)
