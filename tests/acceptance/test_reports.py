import re
from html.parser import HTMLParser
from xml.etree import ElementTree

from markdown_it import MarkdownIt

from tests.acceptance.shop import FEATURE, RIGHT, WRONG_WHEN_LARGE, locked_shop, program, reports, shop


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += f" {data}"


def test_a_verified_feature(project):
    """US1/AC1, FR-001, FR-003"""
    locked_shop(project, WRONG_WHEN_LARGE).goldguard("verify --check --no-mutation", status=1)
    html, junit, _ = reports(project)
    page = Page(html)
    for words in ("FAIL", "It MUST double a large number.", "MISSING", "large-617", "small"):
        assert words in page.text
    addresses = [
        value for _, attributes in page.tags for name, value in attributes.items() if name in ("src", "href")
    ]
    assert all(address.startswith(("#", "data:")) for address in addresses)
    assert not re.search(r"@import|url\((?!data:)", html)
    cases = ElementTree.fromstring(junit).iter("testcase")
    failed = {case.get("name").split(":")[0] for case in cases if case.find("failure") is not None}
    assert failed == {"FR-002", "drift"}


def test_after_drift_alone(project):
    """US1/AC2"""
    shop(project, WRONG_WHEN_LARGE).goldguard("drift", status=0)
    for report in reports(project):
        assert all(words in report for words in ("large-617", "1234", "4711"))


def test_stale_results_are_refused(project):
    """US1/AC3"""
    shop(project, RIGHT).goldguard("drift", status=0)
    refusal = project.write({"double.py": program("0")}).goldguard("report --html r.html", status=2).err
    assert "stale" in refusal
    assert "goldguard verify" in refusal or "goldguard drift" in refusal
    assert not (project.root / "r.html").exists()


def test_output_stays_text(project):
    """FR-002"""
    output = "</script></pre>]]>\x1b\n```\n<marquee>hi</marquee> [x](y) | `"
    shop(project, RIGHT).write(
        {"double.py": f"import sys\nprint({output!r})\nprint({output!r}, file=sys.stderr)"}
    )
    project.goldguard("drift", status=0)
    html, junit, markdown = reports(project)
    for page in (Page(html), Page(MarkdownIt("commonmark").enable("table").render(markdown))):
        assert "<marquee>hi</marquee>" in page.text
        assert not [tag for tag, attributes in page.tags if tag == "marquee" or attributes.get("href") == "y"]
    assert "<marquee>hi</marquee>" in "".join(ElementTree.fromstring(junit).itertext())


def test_the_markdown_fits_a_comment(project):
    """FR-004"""
    shop(project, "'x' * 3000", large=80).goldguard("drift", status=0)
    markdown = reports(project)[2]
    assert "FAIL" in markdown[:200]
    assert len(markdown) <= 65_536


def test_annotations(project):
    """FR-005"""
    shop(project, WRONG_WHEN_LARGE)
    assert "::error" not in project.goldguard("drift").out
    ran = project.goldguard("drift", GITHUB_ACTIONS="true")
    [annotation] = [line for line in (ran.out + ran.err).splitlines() if line.startswith("::")]
    assert annotation.startswith(f"::error file={FEATURE}/spec.md,line=6,")
    assert "4711" in annotation


def test_waivers_and_lock_changes_are_in_view(project):
    """FR-007"""
    vectors = locked_shop(project, RIGHT).read(f"{FEATURE}/vectors.yaml")
    project.write({f"{FEATURE}/vectors.yaml": vectors.replace('2, "output": 4', '3, "output": 6')})
    project.goldguard("amend --reason 'take an odd number'", status=0)
    project.goldguard("verify --check --no-mutation", status=1)
    html, _, markdown = reports(project)
    for report in (html, markdown):
        unfolded = re.sub(r"<details\b.*?</details>", "", report, flags=re.DOTALL)
        assert "judged by eye" in unfolded
        assert "take an odd number" in unfolded
