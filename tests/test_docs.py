"""The docs do what they say, and name what exists."""

import re

import pytest

from goldguard.core.settings import SETTINGS_SCHEMA
from goldguard.golden.vectors.schema import VECTOR
from goldguard.tasks import namespace
from tests.support.scratch import REPOSITORY, Scratch

PAGES = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md"), *REPOSITORY.glob("examples/*/README.md")]


def page(name):
    return (REPOSITORY / "docs" / name).read_text()


def test_the_tutorial_goes_from_specify_init_to_pass(tmp_path, isolated):
    (_, _, start), *blocks = re.findall(
        r"^```(\w+) ?(\S*)\n(.*?)^```", page("tutorial.md"), re.DOTALL | re.MULTILINE
    )
    Scratch(tmp_path).shell(start)
    shop = Scratch(tmp_path / "shop")
    for _, path, text in blocks:
        if path:
            shop.write({path: text})
        else:
            shop.shell(text, status=int("# exits 1" in text))
    assert "PASS\n\n3 OK, 1 WAIVED" in shop.read("specs/001-shipping/verification.md")
    assert "agree with its golden" in shop.read("specs/001-shipping/tasks.md")


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("settings.md", SETTINGS_SCHEMA["properties"]),
        ("vectors.md", VECTOR["properties"]),
        ("commands.md", namespace.tasks),
    ],
)
def test_the_reference_is_whole(name, keys):
    assert [key for key in keys if not re.search(f"`{key}[`:]", page(name))] == []


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(REPOSITORY)))
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", path.read_text()):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), anchor
