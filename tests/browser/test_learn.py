import re

import numpy as np
import pytest
from playwright.sync_api import expect

import somcore
from somcore.catalog import CATALOG
from somcore.notation.writing import written
from somcore.runs import map_at

ACCENT, INK = (194, 65, 12), (29, 36, 51)


def share_of(color, pixels):
    return (np.abs(pixels - color).max(axis=2) < 30).mean()


def cells(tab, side=40):
    pixels = tab.pixels()
    middles = ((np.arange(side) + 0.5) * len(pixels) / side).astype(int)
    return pixels[np.ix_(middles, middles)]


def roughness(tab, side):
    return np.abs(np.diff(cells(tab, side), axis=0)).mean()


def run_and_stop(tab):
    tab.slide("Speed", "End")
    tab.press("Start")
    tab.until(lambda: tab.step > 5000)
    step, picture = tab.stop(), tab.pixels()
    tab.page.wait_for_timeout(500)
    assert tab.step == step
    assert np.array_equal(tab.pixels(), picture)
    return step


@pytest.mark.site
def test_color_organizes_and_shows_exactly_the_weights(bench):
    tab = bench("seed=3")
    assert roughness(tab, 40) > 60
    step = run_and_stop(tab)
    assert roughness(tab, 40) < 10
    assert np.abs(cells(tab) - 255 * map_at(CATALOG["color"].run(3), step).neurons).max() <= 0.51


def test_space_untangles_onto_the_points(bench):
    tab = bench("net=space&seed=3")
    tangle = share_of(INK, tab.pixels())
    step = run_and_stop(tab)
    pixels = tab.pixels()
    assert share_of(INK, pixels) < tangle / 2
    x, y = map_at(CATALOG["space"].run(3), step).neuron((0, 0))
    tab.page.mouse.move(*tab.spot((x + 0.04) / 1.08, (1.04 - y) / 1.08))
    expect(tab.page.locator(".tooltip")).to_contain_text(f"Unit (0, 0)x{x:.3f}y{y:.3f}")


def test_animals_find_their_own_units_and_every_unit_gets_a_name(bench):
    tab = bench("net=animals&seed=3")
    before = tab.pixels()
    step = run_and_stop(tab)
    run = CATALOG["animals"].run(3)
    won = somcore.winners(map_at(run, step), run.data.inputs)
    for name, unit in zip(run.data.labels["animal"], won.tolist(), strict=True):
        assert f"{name} at {divmod(unit, 10)}" in tab.maps.get_attribute("aria-label")
    pixels, cell = tab.pixels(), len(before) / 10

    def is_written_on(unit):
        top, left = (int(cell * (at + 0.3)) for at in divmod(unit, 10))
        return (pixels[top : top + 20, left : left + 20].sum(axis=2) < 300).any()

    assert {unit for unit in range(100) if is_written_on(unit)} == set(won.tolist())
    tab.press("Every unit")
    tab.says("Every unit is named")
    pixels = tab.pixels()
    assert all(map(is_written_on, range(100)))


@pytest.mark.parametrize("net", ["color", "space", "animals"])
def test_step_moves_by_one_and_the_sliders_act_from_the_next(bench, net):
    tab = bench(f"net={net}&seed=1")
    start = tab.pixels()
    tab.slide("Learning factor", "Home")
    tab.slide("Distance factor", "Home")
    tab.says("σ = 0")
    tab.press("Step")
    tab.wait_for_step(1)
    tab.says("Winner: (")
    assert share_of(ACCENT, tab.pixels()) > share_of(ACCENT, start)
    tab.press("Step")
    tab.page.get_by_role("slider", name="Timeline").fill("50")
    tab.wait_for_step(50)
    assert np.array_equal(tab.pixels(), start)  # with α = 0, nothing has moved
    tab.press("Defaults")
    tab.slide("Time constant", "ArrowRight")
    tab.says("1,250")
    tab.page.get_by_role("slider", name="Timeline").fill("100")
    tab.wait_for_step(100)
    assert not np.array_equal(tab.pixels(), start)
    assert tab.page.get_by_role("img", name="Step 50: Time constant 1250").count() == 1


def test_keys_work_and_each_tab_has_its_own_run(bench):
    tab, other = bench("seed=1"), bench("seed=1")
    tab.press("Step")
    for key, step in (("ArrowRight", 2), ("ArrowRight", 3), ("ArrowLeft", 2)):
        tab.page.keyboard.press(key)
        tab.wait_for_step(step)
    tab.page.keyboard.press("Space")
    tab.until(lambda: tab.step > 20)
    tab.page.keyboard.press("Space")
    expect(tab.button("Start")).to_be_enabled()
    assert other.step == 0


def test_the_charts_draw_the_schedule_and_the_errors_so_far(bench):
    tab = bench("net=space&seed=1&step=1000")
    tab.wait_for_step(1000)
    tab.pixels()
    factors, errors = tab.page.evaluate(
        """() => Bokeh.index.roots.filter((view) => view.model.extra_y_ranges?.right)
          .sort((a, b) => a.el.getBoundingClientRect().y - b.el.getBoundingClientRect().y)
          .map((view) => view.model.renderers[0].data_source.data)"""
    )
    assert (factors["left"][0], factors["right"][0], factors["step"][-1]) == (0.25, 5, 5000)
    run = CATALOG["space"].run(1)
    expected = somcore.quantization_error(map_at(run, 1000), run.data.inputs)
    assert (errors["step"][-1], errors["left"][-1]) == (1000, pytest.approx(expected))


