import subprocess
import sys
import sysconfig

import pytest

from tests.mutation import trees
from tests.mutation.tools import having, mutant_with, mutation, quick_mutation
from tests.support.scratch import FEATURE


def test_a_survivor_has_its_place_its_diff_and_the_criteria_that_ran_it(project, planted):
    planted(trees.WEAKLY_TESTED)
    project.write(
        {
            "shop.py": trees.FEE + "\n\ndef unused():\n    return 1\n",
            "tests/test_not_locked.py": trees.WELL_TESTED.locked[trees.TESTS],
        }
    )
    before = project.shell("git status --porcelain --ignored; cat shop.py")
    result = mutation(project)
    survivor = mutant_with(result, trees.AT_THE_BOUNDARY)
    assert (survivor["status"], survivor["file"], survivor["line"]) == ("survived", "shop.py", 2)
    assert survivor["diff"] == "-    if kg <= 10:\n+    if kg < 10:"
    assert survivor["criteria"] == ["FR-001", "FR-002"]
    killed = mutant_with(result, "+    return 10")
    assert (killed["by"], killed["criteria"]) == (f"{trees.TESTS}::test_fr_002", ["FR-002"])
    assert mutant_with(result, "+    return 2")["status"] == "not_covered"
    assert (result["verdict"], result["score"]) == ("PASS", 2 / 5)
    assert result["criteria"]["FR-001"] == {"killed": 1, "survived": 2}
    assert project.shell("git status --porcelain --ignored; cat shop.py") == before


@pytest.mark.parametrize(
    "tree", [trees.ONLY_BY_SUBPROCESS, trees.RUNS_ON_IMPORT], ids=["subprocess", "import"]
)
def test_code_that_no_test_calls_directly_is_still_judged(planted, tree):
    result = quick_mutation(planted(tree), "--min-score 1")
    assert len(having(result, "killed")) >= 4


def test_a_decorator_or_a_pragma_hides_no_mutant(planted):
    result = quick_mutation(planted(trees.DECORATED_AND_EXCUSED))
    assert mutant_with(result, "if kg < 10")["status"] == "survived"
    assert mutant_with(result, "+                6,")["diff"] == "-                5,\n+                6,"
    assert mutant_with(result, "+        return 10")["status"] == "killed"


def test_a_test_that_only_fails_out_of_order_kills_nothing(project):
    result = quick_mutation(trees.ORDER_DEPENDENT.plant(project))
    assert mutant_with(result, "+    return 10")["status"] == "survived"


def test_vectors_kill_and_the_golden_offers_one_for_a_survivor(project, planted):
    result = quick_mutation(planted(trees.ONLY_VECTORS_AND_A_GOLDEN))
    assert mutant_with(result, "+    return 10")["by"] == "vector heavy"
    offers = "".join(mutant["vector"] for mutant in having(result, "survived"))
    assert "input: 10\n" in offers
    vectors = f"{FEATURE}/vectors.yaml"
    project.write({vectors: project.read(vectors) + "".join(f"  {line}\n" for line in offers.splitlines())})
    assert quick_mutation(project)["score"] == 1


def test_a_src_layout_installed_editable_in_the_projects_own_environment(project):
    packages = own_environment(project)
    (packages / "shop.pth").write_text(str(project.root / "src"))
    (packages / "only_here.py").write_text("")
    saved_on_windows = "\ufeff" + f"import only_here\n\n\n{trees.FEE}".replace("\n", "\r\n")
    trees.Tree(
        trees.WELL_TESTED.locked,
        {"src/shop/__init__.py": saved_on_windows},
        {"src/shop/__init__.py": trees.SKELETON},
    ).plant(project)
    result = mutation(project)
    assert (result["score"], result["counts"]["killed"]) == (1, 4)
    assert sorted(path.name for path in packages.glob("*.p*")) == ["only_here.py", "shop.pth", "tools.pth"]


def test_only_what_a_change_can_bear_on_is_run_again(project, tmp_path):
    log = tmp_path / "calls"
    project.write({".specify/goldguard.yml": {"confinement_allow": str(log)}})
    noting = (
        f"from shop import fee, tax\n\n\ndef noted(name):\n    return open({str(log)!r}, 'a').write(name)"
    )
    tests = trees.checks("noted('f') and fee(10) == 5", "noted('t') and tax(2) == 4", noting)
    code = trees.FEE + "\n\ndef tax(cents):\n    return cents * 2\n"
    skeleton = trees.SKELETON + "\n\ndef tax(cents):\n    raise NotImplementedError\n"
    trees.Tree({trees.TESTS: tests}, {"shop.py": code}, {"shop.py": skeleton}).plant(project)

    def calls():
        log.write_text("")
        return quick_mutation(project), log.read_text()

    first, all_calls = calls()
    project.write({"README.md": "Prose decides nothing.\n"})
    assert calls() == (first, "")
    project.write({"shop.py": code.replace("cents * 2", "cents + 2")})
    third, some_calls = calls()
    assert some_calls.count("f") == 1 < all_calls.count("f")
    assert mutant_with(third, "cents - 2")["status"] == "killed"


def own_environment(project):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project.root / ".venv"], check=True)
    [packages] = project.root.glob(".venv/lib/*/site-packages")
    (packages / "tools.pth").write_text(sysconfig.get_path("purelib"))
    return packages


@pytest.mark.parametrize("folder", ["src", "lib"])
def test_an_installed_copy_hides_no_mutant_or_is_named_as_the_cause(project, folder):
    installed = own_environment(project) / "shop.py"
    installed.write_text(trees.SKELETON)
    skeleton = {f"{folder}/shop.py": trees.SKELETON, "pyproject.toml": "[project]\nname = 'shop'\n"}
    trees.Tree(trees.WELL_TESTED.locked, {f"{folder}/shop.py": trees.FEE}, skeleton).plant(project)
    installed.write_text(trees.FEE)
    result = mutation(project)
    assert result["score"] == {"src": 1, "lib": None}[folder]
    assert folder == "src" or "installed or built copy" in result["reason"]


def test_a_newly_installed_package_makes_earlier_results_void(project):
    packages = own_environment(project)
    exact = "(fee(10) if __import__('importlib.util').util.find_spec('strict') else fee(1)) == 5"
    trees.Tree({trees.TESTS: trees.checks(exact)}).plant(project)
    assert mutant_with(mutation(project), trees.AT_THE_BOUNDARY)["status"] == "survived"
    (packages / "strict.py").write_text("")
    assert mutant_with(mutation(project), trees.AT_THE_BOUNDARY)["status"] == "killed"
