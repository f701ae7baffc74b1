"""After one visit the site works offline, and a new deployment never mixes with the old."""

import shutil
from contextlib import ExitStack

import pytest

from harness.probe import run_python, write_probe
from harness.serving import serving
from solverlab_site import offline
from solverlab_site.server import Handler

# The page looks for an update itself. A second look that overlaps it would get the same answer.
CONTROLLED = """async () => {
  const workers = navigator.serviceWorker;
  if (!workers.controller) await new Promise((resolve) => (workers.oncontrollerchange = resolve));
  await (await workers.ready).update();
}"""
UPDATE = """async () => {
  const registration = await navigator.serviceWorker.ready;
  await registration.update();
  const worker = registration.installing ?? registration.waiting;
  while (worker?.state === "installing") await new Promise((wake) => (worker.onstatechange = wake));
  return worker?.state ?? "redundant";
}"""
NEEDS_A_LATE_PACK = "import openpyxl\nopenpyxl.Workbook().active.title"


class Deployment:
    """A host that can go offline, and can be given a new build."""

    def __init__(self, folder):
        self.folder, self.online = folder, True

    def handler(self):
        deployment = self

        class Switched(Handler):
            def do_GET(self):
                self.close_connection = not deployment.online
                if deployment.online:
                    super().do_GET()

            def send_header(self, keyword, value):
                # So that only the service worker can have kept anything.
                super().send_header(keyword, "no-store" if keyword == "Cache-Control" else value)

        return Switched

    def rebuild(self):
        """Give the page a new title and a late pack a new name, as a new release would."""
        (pack,) = self.folder.glob("assets/workbook.*")
        pack.rename(pack.with_name("workbook.new.pack"))
        page = self.folder / "index.html"
        text = page.read_text("utf-8").replace(pack.name, "workbook.new.pack")
        page.write_text(text.replace("<title>Probe", "<title>New"), "utf-8")
        (self.folder / offline.NAME).unlink()
        offline.write_service_worker(self.folder)


@pytest.fixture(scope="module")
def first_build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    write_probe(folder, {"offline": offline.NAME})
    offline.write_service_worker(folder)
    return folder


@pytest.fixture
def visit(browser):
    """Serves a folder and visits it once. Failed requests are expected, so nothing watches them."""
    with browser.new_context() as context, ExitStack() as servers:

        def once(folder):
            deployment, page = Deployment(folder), context.new_page()
            page.goto(servers.enter_context(serving(folder, deployment.handler())))
            page.evaluate(CONTROLLED)
            return deployment, page

        yield once


def test_every_page_of_the_site_opens_offline_and_draws(visit, site_folder):
    deployment, page = visit(site_folder)
    root, deployment.online = page.url.partition("#")[0], False
    for path in sorted(site_folder.rglob("index.html")):
        url = root + path.relative_to(site_folder).as_posix().removesuffix("index.html")
        assert page.evaluate("async (url) => (await fetch(url)).text()", url) == path.read_text()
    page.goto(root + "minimize/#v=1&f=x%5E4")
    page.wait_for_selector("html[data-state=ready]", timeout=60_000)
    assert page.evaluate("performance.getEntriesByName('frame').length") > 0

    page.set_default_timeout(60_000)
    page.get_by_role("tab", name="Code").click()
    page.get_by_role("button", name="Edit", exact=True).click()
    page.get_by_role("button", name="Run", exact=True).click()
    page.locator(".editor .verdict").wait_for()


def test_an_open_page_keeps_its_build_and_a_new_page_gets_the_new(visit, first_build, tmp_path):
    deployment, old = visit(shutil.copytree(first_build, tmp_path / "site"))
    deployment.rebuild()
    assert old.evaluate(UPDATE) == "installed"
    assert run_python(old, NEEDS_A_LATE_PACK) == "Sheet"
    new = old.context.new_page()
    new.goto(old.url)
    assert new.title() == "New"
    deployment.online = False
    assert run_python(new, NEEDS_A_LATE_PACK) == "Sheet"


def test_a_half_uploaded_build_is_not_kept(visit, first_build, tmp_path):
    deployment, page = visit(shutil.copytree(first_build, tmp_path / "site"))
    deployment.rebuild()
    shutil.copy(first_build / "index.html", deployment.folder)
    assert page.evaluate(UPDATE) == "redundant"
    deployment.online = False
    page.goto(page.url + "?again")
    assert page.title() == "Probe"
    assert run_python(page, NEEDS_A_LATE_PACK) == "Sheet"
