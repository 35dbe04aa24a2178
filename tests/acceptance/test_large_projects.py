import shutil

from tests.acceptance.shop import FEATURE, RIGHT, feature_files, program, shop
from tests.support.scratch import Scratch

SHARDS = ".specify/goldguard/001-double/shards"


def machine(project, name):
    return Scratch(shutil.copytree(project.root, project.root.parent / name))


def statuses(result):
    return {vector["id"]: vector["status"] for vector in result["vectors"]}


def test_shards_merge_into_one_run(project):
    """US3/AC1"""
    golden = "def execute(x):\n    return x * 2\n"
    shop(project, "x * 2 + (x % 3 == 0)", large=8).write({f"{FEATURE}/golden/default.py": golden})
    project.write({".specify/goldguard.yml": "fuzz: 12\n"}).commit()
    merging = machine(project, "merging")
    for index in (1, 2):
        part = machine(project, f"part{index}")
        part.goldguard(f"drift --shard {index}/2", status=0)
        shutil.copytree(part.root / SHARDS, merging.root / SHARDS, dirs_exist_ok=True)
    whole = project.goldguard("drift --json").json
    merged = merging.goldguard("compare --json").json
    assert set(statuses(whole).values()) == {"PASS", "FAIL"}
    assert (statuses(merged), merged["verdict"]) == (statuses(whole), "FAIL")


def test_a_missing_or_stale_shard_is_named(project):
    """EDGE-1"""
    shop(project, RIGHT, large=8).goldguard("drift --shard 1/2", status=0)
    assert "2/2" in project.goldguard("compare", status=2).err
    project.write({"double.py": program("2 * x")}).goldguard("drift --shard 2/2", status=0)
    assert "1/2" in project.goldguard("compare", status=2).err


def two_features(project):
    for folder, script in (("specs/001-left", "left.py"), ("specs/002-right", "right.py")):
        project.write(feature_files(folder, script) | {script: "import common\n" + program(RIGHT)})
    project.write({"common.py": "", "rates.json": "{}"}).commit()
    project.shell("git checkout -qb work")
    return project


def changed(project, files):
    project.write(files).commit()
    result = project.goldguard("drift --changed --base main --json", status=0).json
    project.shell("git reset -q --hard main")
    return list(result["features"]), result["left_out"]


def test_an_untouched_feature_is_left_out(project):
    """US3/AC2"""
    assert changed(two_features(project), {"left.py": program("2 * x")}) == (["001-left"], ["002-right"])


def test_shared_and_untraced_changes_run_everything(project):
    """EDGE-2"""
    two_features(project)
    for files in ({"common.py": "RATE = 2\n"}, {"rates.json": "[]"}):
        assert changed(project, files) == (["001-left", "002-right"], [])
