"""The methods as they are drawn, and units dragged by mouse and finger."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from somlab.views.drawing.marks import Cells

PALE_BLUE, PALE_ORANGE = (179, 213, 232), (248, 227, 179)


def units(tab):
    dots = [it["data"] for it in tab.glyphs() if it["type"] == "Scatter"][1]
    return np.column_stack([dots["x"], dots["y"]])


def drags(tab):
    return len(re.findall("drag", tab.page.url))


def test_lvqs_cells_follow_a_dragged_unit_and_the_link_brings_it_back(bench):
    tab = bench("page=lab&net=moons&seed=1")
    tab.choose("Method", "LVQ")
    tab.says("decision border")
    expect(tab.page.get_by_text("Topographic")).to_be_hidden()
    expect(tab.page.get_by_role("slider", name="Distance factor")).to_be_hidden()

    def corner(tab):
        return tab.pixels()[10, 10]

    assert corner(tab) == pytest.approx(PALE_ORANGE, abs=2)
    tab.page.mouse.move(*tab.spot(*units(tab)[0]))  # a unit of the lower, blue moon
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.spot(0.15, 0.15), steps=10)
    tab.until(lambda: corner(tab) == pytest.approx(PALE_BLUE, abs=2))
    assert drags(tab) == 0
    tab.page.mouse.up()
    tab.until(lambda: drags(tab) == 1)
    expect(tab.page.get_by_text("Probe:")).to_be_hidden()

    tab.page.reload()
    assert units(tab)[0] == pytest.approx((0.15, 0.15), abs=0.01)
    assert corner(tab) == pytest.approx(PALE_BLUE, abs=2)


def swipe(tab, start, by, hold_ms=0):
    touch = tab.page.context.new_cdp_session(tab.page)
    touch.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    for share in np.linspace(0, 1, 7):
        x, y = np.add(start, np.multiply(by, share))
        kind = "touchMove" if share else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        tab.page.wait_for_timeout(20 if share else hold_ms)
    tab.page.wait_for_timeout(150)  # or the page would glide on
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_finger_places_k_means_and_still_scrolls_over_a_dense_net(bench):
    tab = bench("page=lab&net=clusters&method=k-means&seed=1&edits=0:drag:0_0.5_0.5", phone=True)
    swipe(tab, tab.spot(0.5, 0.5), (0, -90))
    tab.until(lambda: units(tab)[0, 1] < 0.3)
    assert tab.page.evaluate("scrollY") == 0
    tab.press("Start")
    tab.says("k-means has converged")
    expect(tab.button("Start")).to_be_enabled()

    tab.page.goto(tab.page.url.split("?")[0] + "?page=lab&net=square&seed=1&step=3000")
    tab.wait_for_step(3000)
    swipe(tab, tab.spot(*units(tab)[55]), (0, -90))
    tab.until(lambda: tab.page.evaluate("scrollY") > 30)
    assert drags(tab) == 0
    tab.page.evaluate("scrollTo(0, 0)")
    swipe(tab, tab.spot(*units(tab)[55]), (-90, 0))  # to the second view
    tab.until(lambda: tab.maps.first.bounding_box()["x"] < 0)
    tab.page.locator(".panes").evaluate("row => row.scrollTo(0, 0)")
    swipe(tab, tab.spot(*units(tab)[55]), (0, -90), hold_ms=500)
    tab.until(lambda: drags(tab) == 1)
    assert tab.page.evaluate("scrollY") == 0


OUTLINE = """async (units) => {
  const {outlined} = await import("/views/output/cells.js")
  const [x, y] = [0, 1].map((axis) => units.map((unit) => unit[axis]))
  const each = Uint32Array.from(units.keys())
  const [cells, border] = outlined({x, y, fill_color: each, groups: each.map((unit) => unit % 2)})
  return {owners: [...cells.fill_color], xs: cells.xs, ys: cells.ys, border: [border.x, border.y]}
}"""


def test_the_browsers_cells_cover_the_square_and_hold_what_their_units_win(scripts):
    chance = np.random.default_rng(0)
    for count in (1, 2, 9, 200):
        scattered = chance.uniform(-0.3, 1.3, (count, 2))  # some lie outside the square
        for places in (scattered, (4 * scattered).round() / 4, scattered * (1, 0) + (0, 0.5)):
            found, area = scripts.evaluate(OUTLINE, places.tolist()), 0
            for unit, x, y in zip(found["owners"], found["xs"], found["ys"], strict=True):
                distances = np.linalg.norm(np.column_stack([x, y])[:, None] - places, axis=2)
                assert distances[:, unit] == pytest.approx(distances.min(axis=1))
                area += (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
            assert area == pytest.approx(1)

        ends = np.array(scripts.evaluate(OUTLINE, scattered.tolist())["border"]).T.reshape(-1, 3, 2)
        border = Cells(scattered, np.zeros((count, 3)), np.arange(count) % 2).outlined()[1]
        length = np.linalg.norm(np.diff(border.xy[border.pairs], axis=1), axis=2).sum()
        assert np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1).sum() == pytest.approx(length)
