"""What the tests of the page share."""

import pytest

FERRY = "The old ferry left a wake."
LEFT, RIGHT = '.word[data-column="0"]', '.word[data-column="1"]'


@pytest.fixture(name="page")
def ferry_page(page, site):
    """The page with FERRY typed in. It must log no error, and ask nothing of any other address."""
    complaints, addresses = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(site.url)
    settle(page)
    write(page, FERRY)
    yield page
    assert all(address.startswith(f"{site.url}/") for address in addresses)
    assert not [text for text in complaints if "Failed to load resource" not in text]


def settle(page):
    page.wait_for_selector("#sheet[aria-busy=false]")


def write(page, text, field="#text"):
    page.fill(field, text)
    settle(page)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def texts(page, selector):
    return [text for text in page.locator(selector).all_text_contents() if text]
