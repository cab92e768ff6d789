import re

import pytest
from playwright.sync_api import expect

import somcore
from somcore.catalog import CATALOG
from somcore.runs import map_at

pytestmark = pytest.mark.on_disk

MARKUP = "</textarea><img src=x onerror=alert(1)> **a** $x$"


@pytest.mark.site
def test_homework_from_several_links_is_kept_handed_in_and_taken_home(bench, reader, browser):
    tab = bench("page=lab&net=photo&seed=1&step=100&views=photo,original")
    tab.wait_for_step(100)
    tab.press("Add to my report")
    tab.says("Added to My report as figure 1")

    tab = bench("page=lab&net=iris&seed=1&step=500", beside=tab.page)
    page = tab.page
    tab.wait_for_step(500)
    tab.press("Add to my report")
    tab.says("Added to My report as figure 2")

    page.goto(page.url.split("?")[0] + "?page=experiments&experiment=twist")
    tab.says("Two nets start from the same tangle")
    tab.slide("Speed", "End")
    tab.press("Huddled in the middle.")
    page.get_by_label("Why, in your own words?").fill(f"Too narrow.\n{MARKUP}")

    page.evaluate("history.back()")  # to a page that may know nothing of that answer
    tab.until(lambda: "net=iris" in page.url)
    tab.wait_for_step(500)
    page.get_by_role("link", name="Worksheet").click()
    tab.press("Practice")
    distances = dict(zip("ABCDEF", ("6.71", "8.25", "2.24", "4.12", "6.08", "3.61"), strict=True))
    for name, distance in distances.items():
        page.get_by_label(f"Distance of {name}").fill(distance)
    page.get_by_role("radio", name="B").check()
    tab.press("Check")
    tab.says("B is not the winner")
    page.get_by_role("radio", name="C").check()
    for name, weights in {"B": "0.5, 2", "C": "2.5, -3", "D": "-1, -3.25"}.items():
        page.get_by_label(f"New weights of {name}").fill(weights)
    tab.press("Check")
    tab.says("All correct")

    page.get_by_role("link", name="My report").click()
    tab.press("Download my report")
    tab.says("Type your name first")
    page.get_by_label("What it shows").last.fill("Three species.")
    page.get_by_label("Your name").fill("Zoë <b>Lee")
    tab.says("keeps the work of Zoë <b>Lee")
    tab = reader("page=report", after=page)
    page = tab.page
    expect(page.get_by_label("My answer")).to_have_value(f"Too narrow.\n{MARKUP}")
    tab.until(lambda: page.get_by_role("img").last.evaluate("image => image.naturalWidth"))

    run = CATALOG["iris"].run(1)
    error = somcore.quantization_error(map_at(run, 500), run.data.inputs)
    content = tab.download("Download my report")
    assert len(content) > 300_000
    with browser.new_page(java_script_enabled=False) as report:
        report.set_content(content.decode())
        text = " ".join(report.inner_text("body").split())
        assert report.get_by_role("img").last.bounding_box()["height"] > 200
    for words in (
        "Zoë <b>Lee",
        "My prediction: Huddled in the middle.",
        "Outcome: Spread over the points, but twisted.",
        f"Too narrow. {MARKUP}",
        "Nodes: A (−1, 2), B (0, 4)",
        "Right at try 2.",
        "Winner: C",
        f"Quantization error {error:.3g}",
        "Seed 1.",
        "Three species.",
    ):
        assert words in text

    home = reader("page=report")
    file = {"name": "report.html", "mimeType": "text/html", "buffer": content}
    home.page.get_by_label("Open a report").set_input_files(file)
    expect(home.page.get_by_label("What it shows").last).to_have_value("Three species.")
    home.until(lambda: home.page.get_by_role("img").first.evaluate("image => image.naturalWidth"))
    home.page.get_by_role("link", name="Experiments").click()
    expect(home.page.get_by_label("Why, in your own words?")).to_have_value(
        f"Too narrow.\n{MARKUP}"
    )


def test_a_notice_leaves_the_link_clear_and_figures_print_two_to_a_page(bench, browser):
    tab = bench("page=lab&net=iris&seed=1&rows=many&columns=few&lattice=round", phone=True)
    notice = tab.page.locator(".notice")  # a long one, which stays until the next press
    link = tab.page.get_by_role("link", name="My report")
    expect(notice).to_be_in_viewport()

    def is_clear():
        tab.page.evaluate("scrollTo(0, document.documentElement.scrollHeight)")
        box = link.bounding_box()
        return box["y"] + box["height"] < notice.bounding_box()["y"]

    tab.until(is_clear)
    notice.get_by_role("button").click()
    for step in range(1, 5):
        tab.press("Step")
        tab.wait_for_step(step)
        tab.press("Add to my report")
        tab.says(f"as figure {step}")
    link.click()
    tab.page.get_by_label("Your name").fill("Ann")
    with browser.new_page() as report:
        report.set_content(tab.download("Download my report").decode())
        pages = len(re.findall(rb"/Type /Page\b", report.pdf(format="A4")))
    assert 2 <= pages <= 3  # the heading may leave the first page room for only one


def test_copy_link_leads_to_the_site(bench, own_server, monkeypatch):
    monkeypatch.setenv("SOMLAB_SITE_URL", "https://example.edu/som/")
    tab = bench("net=space&seed=4&step=20", url=own_server().start().url)
    tab.wait_for_step(20)
    tab.page.get_by_text("Share and save").click()
    tab.press("Copy link for home")
    tab.page.get_by_text("Set the seed").click()
    box = tab.page.get_by_role("textbox", name="Seed")
    box.fill("")
    box.press("ControlOrMeta+v")
    expect(box).to_have_value(
        "https://example.edu/som/?page=learn&v=1&net=space&seed=4&views=space&step=20"
    )
