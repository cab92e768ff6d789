import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PAGES = ["net=animals", "page=lab&net=animals", "page=experiments"]


def within_the_window(locator, page):
    box, window = locator.bounding_box(), page.viewport_size
    return (
        box["y"] + box["height"] <= window["height"] and box["x"] + box["width"] <= window["width"]
    )


def serious_violations(page):
    found = Axe().run(page).response["violations"]
    return [
        (it["id"], it["nodes"][0]["html"])
        for it in found
        if it["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("query", PAGES[:2])
def test_a_projector_shows_the_map_the_transport_and_the_sliders(bench, query):
    tab = bench(query)
    sliders = tab.page.get_by_role("slider").all()
    assert len(sliders) == 5
    assert all(
        within_the_window(it, tab.page) for it in (tab.maps.first, tab.button("Stop"), *sliders)
    )
    assert len(tab.pixels()) > (380 if "lab" in query else 400)


@pytest.mark.parametrize("query", PAGES)
def test_a_phone_shows_the_map_and_start_first_and_never_scrolls_sideways(bench, query):
    tab = bench(query, phone=True)
    assert within_the_window(tab.maps.first, tab.page)
    assert within_the_window(tab.button("Start"), tab.page)
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 390


def test_axe_finds_nothing_serious(bench):
    tab = bench(PAGES[0])
    page = tab.page
    assert not serious_violations(page)
    tab.press("Explain this step")
    tab.press("Reveal the winner")
    assert not serious_violations(page)
    for name, sign in (
        ("Experiments", "Two nets start"),
        ("Worksheet", "Six nodes"),
        ("Lab", "150 flowers"),
    ):
        page.get_by_role("link", name=name).click()
        page.get_by_text(sign).last.wait_for(state="attached")
        page.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
        page.wait_for_timeout(500)
        assert not serious_violations(page), name
    tab.press("Own data")
    page.get_by_label("Upload a table").set_input_files("assets/tables/fruit.csv")
    tab.says("Attach labels")
    assert not serious_violations(page)


def test_the_keyboard_walks_over_a_map(bench):
    tab = bench("net=animals")
    tab.maps.first.focus()
    for key in ("ArrowRight", "ArrowRight", "ArrowDown"):
        tab.page.keyboard.press(key)
    tab.says("Unit (1, 1)")
    assert tab.step == 0


def test_the_arrow_key_steps_after_a_drag_and_never_rewinds_a_hidden_timeline(bench):
    tab = bench("net=space&hide=timeline")
    tab.page.get_by_role("slider", name="Speed").click()
    for key in ("ArrowRight", "ArrowLeft", "ArrowRight"):
        tab.page.keyboard.press(key)
    tab.wait_for_step(2)


def test_a_phone_is_shown_the_explanation_and_then_the_next_question(bench):
    tab = bench("page=experiments&prediction=2&step=5000", phone=True)
    expect(tab.page.get_by_text("As you predicted")).to_be_in_viewport()
    tab.press("Next experiment")
    expect(tab.page.get_by_text("The inputs fill a triangle")).to_be_in_viewport()
    for width in (360, 850, 1024):
        tab.page.set_viewport_size({"width": width, "height": 768})
        tab.page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")


def test_a_phone_shows_the_inputs_the_map_and_a_slider_together(bench):
    tab = bench("net=animals", phone=True)
    inputs = tab.page.get_by_role("list", name="The inputs, in brief")
    slider = tab.page.get_by_role("slider", name="Learning factor")
    assert all(within_the_window(it, tab.page) for it in (inputs, tab.maps.first, slider))
