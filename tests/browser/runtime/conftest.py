import pytest

from harness.probe import run_python


@pytest.fixture(scope="module")
def shared_page(browser, probe):
    """One running interpreter, for tests that do it no harm."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(probe)
        yield page


@pytest.fixture
def python(shared_page):
    return lambda code, data=None: run_python(shared_page, code, data)
