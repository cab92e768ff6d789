"""The maps as Bokeh figures: their columns, zooming, and the pictures made of them."""

import io

import numpy as np
import pytest
from bokeh.embed import file_html
from bokeh.resources import INLINE
from PIL import Image, ImageOps
from playwright.sync_api import expect

import somlab
from somcore.catalog import CATALOG
from somcore.runs import map_at

NAMES = [f"城市{at}" for at in range(150)]
TABLE = "name,a,b,c\n" + "\n".join(
    f"{name},{at % 7},{at % 11},{at * at % 13}" for at, name in enumerate(NAMES)
)


def words(tab, pane=0):
    return [it["data"]["text"] for it in tab.glyphs(pane) if it["type"] == "Text"][-1]


def share_of(color, pixels):
    return (np.abs(pixels[..., :3] - np.array(color)).max(axis=2) < 12).mean()


@pytest.mark.parametrize("view", ["space", "hits", "labels", "planes"])
def test_the_page_and_a_notebook_get_the_same_glyphs_and_columns(bench, view):
    tab, run = bench(f"page=lab&net=iris&seed=1&step=500&views={view}"), CATALOG["iris"].run(1)
    tab.wait_for_step(500)
    on_the_page = [it for it in tab.glyphs() if it["data"]["x"]]
    plot = somlab.plot(map_at(run, 500), run.data, view)
    in_a_notebook = [it for it in plot.renderers if len(it.data_source.data["x"])]
    assert on_the_page
    for ours, theirs in zip(on_the_page, in_a_notebook, strict=False):
        assert ours["type"] == type(theirs.glyph).__name__
        for name, column in theirs.data_source.data.items():
            expected = column if name == "text" else pytest.approx(column, abs=1e-4, nan_ok=True)
            assert ours["data"][name] == expected


def test_classes_and_heat_have_the_colors_of_their_keys(bench):
    tab = bench("page=lab&net=iris&seed=1&step=5000&views=classes,u-matrix")
    tab.wait_for_step(5000)
    for blue_orange_or_green in ((0, 114, 178), (230, 159, 0), (0, 158, 115)):
        assert share_of(blue_orange_or_green, tab.pixels()) > 0.1
    assert share_of((253, 231, 37), tab.pixels(1)) > 0.004  # the highest of 90 hexagons


def test_zooming_parts_crowded_labels_and_leaves_the_wheel_to_the_page(bench):
    tab = bench("page=lab&seed=1")
    page = tab.page
    tab.upload_table("cities.csv", TABLE.encode())
    tab.says("150 rows, 3 features")
    tab.task("Watch")
    page.get_by_role("slider", name="Timeline").fill("2000")
    tab.wait_for_step(2000)
    whole, crowded = tab.pixels(), words(tab)
    assert any("+" in word for word in crowded)

    page.mouse.move(*tab.spot(0.5, 0.5))
    page.mouse.wheel(0, 60)
    tab.until(lambda: page.evaluate("scrollY") == 60)
    assert words(tab) == crowded
    page.keyboard.down("Control")
    for _ in range(4):
        page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    tab.until(lambda: set(words(tab)) <= set(NAMES))
    assert page.evaluate("scrollY") == 60

    middle = words(tab)
    page.mouse.down()
    page.mouse.move(*tab.spot(0.95, 0.95), steps=5)
    page.mouse.up()
    tab.until(lambda: set(words(tab)) - set(middle))
    expect(page.get_by_role("region", name="Rows of the unit")).to_be_hidden()  # a drag is no click
    tab.press("Whole map")
    tab.until(lambda: words(tab) == crowded)
    assert np.array_equal(tab.pixels(), whole)


def test_pointing_follows_the_zoom(bench):
    tab = bench("page=lab&net=space&views=u-matrix")
    tab.press("Zoom in")
    tab.page.mouse.move(*tab.spot(0.02, 0.2))  # the units 2.5 to 7.5 of 10 are in sight
    expect(tab.page.locator(".tooltip")).to_contain_text("Unit (3, 2)")


