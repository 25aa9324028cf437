from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.console.browsing import chromium, serve

expect.set_options(timeout=15_000)


@pytest.fixture
def served():
    """A real server on loopback: its ``url``, its ``console``, and an HTTP ``client``."""
    with serve() as running:
        yield running


@pytest.fixture(scope="package")  # while Playwright is open, no other test can run an event loop
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def open_page(browser):
    """Open pages on a server. A script's error or a breach of the CSP fails the test."""
    faults = []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def opened(served, **options):
        context = stack.enter_context(browser.new_context(base_url=served.url, **options))
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("console", note)
        return context.new_page()

    with ExitStack() as stack:
        yield opened
    assert not faults


@pytest.fixture
def page(served, open_page):
    return open_page(served)
