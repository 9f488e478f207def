import json
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import LABEL_SPY, twinstep


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-gpu", "--disable-quic"],
            chromium_sandbox=os.geteuid() != 0,
        )


@pytest.fixture(scope="session")
def context(browser):
    """One for all the tests, since it takes longer to make than most pages take to test."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.add_init_script(LABEL_SPY)
    return context


@pytest.fixture
def page(context):
    """Any script error, or request for anything but a local page, fails the test."""
    page = context.new_page()
    faults = []

    def on_request(request):
        if not (request.is_navigation_request() and request.url.startswith("file:")):
            faults.append(request.url)

    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda it: "willReadFrequently" in it.text or faults.append(it.text))
    page.on("request", on_request)
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def view(page, tmp_path):
    """Opens the page of a case."""

    def show(case, *flags):
        file, html = tmp_path / "case.json", tmp_path / "case.html"
        file.write_text(json.dumps(case))
        twinstep("view", str(file), "--out", str(html), *flags)
        page.goto(html.as_uri())
        return page

    return show