def test_the_picture_is_what_the_screen_shows_under_a_line_about_the_run(bench):
    tab = bench("page=lab&net=color&seed=4&step=900&compare=1&b.distance_factor=2")
    tab.wait_for_step(900)
    tab.page.evaluate("""() => {
      const {fillText} = CanvasRenderingContext2D.prototype
      window.written = []
      CanvasRenderingContext2D.prototype.fillText = function (...all) {
        written.push(all[0])
        fillText.apply(this, all)
      }
    }""")
    tab.page.set_viewport_size({"width": 1600, "height": 1000})  # for a large map over the task
    tab.task("Download")
    tab.button("Zoom in").last.click()
    picture = Image.open(io.BytesIO(tab.download("Picture (PNG)"))).convert("RGB")
    written = " ".join(tab.page.evaluate("written"))
    for fact in ("Six colors", "40 × 40", "Seed 4", "Step 900", "B: Colors Distance factor 2 "):
        assert fact in written
    rows = np.flatnonzero((np.asarray(picture)[:, 1050:2050] != 255).any(axis=2).all(axis=1))
    box = tab.maps.last.bounding_box()
    assert abs(len(rows) - 1000 * box["height"] / box["width"]) < 4  # all that the zoom shows
    for pane, left in enumerate((25, 1050)):
        saved = ImageOps.fit(picture.crop((left, rows[0], left + 1000, rows[-1])), (20, 20), 4)
        on_screen = tab.pixels(pane)[1:, 1:]  # a square pane begins with a blank line of pixels
        shown = Image.fromarray(on_screen.astype(np.uint8)).resize((20, 20), 4)
        assert np.abs(np.asarray(saved).astype(int) - np.asarray(shown)).mean() < 4


def test_the_movie_goes_from_noise_to_order(bench):
    tab = bench("seed=1&step=1500")
    tab.wait_for_step(1500)
    tab.page.get_by_text("Share and save").click()
    movie = Image.open(io.BytesIO(tab.download("Movie (GIF)")))
    roughness = []
    for frame in (0, movie.n_frames - 1):
        movie.seek(frame)
        cells = np.asarray(movie.convert("RGB")).astype(int)[150:450:11, 50:400]
        roughness.append(np.abs(np.diff(cells, axis=0)).mean())
    assert movie.n_frames > 50
    assert roughness[0] > 4 * roughness[1]


def test_a_notebooks_figure_draws_and_tells_about_a_unit(browser):
    run = CATALOG["animals"].run(1)
    som = map_at(run, 5000)
    row, column = som.winner(run.data.inputs[0])
    page = browser.new_page()
    page.set_content(file_html(somlab.plot(som, run.data, "labels"), INLINE))
    page.wait_for_function("Bokeh.documents[0]?.is_idle")
    frame = page.evaluate("""() => {
      const [view] = Bokeh.index.roots, {x, y} = view.el.getBoundingClientRect()
      return [x + view.frame.bbox.left, y + view.frame.bbox.top]
    }""")
    page.mouse.move(frame[0] + 48 * (column + 0.5), frame[1] + 48 * (row + 0.5), steps=3)
    expect(page.get_by_text("Wins 1 input. Animal: dove")).to_be_visible()
    page.close()


def test_a_map_that_has_no_height_yet_waits_for_one(bench):
    """As while its styles are on their way. Bokeh would warn of ranges that are no numbers."""
    tab = bench("net=color&seed=1")
    before = tab.pixels()
    tab.maps.evaluate("it => it.style.cssText = 'height: 0; min-height: 0; flex: none'")
    tab.press("Step")
    tab.wait_for_step(1)
    assert tab.glyphs()  # it waits for Bokeh to paint, and any warning fails the test
    tab.maps.evaluate("it => it.style.cssText = ''")
    tab.until(lambda: tab.pixels().std() > 30 and not np.array_equal(tab.pixels(), before))
