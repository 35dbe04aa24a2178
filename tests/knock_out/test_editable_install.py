"""An editable install leads to the knocked-out code, also where the view is a copy."""

import sys
import sysconfig

import pytest

from goldguard.core.confinement import confined
from tests.knock_out.built import build, trials
from tests.support.scratch import FEATURE

FINDER = """import sys, importlib.util
MAPPING = {"cart": %r}
class Finder:
    def find_spec(name, path=None, target=None):
        if name in MAPPING:
            return importlib.util.spec_from_file_location(name, MAPPING[name] + "/__init__.py")
sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("confinement", ["auto", "landlock"])
@pytest.mark.parametrize("install", ["path", "finder"])
def test_it_does_not_answer_with_the_original(project, monkeypatch, install, confinement):
    monkeypatch.setenv(confined.VARIABLE, confinement)
    vectors = {
        "targets": {"cart": {"real_cmd": ["python", "-c", "import cart; print(cart.total())"]}},
        "vectors": [{"id": "total", "target": "cart", "args": [], "output": 6}],
    }
    skeleton = {f"{FEATURE}/vectors.yaml": vectors, ".gitignore": ".venv\n"}
    build(project, skeleton, {"src/cart/__init__.py": "def total():\n    return 6\n"})
    project.run(sys.executable, "-m", "venv", "--without-pip", ".venv", status=0)
    packages = sysconfig.get_path("purelib", "venv", {"base": str(project.root / ".venv")})
    if install == "path":
        project.write({f"{packages}/cart.pth": str(project.root / "src")})
    else:
        finder = {f"{packages}/__editable___cart.py": FINDER % str(project.root / "src/cart")}
        project.write(finder | {f"{packages}/cart.pth": "import __editable___cart"})
    [trial] = trials(project, "", ["vector:total"]).values()
    assert (trial.outcome, trial.message) == ("failed", "not implemented at src/cart/__init__.py:1")
