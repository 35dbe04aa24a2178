"""examples/parking, as its README shows it."""

import shutil

import pytest

from tests.support.scratch import REPOSITORY, Scratch
from tests.support.tools import needs


@pytest.fixture
def parking(tmp_path, isolated):
    ignore = shutil.ignore_patterns("goldguard", "node_modules")
    return Scratch(shutil.copytree(REPOSITORY / "examples/parking", tmp_path / "parking", ignore=ignore))


@pytest.mark.parametrize(
    ("build", "command"),
    [
        pytest.param("true", "node node/parking.js", marks=needs("node")),
        pytest.param("go build -C go", "go/parking", marks=needs("go")),
    ],
)
def test_the_other_languages_agree_with_the_golden(parking, build, command):
    parking.shell(build)
    assert (
        len(
            parking.goldguard(f"drift --fuzz 30 --json --mode strict --real-cmd '{command}'", status=0).json[
                "vectors"
            ]
        )
        == 57
    )


def test_the_planted_bug_is_caught(parking):
    result = parking.goldguard("drift --fuzz 0 --json --real-cmd 'python planted_bug.py'").json
    assert [vector["id"] for vector in result["vectors"] if vector["status"] != "PASS"] == [
        "last-free-minute"
    ]


def test_the_walkthrough_goes_from_red_to_pass(parking):
    parking.write({".specify/goldguard.yml": parking.read(".specify/goldguard.yml") + "fuzz: 10\n"})
    assert parking.shell("./walkthrough.sh").endswith("PASS  001-parking-fee: 18 OK")
