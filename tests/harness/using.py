"""Using a tool in a browser, as a reader does. `page` may also be an embed's frame."""

from urllib.parse import parse_qsl, quote, urlsplit

# A font is asked for only when text that uses it is laid out, which reading a size brings about.
SETTLED = """() => document.documentElement.dataset.state === "ready"
  && document.body.offsetHeight >= 0
  && document.fonts.status === "loaded"
  && [...document.images].every((image) => image.complete)"""


def link(site, tool, **params):
    """A link to a tool. An underscore in a key stands for a hyphen."""
    pairs = [
        f"{key.replace('_', '-')}={quote(str(text), safe=',')}" for key, text in params.items()
    ]
    return f"{site}{tool}/" + ("#" + "&".join(["v=1", *pairs]) if pairs else "")


def settle(page):
    """Wait until Python has answered everything that was asked, and fonts and images are in.

    Do this before measuring a page, and before leaving, reloading or resizing it: Firefox reports
    a font or an image that is cut off as a page error.
    """
    page.wait_for_function(SETTLED, polling=20)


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
