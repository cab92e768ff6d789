import io
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

SAMPLES = Path(__file__).parents[1] / "somcore" / "tables" / "samples"


def test_a_question_a_row_a_category_and_transposing_take_one_click_each(bench):
    tab = bench("page=lab", phone=True)
    rows = "<b>kind</b>,price,mass\ntea,$4,1\nrice,€2,5\ntea,$3,2\nTotal,9,8\n"
    tab.upload_table("shop.csv", rows.encode())
    tab.says("'price' mixes '$', '€'")
    tab.press("No, it is a label")
    tab.says("3 rows, 1 feature, 2 label columns")
    tab.press("Take back")
    tab.says("4 rows, 1 feature")
    tab.press("Train on the categories of <b>kind</b>")
    tab.says("4 rows, 4 features")
    tab.press("Undo all my choices")
    expect(tab.button("No, it is a label")).to_be_visible()

    file = {"name": "pets.csv", "mimeType": "text/csv", "buffer": b"pet,a,b,c\nm,3,1,4\nh,2,7,1\n"}
    tab.page.get_by_label("Upload a table").set_input_files(file)
    tab.says("2 rows, 3 features")
    tab.page.get_by_label("Transpose").click()
    tab.says("3 rows, 2 features")


def test_a_geo_tour_is_north_up_and_has_tsplibs_length(bench):
    tab = bench("page=lab&seed=1")
    tab.page.get_by_text("More settings").click()
    tab.page.get_by_role("checkbox", name="Keep the seed").check()
    tab.upload_table("geo.tsp", (SAMPLES / "geo.tsp").read_bytes())
    tab.says("4 rows, 2 features")
    tab.page.get_by_role("slider", name="Timeline").fill("5000")
    tab.says("Length: 1321, in TSPLIB's GEO distances")
    dots = (it["data"] for it in tab.glyphs() if it["type"] == "Scatter")
    cities = next(it for it in dots if len(it["x"]) == 4)
    assert cities["x"][1] > cities["x"][0]  # city 2 lies east of city 1
    assert cities["y"][2] < cities["y"][1]  # and city 3 north of it: y grows downward


def test_a_question_in_a_wide_table_comes_into_sight_at_its_column(bench):
    values = np.random.default_rng(0).integers(1, 6, (12, 1000))
    values[2, 730] = 99
    lines = [[f"q{at}" for at in range(1000)], *values]
    tab = bench("page=lab", phone=True)
    tab.upload_table("survey.csv", "\n".join(",".join(map(str, it)) for it in lines).encode())
    heading = tab.page.get_by_role("columnheader").filter(has_text="q730")
    expect(heading.get_by_role("button", name="It means missing")).to_be_in_viewport(ratio=1)
    assert heading.locator("path").get_attribute("d").count("M") == 2  # the ratings, and 99
    tab.press("It means missing")
    expect(heading).to_contain_text("1 missing")
    assert heading.locator("path").get_attribute("d").count("M") == len(set(values[:, 730])) - 1
    expect(tab.page.locator("td.lacking")).to_have_text("99")
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_webp_photo_is_read(bench):
    Image.new("RGB", (30, 20), "teal").save(file := io.BytesIO(), "WEBP")
    tab = bench("page=lab")
    tab.upload_table("sea.webp", file.getvalue())
    tab.says("from 600 pixels")
