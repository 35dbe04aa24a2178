import sys

import pytest

from goldguard.core.own_code import project_environment


@pytest.mark.parametrize("beside", [{}, {"__main__.py": ""}], ids=["alone", "beside __main__.py"])
def test_the_checkout_comes_before_an_installed_copy_that_differs(project, tmp_path, monkeypatch, beside):
    installed = tmp_path / "installed"
    installed.mkdir()
    (installed / "shop.py").write_text("FEE = 4\n")
    monkeypatch.setenv("PYTHONPATH", str(installed))
    project.write({"pyproject.toml": "", "src/shop.py": "FEE = 5\n", **beside})
    assert (
        project_environment(project.root, sys.executable)["PYTHONPATH"] == f"{project.root}/src:{installed}"
    )

    project.write({"src/shop.py": "FEE = 4\n"})
    assert project_environment(project.root, sys.executable)["PYTHONPATH"] == str(installed)
