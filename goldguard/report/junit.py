"""JUnit XML: a suite for each feature, and a case for each check and each criterion."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from goldguard.core.terminal import clipped, printable
from goldguard.report.model import ONLY_DRIFT, UNVERIFIED, WAITING, Report, evidence_line, objections
from goldguard.verdict.criteria import is_gap

_MOST_LINES = 200
_TAGS = {"PASS": "", "OK": ""} | dict.fromkeys(
    ("NOT_RUN", "WAIVED", "DEFERRED", "UNCHECKED", WAITING), "skipped"
)


class Suites:
    """A document with a suite for each feature."""

    def __init__(self) -> None:
        self._root = Element("testsuites", name="goldguard")

    def add(self, feature: str) -> Element:
        return SubElement(self._root, "testsuite", name=_text(feature))

    def xml(self) -> str:
        for group in [*self._root, self._root]:
            for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("skipped", "skipped")):
                group.set(attribute, str(sum(1 for _ in group.iter(tag))))
        indent(self._root)
        return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(self._root, encoding="unicode") + "\n"


def junit_xml(reports: Sequence[Report]) -> str:
    suites = Suites()
    for report in reports:
        suite = suites.add(report.feature)
        for name, check in report.checks.items():
            outcome = "failure" if check.fails else _TAGS[check.status]
            lines = [check.summary, *check.problems, *(report.lock_changes if name == "lock" else [])]
            add_case(suite, f"{report.feature}.checks", name, outcome, check.summary, lines)
        for criterion in report.criteria:
            verdict: str = criterion["verdict"]
            name = f"{criterion['id']}: {clipped(criterion['text'], 120)}"
            if is_gap(criterion) and report.verdict == WAITING:
                verdict, outcome, lines = WAITING, "skipped", []
            elif is_gap(criterion):
                outcome, lines = "failure", objections(criterion)
            else:
                outcome, lines = _TAGS[verdict], list(map(evidence_line, criterion["evidence"]))
            case = add_case(suite, f"{report.feature}.criteria", name, outcome, verdict, lines)
            case.attrib |= {"file": _text(report.spec), "line": str(criterion["line"])}
        if report.verdict == UNVERIFIED:
            add_case(suite, f"{report.feature}.checks", "verdict", "skipped", UNVERIFIED, [ONLY_DRIFT])
        elif report.verdict == "FAIL" and suite.find("*/failure") is None:
            add_case(suite, f"{report.feature}.checks", "verdict", "failure", report.tally, [])
    return suites.xml()


def add_case(suite: Element, group: str, name: str, outcome: str, message: str, lines: list[str]) -> Element:
    case = SubElement(suite, "testcase", classname=_text(group), name=_text(name))
    if outcome:
        SubElement(case, outcome, message=_text(message)).text = _text("\n".join(lines[:_MOST_LINES]))
    elif lines:
        SubElement(case, "system-out").text = _text("\n".join(lines[:_MOST_LINES]))
    return case


def _text(text: str) -> str:
    """Escape what XML cannot spell: most control characters, and these two."""
    return printable(text).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")
