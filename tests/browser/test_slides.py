"""A map on a slide, and as SVG."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

SVG = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize("query", ["net=color&seed=1", "page=lab&net=iris&seed=1"])
def test_a_slide_fills_any_window_and_stays_a_slide(bench, query):
    tab = bench(f"{query}&step=2000&slide=1")
    tab.wait_for_step(2000)
    for width, height in ((960, 540), (390, 664), (664, 330), (1920, 1080)):
        tab.page.set_viewport_size({"width": width, "height": height})
        expect(tab.button("Start")).to_be_in_viewport(ratio=1)
        expect(tab.maps.last).to_be_in_viewport(ratio=1)
        size = tab.page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]")
        assert size[0] <= width and size[1] <= height
        boxes = [pane.bounding_box() for pane in tab.maps.all()]
        assert sum(box["width"] * box["height"] for box in boxes) > 0.55 * width * height
    assert tab.pixels().std() > 20
    expect(tab.page.get_by_role("link")).to_have_count(0)
    tab.press("Step")
    tab.until(lambda: tab.page.url.endswith("step=2001&slide=1"))


def test_the_code_for_a_slide_shows_that_map_in_a_frame(bench):
    tab = bench("net=space&seed=4&step=20")
    tab.wait_for_step(20)
    tab.page.get_by_text("Share and save").click()
    tab.press("Copy code for a slide")
    tab.page.set_content("<textarea></textarea>")
    tab.page.get_by_role("textbox").press("ControlOrMeta+v")
    tab.page.set_content(tab.page.get_by_role("textbox").input_value())
    frame = tab.page.frame_locator("iframe")
    expect(frame.get_by_text("Step: 20")).to_be_visible()
    expect(frame.get_by_role("navigation")).to_have_count(0)


def test_an_svg_has_shapes_and_text_and_no_selection_ring(bench):
    tab = bench("page=lab&net=cities&seed=1&step=3000&views=space,u-matrix")
    tab.wait_for_step(3000)

    def svg():
        tab.task("Download")
        return ElementTree.fromstring(tab.download_other("svg"))

    plain, marks = svg(), len(tab.glyphs())
    words = [text.text for text in plain.iter(f"{SVG}text")]
    assert "Input space" in words and "Berlin" in words
    assert any(re.search("Seed 1.*Step 3,000", it) for it in words)
    assert len([*plain.iter(f"{SVG}path")]) > 100

    tab.maps.last.press("ArrowRight")
    tab.maps.last.press("Enter")
    tab.maps.last.blur()
    tab.until(lambda: len(tab.glyphs()) > marks)
    assert len([*svg().iter(f"{SVG}path")]) == len([*plain.iter(f"{SVG}path")])


def test_an_svg_draws_whole_pies(bench):
    tab = bench("page=lab&net=iris&seed=1&step=3000&views=hits")
    tab.wait_for_step(3000)
    tab.task("Download")
    svg = tab.download_other("svg").decode()
    tab.page.set_content(svg)
    widths = tab.page.locator("g > path").evaluate_all("all => all.map((it) => it.getBBox().width)")
    assert len(widths) > 80 and min(widths) > 3
