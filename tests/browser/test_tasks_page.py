import io
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from somcore.catalog import CATALOG
from somcore.runs import map_at
from somlab.views.drawing.projection import Projection


def test_dragging_turns_the_cube_and_the_link_keeps_the_turn(bench):
    tab = bench("page=lab&net=color&seed=1&rows=4&columns=4&views=space&step=50")
    tab.wait_for_step(50)
    before, mouse = tab.glyphs(), tab.page.mouse
    mouse.move(*tab.spot(0.3, 0.5))
    mouse.down()
    mouse.move(*tab.spot(0.6, 0.6))
    mouse.up()
    tab.until(lambda: "turn=" in tab.page.url and tab.glyphs() != before)
    turn = tuple(map(int, parse_qs(urlsplit(tab.page.url).query)["turn"][0].split(",")))
    data = CATALOG["color"].load(1)
    inputs = next(it["data"] for it in tab.glyphs() if it["type"] == "Scatter")
    assert turn[0] > turn[1] > 0
    assert inputs["x"] == pytest.approx(
        Projection(data, data.inputs, turn).place(data.inputs)[:, 0]
    )


@pytest.mark.site
def test_a_phones_photo_is_repainted_right_way_up(bench):
    photo, exif = Image.new("RGB", (60, 40), "blue"), Image.Exif()
    photo.paste("red", (0, 0, 30, 40))
    exif[0x0112] = 6  # to be turned clockwise, which brings the red half to the top
    photo.save(file := io.BytesIO(), "JPEG", exif=exif)
    tab = bench("page=lab")
    tab.upload_table("phone.jpg", file.getvalue())
    tab.says("2,400 pixels")
    tab.page.get_by_role("slider", name="Timeline").fill("5000")
    tab.wait_for_step(5000)
    shown = tab.pixels()
    tab.task("Download")
    result = Image.open(io.BytesIO(tab.download("The photo (PNG)"))).convert("RGB")
    assert result.size == (40, 60)
    for pixels in (shown, np.asarray(result, int)):
        top, bottom = pixels[[len(pixels) // 4, 3 * len(pixels) // 4], pixels.shape[1] // 2]
        assert [*top, *bottom] == pytest.approx([255, 0, 0, 0, 0, 255], abs=12)


def test_a_jpeg_crosses_the_network_at_about_its_own_size(bench):
    photo = Image.radial_gradient("L").resize((1600, 1200)).convert("RGB")
    photo.save(file := io.BytesIO(), "JPEG", quality=95)
    tab = bench("page=lab")
    tab.page.evaluate("""() => {
      const {send} = WebSocket.prototype
      window.sent = 0
      WebSocket.prototype.send = function (text) { sent += text.length; send.call(this, text) }
    }""")
    tab.upload_table("sun.jpg", file.getvalue())
    tab.says("PSNR")
    assert file.tell() / 2 < tab.page.evaluate("sent") < 3 * file.tell()


def test_a_grid_is_one_figure_of_its_maps(bench):
    tab = bench("page=lab&net=color&seed=1&grid=seed:1,2:0,300")
    expect(tab.page.get_by_role("img", name="with each map's errors")).to_be_visible()
    tab.task("Download")
    figure = Image.open(io.BytesIO(tab.download("The grid (PNG)"))).convert("RGB")
    corner = np.asarray(figure)[figure.height // 2 :, figure.width // 2 :]
    painted = set(map(tuple, corner.reshape(-1, 3).tolist()))
    units = (255 * map_at(CATALOG["color"].run(2), 300).w.T + 0.5).astype(int)
    assert set(map(tuple, units.tolist())) <= painted


def test_own_data_comes_into_view_though_the_settings_are_scrolled(bench):
    tab = bench("page=lab")
    tab.page.get_by_text("More settings").click()
    expect(tab.button("Run to there")).to_be_visible()  # the fold is drawn anew with its widgets
    tab.page.get_by_text("The formulas in force").scroll_into_view_if_needed()
    expect(tab.maps.first).to_be_in_viewport(ratio=1)
    tab.press("Own data")
    expect(tab.page.get_by_text("Upload a table or a photo")).to_be_in_viewport()


def test_a_phone_is_shown_what_its_buttons_did(bench):
    tab = bench("page=lab&net=iris&seed=1", phone=True)
    tab.task("Score")
    finish = tab.button("Train to the end, step 5,000")
    finish.evaluate("button => button.scrollIntoView({block: 'center'})")
    finish.click()
    expect(tab.page.get_by_text("Accuracy")).to_be_in_viewport()
    tab.page.get_by_text("More settings").click()
    tab.press("Run to there")
    expect(tab.maps.first).to_be_in_viewport()


@pytest.mark.parametrize("window", [(1280, 720), (1024, 768)])
def test_each_result_is_in_sight_of_the_map_without_scrolling(bench, window):
    tab = bench("page=lab&net=iris&seed=1&step=5000&clusters=3&held_out=0.2")
    tab.page.set_viewport_size(dict(zip(("width", "height"), window, strict=True)))
    always = [tab.maps.first, tab.maps.last, tab.button("Stop"), tab.button("Download")]
    always += [tab.page.get_by_label(name) for name in ("Rows", "Time constant")]
    places = set()
    for task, result in (
        ("Watch", "Now move a slider"),
        ("Clusters", "V-measure 0."),
        ("Outliers", "among 150 rows"),
        ("Score", "Accuracy"),
        ("Download", "The rows (CSV)"),
    ):
        tab.task(task)
        for part in (tab.page.get_by_text(result), *always):
            expect(part.locator("visible=true").first).to_be_in_viewport(ratio=0.99)
        assert tab.page.evaluate("scrollY") == 0
        places.add(tab.button("Download").bounding_box()["y"])
    assert max(places) - min(places) < 10
    tab.until(lambda: "task=download" in tab.page.url)
    tab.page.reload()
    expect(tab.button("The rows (CSV)")).to_be_visible()


def test_a_short_phone_shows_the_map_start_the_tasks_and_a_slider(bench):
    tab = bench("page=lab", phone=True)
    tab.page.set_viewport_size({"width": 390, "height": 664})
    slider = tab.page.get_by_role("slider", name="Learning factor")
    for part in (tab.maps.first, tab.button("Start"), tab.button("Clusters"), slider):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_a_phone_has_a_button_for_the_second_picture(bench):
    tab = bench("page=lab", phone=True)
    for picture in (tab.maps.last, tab.maps.first):
        tab.press("Show the other picture")
        expect(picture).to_be_in_viewport(ratio=0.95)


def test_profiles_and_the_rings_of_outliers_are_drawn(bench):
    tab = bench("page=lab&net=iris&seed=1&step=5000&views=profiles,space&task=outliers&outliers=1")
    tab.says("among 150 rows")
    listed = tab.page.get_by_role("button", name="on the map").count()
    fans = next(it["data"] for it in tab.glyphs(0) if it["type"] == "Wedge")
    assert len(fans["radius"]) == 10 * 9 * 4
    dots = [len(it["data"]["x"]) for it in tab.glyphs(1) if it["type"] == "Scatter"]
    assert [count for count in dots if count] == [150, 90, listed, listed]  # a ring has a halo


def test_one_choice_trains_the_map_beside_one_with_a_smaller_radius(bench):
    tab = bench("page=lab&net=iris&seed=1&task=compare")
    menu = tab.page.get_by_role("combobox", name="another radius or method")
    menu.select_option(label="Distance factor 0.5 (a smaller radius)")
    tab.wait_for_step(5000)
    tab.until(lambda: "b.distance_factor=0.5" in tab.page.url)
