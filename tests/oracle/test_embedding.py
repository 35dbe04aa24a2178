"""A project's own tasks.py, noxfile.py and Makefile take in ours."""

from tests.support.oracle import demo, program
from tests.support.tools import needs

TASKS = """
from invoke import Collection, task
from goldguard.tasks import namespace as goldguard

@task
def hello(context):
    print("mine")

namespace = Collection(hello, goldguard)
"""
NOXFILE = """
import nox
import goldguard.sessions

@nox.session(python=False)
def hello(session):
    print("mine")
"""


def test_invoke_keeps_our_exit_codes(project):
    demo(project, real=program("7"), files={"tasks.py": TASKS, "guard/__init__.py": "1 / 0"})
    assert "mine" in project.run("invoke", "hello", "goldguard.drift", status=0).out
    project.run("invoke", "goldguard.drift", "--mode", "strict", status=1)
    project.run("invoke", "goldguard.drift", "--feature", "nope", status=2)


def test_nox_sessions_are_strict_and_stay_out_of_a_bare_nox(project):
    demo(project, files={"noxfile.py": NOXFILE}).run("nox", "-s", "goldguard-drift", status=0)
    project.write({"real.py": program("7")}).run(
        "nox", "-s", "goldguard-drift", "--", "--feature", "001", status=1
    )
    assert "mine" in project.run("nox", status=0).out


@needs("make")
def test_make_keeps_the_projects_default_goal(project):
    demo(project, files={"Makefile": "include $(shell goldguard makefile)\n\nhello:\n\t@echo mine\n"})
    assert "mine" in project.run("make", status=0).out
    assert '"verdict": "PASS"' in project.run("make", "drift", "ARGS=--json", status=0).out
