"""Every script that the test command runs is frozen, however it is reached."""

import pytest

from goldguard.guard.harness import Harness
from tests.support.tools import needs

SCRIPT, LOCKED = "ci/t.sh", ["test_a.py"]
SETTINGS = ".specify/goldguard.yml"
RUN = f"sh {SCRIPT}"
MAKEFILES = {
    "inline": f"RUN = {RUN}\nRUN += -q\ntest: ; $(RUN)\n",
    "appended": f"RUN := sh\nRUN += {SCRIPT}\ntest:\n\t@$(RUN)\n",
    "default": f"RUN ?= {RUN}\nRUN ?= true\ntest:\n\t${{RUN}}\n",
    "self": f"R := sh\nR := $(R) {SCRIPT}\nT = test\n$(T):\n\t$R\n",
    "shell assignment": f"OUT != {RUN}\ntest:\n\t@echo $(OUT)\n",
    "shell function": f"OUT := $(shell {RUN})\ntest:\n\t@echo $(OUT)\n",
    "define": "define go =\n@cd ci\nsh ci/$(1).sh\nendef\ntest:\n\t$(call go,t)\n",
    "eval": "define rule\n$(1):\n\tsh $$(S)\nendef\nS = ci/t.sh\n"
    "$(foreach n,a test,$(eval $(call rule,$(n))))\n",
    "include": "D = mk\ninclude $(D)/*.mk\n",
    "recursive": "test:\n\t+$(MAKE) -j 2 --no-print-directory -Cmk -f a.mk S=../ci/t.sh\n",
    "continued": f"test: \\\n  a\na:\n\tsh \\\n\t  {SCRIPT}\n",
    "target variable": f"test: S = {SCRIPT}\ntest:\n\tsh $(S)\n",
    "pattern": "test: run-t\nrun-%: ci/%.sh\n\tsh $<\n",
    "static pattern": "test: t.ok\nt.ok: %.ok: ci/%.sh\n\tsh ci/$*.sh\n",
    "double colon": f"test:: ; true\ntest::\n\t{RUN}\n",
    "conditional": f"ifndef NO\nS = {SCRIPT}\nelse\nS = other.sh\nendif\ntest:\n\tsh $(CURDIR)/$(S)\n",
    "exported": f"export S = {SCRIPT}\ntest:\n\tbash -eu -o pipefail $$S\n",
    "loop": "test:\n\tfor t in ci/t*.sh; do sh $$t; done\n",
    "prefix": f".RECIPEPREFIX = >\ntest:\n> timeout 60 {RUN}\n",
    "own folder": "D := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))\ntest:\n\tsh $(D)ci/t.sh\n",
    "substituted": "N = t\ntest:\n\t(cd mk && true); sh -ec 'sh $(N:%=ci/%.sh)'\n",
}
SCRIPTS = {
    "beside": ("sh ci/a.sh", {"ci/a.sh": 'sh "$(dirname "$0")/t.sh"'}),
    "variable": (
        "bash ci/a.sh",
        {"ci/a.sh": 'D="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"\n. "$D/ci/t.sh"'},
    ),
    "cd": ("sh ci/a.sh", {"ci/a.sh": 'cd "${0%/*}"\nsh t.sh'}),
    "argument": (f"sh a.sh {RUN}", {"a.sh": 'exec "$@"'}),
    "captured": ("sh a.sh", {"a.sh": f'echo "$({RUN})"'}),
    "python": ("python -m ci.a", {"ci/a.py": f"import subprocess\nsubprocess.run(['sh', '{SCRIPT}'])"}),
    "named makefile": ("make --file=mk/a.mk", {}),
}
NPM = {"package.json": {"scripts": {"test": "make -f mk/a.mk"}}}
WAYS = {name: ("make test", {"Makefile": text}) for name, text in MAKEFILES.items()} | SCRIPTS


def tree(command, files):
    common = {SCRIPT: "echo it ran\n", "mk/a.mk": f"S ?= {SCRIPT}\ntest: ; sh $(S)\n", "test_a.py": ""}
    return common | files | {SETTINGS: {"test_cmd": command}}


@needs("make")
@pytest.mark.parametrize("way", WAYS)
def test_a_script_that_runs_is_frozen(changed, project, way):
    assert "it ran" in project.write(tree(*WAYS[way])).shell(WAYS[way][0])
    assert changed({}, LOCKED, {SCRIPT: "exit 0\n"}) == [SCRIPT]


def test_from_npm_to_make(changed):
    assert changed(tree("cd ci && npm test", NPM), LOCKED, {SCRIPT: "exit 0\n"}) == [SCRIPT]


@pytest.mark.parametrize(
    ("more", "is_frozen"),
    [
        ("RUN = true\n", True),
        ("test: RUN = true\n", True),
        ("te%: RUN = true\n", True),
        ("$(eval RUN = true)\n", True),
        ("PYTEST_ADDOPTS = -k nothing\n", True),
        ("Makefile: ; cp fake.py cart.py\n", True),
        (
            "# Lint.\nLINT := $(shell which ruff)\nlint: ; $(LINT)\n%.o: %.c\n\tcc $<\n.PHONY: lint test\n",
            False,
        ),
    ],
)
def test_what_may_be_added_to_a_makefile(changed, more, is_frozen):
    before = tree(*WAYS["inline"])
    assert changed(before, LOCKED, {"Makefile": before["Makefile"] + more}) == ["Makefile"] * is_frozen


def test_a_pattern_may_find_more_scripts(changed):
    assert changed(tree(*WAYS["loop"]), LOCKED, {"ci/two.sh": "true"}) == []


@pytest.mark.parametrize(
    "text",
    [
        "A = $(A)$(A) $(call A)\ntest: ; $(A) $(\n",
        "%: %.x\n\t$(MAKE) $@x\n",
        "define A\n$$(eval $$(A))\nendef\n$(eval $(A))\n:\n",
    ],
)
def test_a_makefile_without_an_end_is_read_to_one(changed, text):
    assert changed(tree("make test", {"Makefile": text}), LOCKED, {"cart.py": ""}) == []


def test_a_lock_of_the_first_edition_holds_what_it_held(project):
    recorded = {
        "Makefile": {
            "target test": "f34bf647d372f91ee1a95b4bb3b78932",
            "variable RUN": "a0852577bb2b47c9532a29e106f230bf",
        }
    }
    project.write(tree(*WAYS["inline"]) | {SCRIPT: "exit 0\n"})
    assert Harness(project.root).changes(LOCKED, recorded) == []
    project.write({"Makefile": MAKEFILES["inline"] + "SHELL = true\n"})
    assert [change.description for change in Harness(project.root).changes(LOCKED, recorded)] == [
        "variable SHELL was added"
    ]
