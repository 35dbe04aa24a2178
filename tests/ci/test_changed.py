"""`--changed` leaves a feature out only when the diff plainly cannot reach it."""

import pytest

from goldguard.affected import affected_features
from goldguard.bridge import oracle as bridge
from goldguard.core.project import Project
from goldguard.guard.lock.ledger import Ledger

TARGETS = {
    "1-python": {"call": "shop.cart:total"},
    "2-script": {"real_cmd": "python -m till"},
    "3-node": {"real_cmd": "node web/main.js"},
}
FILES = {
    "shop/__init__.py": "",
    "shop/cart.py": "from shop.money import cents\n",
    "shop/money.py": "",
    "shop/refund.py": "",
    "shop/unused.py": "",
    "till/__main__.py": "from shop.refund import back\nfrom . import drawer\nopen('HELP.md')\n",
    "till/drawer.py": "",
    "web/main.js": "require('./parts')\n",
    "web/parts/index.js": "",
    "README.md": "",
    "HELP.md": "",
}


def affected(project, changes, files=None, **targets):
    for name, target in (TARGETS | targets).items():
        project.write(
            {f"specs/{name}/spec.md": "# x\n", f"specs/{name}/vectors.yaml": {"targets": {"t": target}}}
        )
    project.write(FILES | (files or {})).commit()
    project.write(dict.fromkeys(changes, "changed = 1\n"))
    ledger = Ledger(Project(project.root), bridge)
    return "".join(feature.name[0] for feature in affected_features(ledger.project.features(), ledger, ""))


@pytest.mark.parametrize(
    ("change", "features"),
    [
        ("README.md", ""),
        ("specs/2-script/plan.md", "2"),
        ("shop/money.py", "1"),
        ("till/drawer.py", "2"),
        ("shop/__init__.py", "12"),
        ("web/parts/index.js", "3"),
        ("shop/unused.py", "123"),
        ("HELP.md", "123"),
        ("requirements.txt", "123"),
        (".specify/goldguard-notes.txt", "123"),
    ],
)
def test_a_change_runs_the_features_that_reach_it(project, change, features):
    assert affected(project, [change]) == features


def test_code_that_loads_by_computed_name_could_reach_anything(project):
    assert affected(project, ["till/drawer.py"], {"shop/money.py": "import importlib\n"}) == "12"


def test_a_built_program_could_hold_anything(project):
    assert affected(project, ["shop/money.py"], **{"4-built": {"real_cmd": "./bin/till"}}) == "14"


def test_a_broken_lock_is_never_left_out(locked):
    locked.implement().write({"conftest.py": "import shop.cart\n\nshop.cart.total = sum\n"}).commit()
    assert locked.verify("--changed --base HEAD")["verdict"] == "FAIL"


def test_on_the_main_branch_itself_everything_runs(project):
    assert affected(project, []) == "123"
