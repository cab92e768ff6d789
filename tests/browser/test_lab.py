import csv
import io
import random
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

FRUIT = Path(__file__).parents[2] / "assets" / "tables" / "fruit.csv"
MARKUP = "<img src=x onerror=alert(1)>"


def upload(tab, label, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    tab.page.get_by_label(label).set_input_files(file)


def test_pointing_marks_both_views_and_a_click_lists_the_rows(bench):
    tab = bench("page=lab&net=iris&seed=1&step=5000")
    tab.wait_for_step(5000)
    before = [tab.pixels(pane) for pane in (0, 1)]
    tab.page.mouse.move(*tab.spot(0.06, 0.1, pane=1))
    expect(tab.page.locator(".tooltip")).to_contain_text("Unit (0, 0)")
    assert all((tab.pixels(pane) != before[pane]).any() for pane in (0, 1))
    tab.page.mouse.click(*tab.spot(0.06, 0.1, pane=1))
    rows = tab.page.get_by_role("region", name="Rows of the unit")
    expect(rows).to_contain_text("Unit (0, 0) wins")
    assert f"wins {rows.get_by_role('row').count() - 1} row" in rows.inner_text()


def test_an_invented_animal_lands_without_training(bench):
    tab = bench("page=lab&net=animals&seed=1&step=5000")
    tab.wait_for_step(5000)
    hen = tab.maps.first.get_attribute("aria-label").split("hen at ")[1].split(";")[0]
    tab.task("Explore")
    for attribute in ("small", "2 legs", "feathers"):
        tab.page.get_by_role("checkbox", name=attribute).check()
        tab.page.wait_for_timeout(300)
    tab.says(f"your animal lands on unit {hen}")
    tab.says("Each unit's distance to your animal")
    assert tab.step == 5000


def test_drawn_points_are_learned_and_survive_a_reload(bench):
    tab = bench("page=lab")
    tab.choose("Data", "Points that you draw")
    expect(tab.maps.first).to_have_class("map drawing")
    tab.page.mouse.move(*tab.spot(0.1, 0.2))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.spot(0.9, 0.2), steps=30)
    tab.page.mouse.up()
    tab.says("A link cannot hold your own data")
    tab.until(lambda: tab.button("Undo").is_enabled())
    for key in ["ArrowUp"] * 7 + ["Enter"]:
        tab.maps.first.press(key)
    tab.maps.first.blur()
    tab.page.get_by_role("slider", name="Timeline").fill("2000")
    tab.wait_for_step(2000)
    picture = tab.pixels()
    inked = np.nonzero(picture.sum(axis=2) < 300)[0] / len(picture)
    assert 0.15 < inked.min() < inked.max() < 0.25
    tab.until(lambda: tab.page.url.endswith("step=2000"))
    tab.page.reload()
    tab.wait_for_step(2000)
    assert np.array_equal(tab.pixels(), picture)


@pytest.mark.site
def test_from_a_spreadsheet_to_a_table_and_a_saved_run(bench):
    tab = bench("page=lab")
    tab.press("Own data")
    lines = [f"{MARKUP};Größe;w", f"{MARKUP};1,5;3", "=1+1;2,5;-1", "c;9,0;4", "d;9,5;5"]
    upload(tab, "Upload a table", "mine.csv", "\n".join(lines).encode("utf-16"))
    tab.says("4 rows, 2 features, 1 label column, 0 missing")
    tab.page.get_by_label("Also means missing").fill("-1")
    tab.page.keyboard.press("Enter")
    tab.says("1 missing.")
    tab.says(MARKUP)
    tab.page.get_by_role("slider", name="Timeline").fill("5000")
    tab.wait_for_step(5000)

    for content, words in ((b"", "empty"), (bytes(21_000_000), "past the limit of 20 MB")):
        upload(tab, "Upload a table", "bad.csv", content)
        tab.says(words)
    assert tab.step == 5000
    tab.press("Dismiss")
    tab.task("Clusters")
    tab.choose("Number of clusters", "2")
    tab.until(lambda: "clusters=2" in tab.page.url)
    tab.task("Download")
    rows = [*csv.DictReader(io.StringIO(tab.download("The rows (CSV)").decode("utf-8-sig")))]
    assert [row["Größe"] for row in rows] == ["1.5", "2.5", "9", "9.5"]
    assert rows[0]["cluster"] == rows[1]["cluster"] != rows[3]["cluster"]
    assert not rows[1][MARKUP].startswith("=")

    other = bench()
    other.page.get_by_text("Share and save").click()
    upload(other, "Open run", "run.somrun", tab.download("Save run"))
    tab.task("Watch")
    other.wait_for_step(5000)
    other.until(lambda: np.array_equal(other.pixels(), tab.pixels()))


def test_a_pasted_table_is_read(bench):
    tab = bench("page=lab")
    tab.press("Own data")
    tab.page.get_by_text("Or paste one").click()
    tab.page.get_by_label("Pasted table").fill(FRUIT.read_text("utf-8"))
    tab.press("Read the pasted table")
    tab.says("48 rows, 5 features")
    tab.says("Lemon")
    tab.says("Dots are inputs")


def test_an_experiment_asks_runs_and_explains(bench):
    tab = bench("page=experiments")
    assert np.array_equal(tab.pixels(0), tab.pixels(1))
    tab.slide("Speed", "End")
    tab.press("Spread over the points, but twisted.")
    tab.says("As you predicted")
    tab.wait_for_step(5000)
    assert (tab.pixels(1) < 100).sum() > 1.2 * (tab.pixels(0) < 100).sum()
    tab.press("Next experiment")
    tab.says("The inputs fill a triangle")
    tab.wait_for_step(0)


def test_after_a_shaking_the_picture_is_the_one_that_the_address_describes(bench):
    chance, tab = random.Random(1), bench("page=lab&net=animals")
    page = tab.page
    tab.task("Compare")
    page.get_by_text("More settings").click()

    def pick(label):
        menu = page.get_by_role("combobox", name=label, exact=True)
        menu.select_option(index=chance.randrange(5))

    def visit_learn():
        page.get_by_role("link", name="Learn").click()
        tab.button("Space").click()
        page.get_by_role("link", name="Lab").click()
        page.get_by_text("More settings").click()

    actions = [
        *(lambda label=label: pick(label) for label in ("Data", "View", "Lattice")),
        *(lambda name=name: tab.button(name).dblclick() for name in ("Reset", "Step", "Run again")),
        lambda: page.get_by_role("slider", name="Timeline").fill(str(chance.randrange(300))),
        lambda: page.get_by_role("checkbox", name="Compare two maps").click(),
        lambda: tab.slide("Learning factor", "ArrowRight"),
    ]
    for turn in range(30):
        (visit_learn if turn == 15 else chance.choice(actions))()
        page.wait_for_timeout(120)
    tab.press("Run again")
    tab.until(lambda: tab.button("Stop").is_enabled())
    page.wait_for_timeout(500)
    step = tab.stop()
    other = bench(page.url.split("?")[1])
    other.wait_for_step(step)
    assert all(np.array_equal(other.pixels(pane), tab.pixels(pane)) for pane in (0, 1))
