"""An assignment, from its link to its marks."""

import csv
import re

import pytest
from playwright.sync_api import expect

from somlab import cli

pytestmark = [pytest.mark.site, pytest.mark.on_disk]


@pytest.fixture
def url(server, own_server, course):
    """The built site has the sample course, and a server has to be started with it."""
    return server.url if hasattr(server, "folder") else own_server().start().url


def test_a_student_on_a_phone_hands_in_and_is_marked(reader, url, tmp_path):
    tab = reader("page=assignment&assignment=week_3", phone=True, url=url)
    page = tab.page
    page.get_by_label("Student number").fill(" s4711")
    page.get_by_label("Your name").fill("Ben Öz")
    page.get_by_role("link", name="Task 2").click()

    # A (4, 7), B (11, 7) and C (5, 9) meet (2, 1), whichever Python drew them. B's move lacks h.
    tab.says("(11, 7)")
    for node, distance in zip("ABC", ("6.32", "10.82", "8.54"), strict=True):
        page.get_by_label(f"Distance of {node}").fill(distance)
    page.get_by_role("radio", name="A").check()
    page.get_by_label("New weights of A").fill("(3, 4)")
    page.get_by_label("New weights of B").fill("(6.5")
    tab.says("The new weights of B:")
    page.get_by_label("New weights of B").fill("(6.5, 4)")
    tab.says("Every entry can be read")

    page.go_back()
    tab.says("1 of 7 tasks done")
    page.get_by_role("link", name="Task 5").click()
    tab.wait_for_step(0)
    tab.slide("Distance factor", "PageUp")
    tab.slide("Distance factor", "PageUp")
    tab.slide("Speed", "End")
    tab.press("Start")
    tab.until(lambda: tab.step > 5000)
    tab.press("Hand in this map")
    tab.says("which meets the goal")
    assert tab.pixels().std() > 10
    assert page.url.endswith("?page=assignment&assignment=week_3&task=5")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.get_by_role("link", name="Week 3").click()
    expect(page.get_by_label("Student number")).to_have_value("S4711")
    content = tab.download("Download my hand-in")
    assert re.search(rb'<img id="figure-\w+" src="data:image/png;base64,.{10000}', content)
    (tmp_path / "ben.html").write_bytes(content)
    assert cli.main(["mark", str(tmp_path / "ben.html"), "--out", str(tmp_path / "out")]) == 0
    _, row = csv.reader((tmp_path / "out" / "marks.csv").read_text("utf-8-sig").splitlines())
    assert row[:11] == ["S4711", "Ben Öz", "0", "3.2", "0", "", "3", "", "", "0", "6.2"]
