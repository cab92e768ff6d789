import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def test_the_tour_is_taken_by_keyboard_and_hands_over_to_a_net(visit):
    page = visit()
    page.get_by_role("link", name="Take the tour").click()
    picture = page.locator(".map").first
    expect(picture).to_have_accessible_name(re.compile("Unit A responds most"))
    page.get_by_role("slider", name="Input x₂").press("End")
    expect(picture).to_have_accessible_name(re.compile("Unit E responds most"))
    page.get_by_role("slider", name="Input x₁").click()  # in its middle, where it is
    for key, words in (("ArrowRight", "(6, 9)"), ("ArrowLeft", "(5, 9)")):
        page.keyboard.press(key)
        page.get_by_text(f"most like the input {words}").wait_for()
    page.keyboard.press("PageDown")
    page.get_by_text("Every unit is in two places").wait_for()
    page.keyboard.press("ArrowRight")
    page.get_by_text("The diamond ◆ is the input, (5, 9).").wait_for()
    for key in ("ArrowRight", "ArrowRight", "ArrowDown", "Enter"):
        picture.press(key)
    page.get_by_text("Yes, E wins.").wait_for()
    expect(picture).to_have_accessible_name(re.compile("A 5.10, B 6.32"))
    found = Axe().run(page).response["violations"]
    assert not [it["id"] for it in found if it["impact"] in ("serious", "critical")]
    page.get_by_role("button", name="Reading a map").click()
    page.get_by_role("link", name="Space").click()
    expect(page).to_have_url(re.compile("page=learn.*net=space"))
    page.get_by_text("Step: 0").wait_for()


def test_the_narrowest_phone_clips_nothing_and_a_hidden_header_stays_hidden(visit):
    page = visit("page=tour&screen=4", phone=True)
    page.set_viewport_size({"width": 360, "height": 740})
    page.locator(".map").last.wait_for()
    for part in page.locator("nav a:visible, nav button, input:visible, .map").all():
        box = part.bounding_box()
        assert 0 <= box["x"] <= box["x"] + box["width"] <= 360
    page.set_viewport_size({"width": 390, "height": 664})  # under Safari's bars
    sentence = page.get_by_text("is the winner, so h = 1").bounding_box()
    pager = page.get_by_role("navigation", name="Screens").bounding_box()
    assert sentence["y"] + sentence["height"] <= pager["y"]
    for width in (461, 701, 861):
        page.set_viewport_size({"width": width, "height": 740})
        last = page.locator("header a:visible").last.bounding_box()
        assert last["x"] + last["width"] <= width
    page.goto(f"{page.url}&hide=header")
    page.get_by_role("button", name="Next").click()
    expect(page).to_have_url(re.compile("screen=5&hide=header$"))
    expect(page.get_by_role("navigation", name="Pages")).to_be_hidden()
