"""The HTML report in a real browser."""

import pytest

from tests.support.browser import chromium
from tests.support.oracle import demo, program, spec
from tests.support.scratch import FEATURE
from tests.support.tools import needs

pytestmark = needs("chromium")

HOSTILE = "<img src=x onerror=\"document.title='run'\"><script>document.title='run'</script>"
VECTORS = [
    {"id": "right", "covers": "FR-001", "input": 1, "output": {"price": 1}},
    {"id": "wrong", "covers": "FR-002", "input": HOSTILE, "output": {"price": 2}},
]


@pytest.fixture
def page(project):
    criteria = spec("It MUST price apples.", "It MUST price pears.", "It MUST be polite.")
    demo(project, real=program("{'price': x}"), vectors=VECTORS, files={f"{FEATURE}/spec.md": criteria})
    project.goldguard("drift report --html report.html", status=0)
    with chromium() as browser:
        page = browser.new_page()
        events = []
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", events.append)
        page.goto((project.root / "report.html").as_uri())
        yield page
        assert events == [page.url.partition("#")[0]]


def shown(page):
    return page.locator(".criterion:visible .title b").all_inner_texts()


def test_by_keyboard_alone(page):
    assert shown(page) == ["FR-002", "FR-003", "FR-001"]
    assert not page.locator(".criterion table").is_visible()
    for key in ("/", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert page.locator(".criterion table td").all_inner_texts()[:2] == ["$.price", "2"]
    assert "<script>" in page.locator(".criterion table").inner_text()
    assert page.title().startswith("FAIL")

    page.keyboard.press("/")
    page.keyboard.type("APPLES")
    assert shown(page) == ["FR-001"]
    assert page.locator("#shown").inner_text() == "1 of 3 shown"
    for key in ("Control+A", "Backspace", "Tab", "Space"):
        page.keyboard.press(key)
    assert shown(page) == ["FR-003", "FR-001"]


def test_it_follows_the_readers_theme_and_fits_a_phone(page):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = background()
    page.emulate_media(color_scheme="dark")
    assert background() != light
    page.click("#theme")
    assert background() == light

    page.set_viewport_size({"width": 390, "height": 800})
    page.click(".strip a.MISSING")
    page.locator(".criterion table").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
