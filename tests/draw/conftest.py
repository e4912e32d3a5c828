import pytest
from sites import DESKTOP, PHONE


@pytest.fixture
def visit(browser, tmp_path):
    """Open HTML in Chromium. The page must raise no error and load nothing."""
    trouble = []

    def visit(html, size=DESKTOP):
        (file := tmp_path / "page.html").write_text(html, "utf-8")
        page = browser.new_page(viewport=size, has_touch=size is PHONE)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
        page.on("request", lambda it: it.url == file.as_uri() or trouble.append(it.url))
        page.goto(file.as_uri())
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert not trouble
