"""A real Chromium, whose pages fail a test on any console error or request to another host."""

import shutil
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.programs import require

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
WIDE, NARROW = {"width": 1440, "height": 900}, {"width": 390, "height": 800}
PASSWORD = "a long phrase 7"


@contextmanager
def opening_pages(expected_statuses=()):
    """Yield a function that opens a page with cookies of its own."""
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    require(program, "Chromium or Chrome")
    expect.set_options(timeout=20_000)
    trouble = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=OFFLINE)

        def new_page():
            page = browser.new_page(viewport=WIDE)
            page.on("pageerror", trouble.append)
            page.on("dialog", lambda dialog: trouble.append(dialog.message) or dialog.dismiss())
            page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
            page.on("request", lambda r: "//127.0.0.1:" in r.url or trouble.append(r.url))
            return page

        yield new_page
    expected = [f"with a status of {status}" for status in expected_statuses]
    assert [each for each in trouble if not any(text in str(each) for text in expected)] == []


def sign_in(page, site, name):
    page.goto(site)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("navigation", name="Sections")).to_be_visible()


def check_access_for_all(page):
    """No serious finding by axe, and nothing wider than a phone."""
    page.wait_for_function("() => !document.querySelector('#map:not([data-ready]), .htmx-request')")
    violations = Axe().run(page).response["violations"]
    serious = [v for v in violations if v["impact"] in ("serious", "critical")]
    assert [(page.url, v["id"], v["nodes"][0]["html"]) for v in serious] == []
    page.set_viewport_size(NARROW)
    assert (page.url, page.evaluate("document.documentElement.scrollWidth")) == (page.url, 390)
    page.set_viewport_size(WIDE)
