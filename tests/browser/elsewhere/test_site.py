"""The static site. Other tests with the mark `site` are run against it too."""

import gzip
import io
import re
import shutil

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import expect

from somcore.catalog import CATALOG
from somcore.runs import map_at

pytestmark = [pytest.mark.site, pytest.mark.on_disk]

KEPT = """async () => {
  await navigator.serviceWorker.ready
  return caches.keys()
}"""


def test_a_first_visit_is_small_a_second_needs_no_network_and_a_new_build_takes_over(
    bench, file_host, tmp_path
):
    file_host.folder = site = shutil.copytree(file_host.folder, tmp_path / "site")
    tab = bench("seed=1&step=40", url=file_host.url)
    tab.wait_for_step(40)
    picture, [old] = tab.pixels(), tab.page.evaluate(KEPT)
    files = [path for path in file_host.sent.values() if path.is_file()]
    assert sum(len(gzip.compress(path.read_bytes())) for path in files) < 13e6
    assert not [path for path in files if re.match("python_calamine|xlrd", path.name)]
    tab.page.get_by_text("Share and save").click()
    expect(tab.button("Picture (PNG)")).to_be_visible()
    expect(tab.button("Movie (GIF)")).to_have_count(0)

    for name, before, after in (
        ("index.html", "<html ", '<html id="new" '),
        ("offline.js", old[-8:], "new"),
    ):
        (site / name).write_text((site / name).read_text("utf-8").replace(before, after), "utf-8")
    tab.page.evaluate("async () => void (await navigator.serviceWorker.ready).update()")
    tab.until(lambda: tab.page.evaluate(KEPT) == [old[:-8] + "new"])

    file_host.stop()
    tab.page.reload()
    tab.wait_for_step(40)
    expect(tab.page.locator("html#new")).to_have_count(1)
    assert np.array_equal(tab.pixels(), picture)
    assert not file_host.new_complaints()


def test_a_link_gives_the_librarys_weights_and_a_workbook_is_read(file_host, bench):
    tab = bench("page=lab&net=penguins&seed=2&step=5000")
    tab.wait_for_step(5000)
    tab.task("Download")
    lines = tab.download_other("codebook.cod").decode().splitlines()[1:]
    weights = [line.split()[:4] for line in lines if not line.startswith("#")]
    expected = map_at(CATALOG["penguins"].run(2), 5000).neurons.reshape(-1, 4)
    assert np.abs(np.sort(np.array(weights, float), 0) - np.sort(expected, 0)).max() < 1e-9

    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["width", "height"], [1.5, 7], [2.5, 3], [9, 4]):
        book.active.append(row)
    book.save(content)
    tab.upload_table("mine.xlsx", content.getvalue())
    tab.says("3 rows, 2 features")


def test_the_course_is_on_the_site(file_host, bench):
    tab = bench("net=course:twisted_net")
    tab.wait_for_step(3000)
    tab.choose("Data", "Course: bakery")
    tab.says("From your course: bakery.csv")
    tab.page.get_by_role("link", name="Worksheet").click()
    tab.choose("Example", "Week 1: a chain of three")
    tab.until(lambda: tab.page.url.endswith("?page=worksheet&exercise=course:week_1"))
    tab.page.get_by_role("link", name="Experiments").click()
    tab.choose("Experiment", "11. Grams against percents")
    tab.says("Both maps learn the bakery's table")


def test_the_welcome_is_read_meanwhile_and_says_when_a_file_is_missing(browser, file_host):
    with browser.new_page() as page:
        page.route("**/packs/numpy*", lambda route: route.fulfill(status=404))
        page.goto(f"{file_host.url}/app/")
        expect(page.get_by_text("the unit most like it wins")).to_be_visible()
        expect(page.get_by_role("status")).to_contain_text("is not on the server")
        page.get_by_role("link", name="Licenses").click()
        page.get_by_text(re.compile(r"^numpy \d")).click()
        expect(page.get_by_text("NumPy Developers").first).to_be_visible()


def test_the_welcome_says_why_its_scripts_cannot_run(browser, file_host):
    with browser.new_page() as page:
        page.goto((file_host.folder / "index.html").resolve().as_uri())
        expect(page.get_by_role("status")).to_contain_text("from a web server")
        page.route("**/*.js", lambda route: route.fulfill(body="", content_type="text/plain"))
        page.goto(f"{file_host.url}/app/")
        expect(page.get_by_role("status")).to_contain_text("text/javascript")


def test_two_sites_on_one_origin_keep_their_work_apart(file_host, reader):
    first = reader("page=report", url=file_host.url)
    first.page.get_by_label("Your name").fill("Zoë")
    first.says("keeps the work of Zoë")
    with first.page.context.new_page() as second:
        second.goto(f"{file_host.url}/?page=report")
        expect(second.get_by_text("keeps your work")).to_be_visible()
        expect(second.get_by_label("Your name")).to_have_value("")
