"""Reading `acceptance-tests.md`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it.rules_block.table import escapedSplit

from goldguard.core.errors import InputError, suggestion
from goldguard.core.files import read_text
from goldguard.core.spec import Block, Criterion, parse_document, stories_of
from goldguard.core.spec.blocks import plain, wording
from goldguard.guard.acceptance.mentions import Mentions
from goldguard.guard.acceptance.sections import Section, by_section, heading_level

Stories = Mapping[str, Sequence[str]]  # The ids of each story's criteria.

PROOF_START, PROOF_END = "<!-- goldguard:proof -->", "<!-- /goldguard:proof -->"
PROOF = re.compile(f"{PROOF_START}.*?{PROOF_END}", re.DOTALL)

_CRITERION_COLUMN = re.compile(r"(?i)crit|krit|requi|exig|anford|^id$|[标標]准|基準|기준")
_TEST_COLUMN = re.compile(r"(?i)test|evidence|prueba|[测測][试試]|テスト|테스트")
_ALREADY_GREEN = re.compile(r"(?i)[(*_`]*already green[*_`]*\s*[:：][*_`]*\s*(.*?)[\s)*_`]*$")
_NOTHING = re.compile(
    r"(?i)\W*(?:none|no (?:\w+ )?conflict|n/?a\b|nothing\W*$"
    r"|aucun|ningun|nenhum|nessun|keine|无|無|なし|없음|$)"
    r"|~~.*~~$|.*\b(?<!not )resolved:"
)
_TICKED = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+\[[xX]\]")


@dataclass(frozen=True)
class TableEntry:
    """A line of the table. `tests` is the cell as typed: Markdown would take `__tests__` for emphasis."""

    line: int
    criteria: list[str]
    tests: str
    already_green: str | None
    column: int = 0  # Of the criteria.


@dataclass(frozen=True)
class Statement:
    """An item under "Not covered" or "Later". `names` are the criteria and stories that it starts with."""

    section: Section
    lines: range
    names: list[str]


@dataclass
class Acceptance:
    """What the file says. `mistakes` are kept and not raised, since only `lock` and `amend` refuse them."""

    path: Path
    rows: list[TableEntry] = field(default_factory=list)
    waivers: dict[str, str] = field(default_factory=dict)
    deferrals: dict[str, str] = field(default_factory=dict)
    statements: list[Statement] = field(default_factory=list)
    open_conflicts: list[str] = field(default_factory=list)
    amendments: str = ""
    equivalent_mutants: list[tuple[int, str]] = field(default_factory=list)
    mistakes: list[InputError] = field(default_factory=list)

    def raise_mistakes(self) -> None:
        if self.mistakes:
            raise self.mistakes[0]


def read_acceptance(path: Path, mentions: Mentions, stories: Stories | None = None) -> Acceptance:
    """The file's content. A missing one is empty: vectors, and ids in test names, can cover a feature."""
    return parse_acceptance(read_text(path) if path.exists() else "", path, mentions, stories)


def acceptance_for(path: Path, criteria: Sequence[Criterion]) -> Acceptance:
    """The file's content, with the names of stories understood."""
    return read_acceptance(path, Mentions(criterion.id for criterion in criteria), stories_of(criteria))


def parse_acceptance(text: str, path: Path, mentions: Mentions, stories: Stories | None = None) -> Acceptance:
    text = PROOF.sub(lambda found: "\n" * found[0].count("\n"), text)
    reader = _Reader(Acceptance(path), text.split("\n"), mentions, stories or {})
    for section, block in by_section(parse_document(text, path).blocks):
        if section == "amendments":
            reader.result.amendments += wording([block]) + "\n"
        elif section == "mutants":
            reader.result.equivalent_mutants += [(lines.start, text) for lines, text in _statements(block)]
        elif section in ("waivers", "later"):
            reader.read_statements(section, block)
        elif block.kind == "table" and (section == "tests" or _maps_tests(block)):
            reader.read_table(block)
        elif section == "conflicts" and not heading_level(block):
            reader.read_conflicts(block)
    return reader.result


@dataclass
class _Reader:
    """Adds what each block says to `result`. `lines` are the file's, as typed."""

    result: Acceptance
    lines: list[str]
    mentions: Mentions
    stories: Stories

    def read_table(self, table: Block) -> None:
        criterion_at = _column(table, _CRITERION_COLUMN, 0)
        test_at = _column(table, _TEST_COLUMN, 0 if criterion_at else 1, besides=criterion_at)
        for row in table.children:
            source = self.lines[row.line - 1].strip("> \t").removeprefix("|")
            typed = escapedSplit(source) + [""] * len(table.cells)
            named = plain(row.cells[criterion_at])
            leading, rest = self.mentions.leading(named)
            criteria = leading or self.mentions.in_name(named)
            if unknown := self.mentions.unknown(re.split(r"[(:]| [-–—] ", named)[0] if leading else rest):
                self._unknown(unknown[0], row.line, self.mentions)
            reasons = (found[1] for cell in typed if (found := _ALREADY_GREEN.search(cell.strip())))
            tests = _ALREADY_GREEN.sub("", typed[test_at].strip()).strip(" ,;-–—")
            if tests and (criteria or _maps_tests(table)):
                excuse = next(reasons, None) or None
                self.result.rows.append(TableEntry(row.line, criteria, tests, excuse, criterion_at))

    def read_statements(self, section: Section, block: Block) -> None:
        mentions = Mentions(self.mentions.ids, self.stories) if self.stories else self.mentions
        reasons = self.result.waivers if section == "waivers" else self.result.deferrals
        for lines, text in _statements(block):
            names, rest = mentions.leading(text)
            in_the_list = rest.lstrip("`, ") if not names or rest.lstrip("`").startswith(",") else ""
            if (unknown := mentions.unknown(rest)) and in_the_list.startswith(unknown[0]):
                self._unknown(unknown[0], lines.start, mentions)
            # A struck-through line was taken back.
            if names and not text.startswith("~~"):
                self.result.statements.append(Statement(section, lines, names))
                ids = (one for name in names for one in self.stories.get(name, [name]))
                reasons |= dict.fromkeys(ids, rest.lstrip("`:：|-–— ") or "no reason given")

    def read_conflicts(self, block: Block) -> None:
        self.result.open_conflicts += [
            text
            for lines, text in _statements(block)
            if not _NOTHING.match(text) and not _TICKED.match(self.lines[lines.start - 1])
        ]

    def _unknown(self, name: str, line: int, mentions: Mentions) -> None:
        remedy = f"{suggestion(name, mentions.ids)} `goldguard criteria` lists them."
        mistake = InputError(f"The spec has no criterion '{name}'.", remedy, self.result.path, line)
        self.result.mistakes.append(mistake)


def _statements(block: Block) -> Iterator[tuple[range, str]]:
    if block.kind in ("list", "table"):
        yield from ((range(item.line, item.end_line + 1), wording([item])) for item in block.children)
    elif block.kind != "code":
        for line, text in enumerate(block.text.split("\n"), block.line):
            yield range(line, line + 1), plain(text)


def _column(table: Block, title: re.Pattern[str], usual: int, besides: int = -1) -> int:
    titled = (at for at, cell in enumerate(table.cells) if at != besides and title.search(plain(cell)))
    return next(titled, usual)


def _maps_tests(table: Block) -> bool:
    criterion_at = _column(table, _CRITERION_COLUMN, -1)
    return criterion_at >= 0 and _column(table, _TEST_COLUMN, -1, besides=criterion_at) >= 0
