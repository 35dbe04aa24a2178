"""Small model-written projects whose tests name no criterion, each with the right links beside it.

A line of the files in this folder is one of:

    project NAME LANGUAGE                         the language of its specs
    feature FOLDER
    story TITLE => PATH                           with the file that its task names, if any
    AC TEXT => NAMES, or FR TEXT => NAMES         with parts of the names of the right tests, if any
    file PATH FEATURE SOURCE                      the number of the feature whose commit brings it, or -
    - NAME | BODY                                 a test in that file
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Sample:
    """`commits` has the files that each feature brings, and `answers` the right tests by criterion."""

    name: str
    language: str
    commits: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(lambda: defaultdict(str)))
    answers: dict[tuple[str, str], list[str]] = field(default_factory=dict)


def samples(name: str) -> Iterator[Sample]:
    for text in ("\n" + (Path(__file__).parent / f"{name}.txt").read_text("utf-8")).split("\nproject ")[1:]:
        heading, *lines = filter(None, text.split("\n"))
        title, language = heading.split()
        sample = Sample(title, language)
        _read_specs(sample, lines)
        _read_tests(sample, lines)
        yield sample


def _read_specs(sample: Sample, lines: list[str]) -> None:
    feature, files, story, scenario, requirement = "", dict[str, str](), 0, 0, 0
    for kind, _, rest in (line.partition(" ") for line in lines):
        text, _, answer = rest.partition(" => ")
        spec, tasks, names = f"specs/{feature}/spec.md", f"specs/{feature}/tasks.md", answer.split(", ")
        if kind == "feature":
            feature, files, story, requirement = text, sample.commits[text[:3]], 0, 0
        elif kind == "story":
            story, scenario = story + 1, 0
            files[spec] += f"\n### User Story {story} - {text} (Priority: P{story})\n\n"
            files[spec] += "**Acceptance Scenarios**:\n\n"
            files[tasks] += f"- [X] T{story:03} [US{story}] {text} {answer}\n"
        elif kind == "AC":
            scenario += 1
            files[spec] += f"{scenario}. {text}\n"
            sample.answers[feature, f"US{story}/AC{scenario}"] = names if answer else []
        elif kind == "FR":
            requirement += 1
            files[spec] += (
                "\n## Requirements\n\n" * (requirement == 1) + f"- **FR-{requirement:03}**: {text}\n"
            )
            sample.answers[feature, f"FR-{requirement:03}"] = names if answer else []


def _read_tests(sample: Sample, lines: list[str]) -> None:
    path, files = "", dict[str, str]()
    for kind, _, rest in (line.partition(" ") for line in lines):
        if kind == "file":
            path, feature, source = rest.split()
            files = sample.commits[feature]
            files[source], files[path] = "\n", "package sample\n" * path.endswith(".go")
        elif kind == "-":
            name, _, body = rest.partition(" | ")
            if path.endswith(".py"):
                files[path] += f"\ndef test_{name}():\n    {body}\n"
            elif path.endswith(".go"):
                files[path] += f"\nfunc Test{name}(t *testing.T) {{\n\t{body}\n}}\n"
            else:
                files[path] += f'\ntest("{name}", async () => {{\n  {body};\n}});\n'
