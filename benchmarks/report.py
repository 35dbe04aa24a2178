"""The HTML report of 10,000 vectors in headless Chromium, against that of 100."""

import json
import statistics
import sys
import time
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.harness import cost_of, report, scratch_project
from tests.support.browser import chromium

CRITERIA = 100
USE = """() => {
    document.querySelector("details").open = true;
    const search = document.getElementById("search");
    search.value = "thing 7";
    search.dispatchEvent(new Event("input", {bubbles: true}));
    return new Promise(done => requestAnimationFrame(() => setTimeout(done)));
}"""


def write_page(vectors: int, page: Path) -> None:
    """One vector in ten fails."""
    spec = "".join(f"- **FR-{number}**: It MUST do thing {number}.\n" for number in range(CRITERIA))
    entries = (
        json.dumps(
            {"id": f"v{at}", "covers": f"FR-{at % CRITERIA}", "input": at, "output": at + (at % 30 < 3)}
        )
        for at in range(vectors)
    )
    files = {
        ".specify/goldguard.yml": "real_cmd: echo\n",
        "specs/001-many/spec.md": "# Many\n\n## Requirements\n\n" + spec,
        "specs/001-many/vectors.yaml": "vectors:\n" + "".join(f"- {entry}\n" for entry in entries),
    }
    with scratch_project(files) as root:
        cost_of(["goldguard", "drift", "--mode", "warn"], root)
        cost_of(["goldguard", "report", "--html", str(page)], root)


def seconds_to_use(browser: Browser, path: Path) -> float:
    """Open the page, open a criterion, filter, and wait for the picture."""
    page = browser.new_page()
    started = time.perf_counter()
    page.goto(path.as_uri())
    page.evaluate(USE)
    seconds = time.perf_counter() - started
    page.close()
    return seconds


def main() -> bool:
    with scratch_project({}) as folder:
        pages = [folder / "small.html", folder / "large.html"]
        for page, vectors in zip(pages, (100, 10_000), strict=True):
            write_page(vectors, page)
        with chromium() as browser:
            rounds = [[seconds_to_use(browser, page) for page in pages] for _ in range(5)]
        small, large = map(statistics.median, zip(*rounds, strict=True))
        print(f"10,000 vectors: {pages[1].stat().st_size / 2**20:.1f} MB, {large:.2f} s; 100: {small:.2f} s")
    return report("time for 100 times the vectors", large / small, at_most=10)


if __name__ == "__main__":
    sys.exit(not main())
