"""One test in each language, and the draft of a lock that takes it."""

import textwrap
import time

from goldguard.guard.dependencies.patterns import files_fitting
from goldguard.guard.lock.draft import Draft
from goldguard.guard.lock.held_files import RunFacts, complete_files
from goldguard.guard.lock.model import Check, Content
from goldguard.guard.source.disk import Disk
from goldguard.guard.suites import Case
from tests.support.cart import FOLDER

PY, JS, GO = "tests/test_fare.py", "web/fare.test.js", "fare/fare_test.go"
JAVA, RUST = "src/test/java/FareTest.java", "tests/accept.rs"


def py(body, top="", parameters=""):
    head = "from pathlib import Path\nfrom fare import *\nHERE = Path(__file__).parent\nROOT = HERE.parent\n"
    return {PY: f"{head}{top}\ndef test_cap({parameters}):\n{textwrap.indent(body, '    ')}\n"}


def js(body, top=""):
    return {JS: f'import {{ fare }} from "./fare.js";\n{top}\ntest("cap", async (t) => {{\n{body}\n}});\n'}


def go(body, top=""):
    return {GO: f"package fare\n{top}\nfunc TestCap(t *testing.T) {{\n{body}\n}}\n"}


def drafted(project, files):
    test = next(iter(files))
    name = {PY: "test_cap", GO: "TestCap"}.get(test, "cap")
    project.write(files | {f"{FOLDER}/spec.md": "", "web/package.json": "{}"})
    case = Case(f"{test}::{name}", test, name, "failed")
    content = Content(tests={case.id: Check(file=test, criteria=[], red=True, proof="")})
    draft = Draft(project.feature(), content, set(), {case.id: case})
    complete_files(draft, RunFacts([], [], time.time_ns()))
    return draft


GO_READ = "want, err := os.ReadFile({})\nif err != nil {{\nt.Fatal(err)\n}}\n"
GO_COMPARE = GO_READ + 'if got := Fare(90); got != string(want) {{\nt.Errorf("wrong")\n}}'


def names(table):
    return [f"{at}-{name}" for at, (name, _) in enumerate(table)]


def appears(project, draft, name):
    project.write({name: "1"})
    return name in files_fitting(Disk(project.root), draft.content.no_new_files)
