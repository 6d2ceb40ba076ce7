import pytest
from playwright.sync_api import expect

from tools.website.browser import chromium, firefox, served_book

PHONE = {"width": 390, "height": 800}
PATIENCE = 120_000  # milliseconds, for a busy machine


def pytest_addoption(parser):
    parser.addoption("--firefox", action="store_true", help="use Firefox in place of Chromium")


@pytest.fixture(scope="session")
def browser(request):
    with (firefox if request.config.getoption("--firefox") else chromium)() as browser:
        yield browser


@pytest.fixture(scope="session")
def site():
    with served_book() as address:
        yield address


@pytest.fixture
def page(browser, site):
    """A tab that must see no script error, no missing file and no request to the outside."""
    faults = []
    expect.set_options(timeout=PATIENCE)

    def block(route):
        faults.append(f"asks for {route.request.url}")
        route.abort()

    def watch(tab):
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("response", lambda reply: reply.status < 400 or faults.append(f"lacks {reply.url}"))

    with browser.new_context(base_url=site, viewport=PHONE, has_touch=True) as context:
        context.set_default_timeout(PATIENCE)
        context.route(lambda url: not url.startswith(f"{site}/"), block)
        context.on("page", watch)
        yield context.new_page()
    assert not faults
