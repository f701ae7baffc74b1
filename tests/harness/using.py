"""Using a tool in a browser, as a reader does. `page` may also be an embed's frame."""

from urllib.parse import parse_qsl, quote, urlsplit


def link(site, tool, **params):
    """A link to a tool. An underscore in a key stands for a hyphen."""
    pairs = [
        f"{key.replace('_', '-')}={quote(str(text), safe=',')}" for key, text in params.items()
    ]
    return f"{site}{tool}/" + ("#" + "&".join(["v=1", *pairs]) if pairs else "")


def settle(page):
    """Wait until Python has answered everything that was asked."""
    page.wait_for_selector("html[data-state=ready]", state="attached")


def open_tool(page, site, tool, **params):
    """Go to a tool. On a page that shows it already, Python keeps running, which saves seconds."""
    address = link(site, tool, **params)
    if page.url.split("#")[0] == address.split("#")[0]:
        follow_fragment(page, urlsplit(address).fragment or "v=1")
    else:
        page.goto(address)
        settle(page)


def follow_fragment(page, fragment):
    page.evaluate(
        """(fragment) => new Promise((done) => {
            if (location.hash === fragment) done();
            addEventListener("hashchange", () => setTimeout(done), { once: true });
            location.hash = fragment;
        })""",
        f"#{fragment}",
    )
    settle(page)


def type_into(page, name, text):
    page.locator(f"input[type=text][name='{name}']").fill(text)
    settle(page)


def link_state(page):
    """The keys that the address holds now."""
    return dict(parse_qsl(page.evaluate("location.hash")[1:], keep_blank_values=True))


def downloaded(page, button):
    """The text that a button saves, as it is handed over: Firefox reports no downloads."""
    page.evaluate("""() => {
      const create = URL.createObjectURL;
      window.saved = new Promise((done) => {
        URL.createObjectURL = (file) => (done(file.text()), create(file));
      });
    }""")
    button.click()
    settle(page)
    return page.evaluate("window.saved")


def frames_drawn(page):
    return page.evaluate("performance.getEntriesByName('frame').length")


def picture(page, figure):
    """A figure's pixels, for comparing."""
    return page.locator(f"[data-figure='{figure}'] canvas").evaluate("(it) => it.toDataURL()")