def test_a_step_is_explained_with_its_own_numbers(bench):
    tab = bench("seed=1")
    som = CATALOG["color"].run(1).new_map()
    record = som.learn([0, 0, 1])
    row, column = som.flat_to_coords(record.winner)
    panel = tab.page.get_by_role("region", name="Explanation")
    tab.press("Explain this step")
    panel.get_by_role("combobox").select_option(label="blue")
    tab.page.mouse.click(*tab.spot((column + 0.5) / 40, (row + 0.5) / 40))
    tab.says(f"Your guess is unit ({row}, {column})")
    tab.press("Reveal the winner")
    tab.says("Your guess was right.")
    expect(panel).to_contain_text(f"≈ {written(record.distances.min())}")
    tab.press("Show the influence")
    tab.says("Lattice: influence h")
    tab.page.mouse.click(*tab.spot(0.01, 0.01))
    h = written(record.influence[0])
    expect(panel).to_contain_text(re.compile(rf"Unit \(0, 0\).*≈ {h}", re.S))
    tab.press("Show the move")
    expect(panel).to_contain_text(written(record.after[0, 2]))
    expect(tab.maps).to_have_count(2)
    tab.press("Take this step")
    tab.says("Step 2, explained")


def test_a_link_follows_the_run_without_history_and_opens_the_same_picture(bench):
    tab = bench("net=space")
    entries = tab.page.evaluate("history.length")
    tab.press("Start")
    tab.until(lambda: "step=" in tab.page.url)
    tab.page.get_by_role("slider", name="Distance factor").hover()
    tab.page.mouse.down()
    tab.page.mouse.move(1000, 320, steps=12)
    tab.page.mouse.up()
    tab.until(lambda: "edits=" in tab.page.url)
    step = tab.stop()
    assert tab.page.url.count("distance_factor") == 1  # one drag, one edit
    assert tab.page.evaluate("history.length") == entries

    tab.page.get_by_text("Share and save").click()
    tab.page.get_by_text("Hide controls in the link").click()
    tab.page.get_by_role("checkbox", name="Time constant").check()
    tab.press("Copy link")
    chat = tab.page.context.new_page()
    chat.set_content("<input autofocus>")
    chat.get_by_role("textbox").press("ControlOrMeta+V")
    other = bench(chat.get_by_role("textbox").input_value().split("?")[1])
    chat.close()
    other.wait_for_step(step)
    assert np.array_equal(other.pixels(), tab.pixels())
    expect(other.page.get_by_role("slider", name="Time constant")).to_be_hidden()


def test_a_long_replay_shows_progress_and_can_be_cancelled(bench):
    slow = "page=lab&net=color&method=neural-gas&units=1600"  # it must outlast the clicks
    tab = bench(f"{slow}&step=1000000&learning_factor=%3Cb%3Ebold")
    tab.says("not '<b>bold'")
    expect(tab.page.get_by_role("progressbar", name="Replay")).to_be_visible()
    tab.press("Cancel")
    expect(tab.button("Dismiss")).to_be_hidden()  # a refusal goes with the next thing tried
    expect(tab.page.get_by_role("progressbar", name="Replay")).to_be_hidden()
    assert 0 < tab.step < 1_000_000


def test_the_sliders_show_the_edits_that_a_link_has_replayed(bench):
    for step in (30, 3000):  # a short replay is over before the page has finished loading
        tab = bench(f"net=space&edits=20:learning_factor:0.12&step={step}")
        slider = tab.page.get_by_role("slider", name="Learning factor")
        expect(slider).to_have_attribute("aria-valuetext", "0.12")


def test_a_cooled_map_follows_the_finger_and_dragging_back_restores_it(bench):
    tab = bench("net=color&seed=1&step=7000&distance_factor=19.5")
    tab.wait_for_step(7000)
    expect(tab.button("From the start")).to_have_attribute("aria-pressed", "true")
    before, slider = cells(tab), tab.page.get_by_role("slider", name="Distance factor")
    stop, box = slider.input_value(), slider.bounding_box()
    slider.hover()
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"], box["y"] + 12, steps=8)
    tab.until(lambda: "distance_factor=0&" in tab.page.url)  # the button is still down
    tab.until(lambda: roughness(tab, 40) > 60)  # the address does not wait for the replay
    tab.page.mouse.up()
    slider.fill(stop)
    tab.until(lambda: "distance_factor=19.5&" in tab.page.url)
    tab.until(lambda: np.array_equal(cells(tab), before))


def test_a_tablet_shows_the_timeline_and_a_phone_has_no_empty_band_under_it(bench):
    tab = bench("net=animals")
    timeline = tab.page.get_by_role("slider", name="Timeline")
    tab.page.set_viewport_size({"width": 1024, "height": 768})
    expect(tab.page.get_by_role("list", name="The inputs, in brief")).to_be_visible()
    expect(timeline).to_be_in_viewport(ratio=1)
    tab.page.set_viewport_size({"width": 390, "height": 844})
    card = tab.page.get_by_role("region", name="Map")

    def bottom(part):
        return part.evaluate("(it) => it.getBoundingClientRect().bottom")

    tab.until(lambda: bottom(card) - bottom(timeline) < 35)
    tab.press("Step")
    expect(tab.page.get_by_text("Winner: (")).to_be_in_viewport(ratio=1)
    expect(tab.page.locator(".caption")).to_be_hidden()
    assert bottom(card) - bottom(timeline) < 35


def test_back_leads_to_the_experiment_before(bench):
    tab = bench("page=experiments&prediction=2&step=5000")
    tab.wait_for_step(5000)
    tab.press("Next experiment")
    tab.says("The inputs fill a triangle")
    expect(tab.page).to_have_url(re.compile("experiment=no-neighborhood"))
    tab.wait_for_step(0)
    tab.page.go_back()
    tab.says("As you predicted")
    tab.wait_for_step(5000)
    expect(tab.page).to_have_url(re.compile("experiment=twist.*step=5000"))
