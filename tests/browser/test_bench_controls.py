"""The bench's controls do what they say, under a finger too."""

from playwright.sync_api import expect


def swipe(page, *places):
    """A finger that is put down at the first place, and lifted at the last."""
    device = page.context.new_cdp_session(page)
    device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    for at, (x, y) in enumerate(places):
        touch = {"type": "touchMove" if at else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        device.send("Input.dispatchTouchEvent", touch)
        page.wait_for_timeout(20)
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_no_second_view_two_maps_at_one_height_and_no_dark_theme(bench):
    lab = bench("page=lab&seed=1&theme=dark")
    color = lab.counter.evaluate("it => getComputedStyle(it).color")
    assert max(map(int, color.strip("rgb()").split(","))) < 100
    lab.choose("Second view", "None")
    expect(lab.maps).to_have_count(1)

    lab = bench("page=lab&seed=1&compare=1&b.neighborhood=table&b.table=1+0.9+0.8+0.7+0.6+0.5+0.4")
    expect(lab.maps).to_have_count(2)
    first, second = (it.bounding_box() for it in lab.maps.all())
    assert (first["y"], first["height"]) == (second["y"], second["height"])


def test_on_a_phone_a_tooltip_leaves_and_a_verdict_moves_no_slider(bench):
    learn = bench("net=space&seed=1&step=6000", phone=True)
    learn.wait_for_step(6000)
    page, slider = learn.page, learn.page.get_by_role("slider", name="Distance factor")
    before = slider.bounding_box()["y"] + page.evaluate("scrollY")
    slider.press("Home")
    learn.says("then Run again")
    assert slider.bounding_box()["y"] + page.evaluate("scrollY") == before

    page.get_by_role("button", name="Color", exact=True).click()
    learn.wait_for_step(0)
    tooltip = page.locator(".tooltip")
    swipe(page, learn.spot(0.5, 0.5))
    expect(tooltip).to_contain_text("red")
    beside = learn.counter.bounding_box()
    swipe(page, (beside["x"] + 5, beside["y"] + 5))
    expect(tooltip).to_be_hidden(timeout=2000)
    swipe(page, learn.spot(0.4, 0.4))
    expect(tooltip).to_be_visible()
    expect(tooltip).to_be_hidden()

    learn.press("Explain this step")
    learn.press("Reveal the winner")
    assert page.locator(".key .scale").first.bounding_box()["height"] < 25  # one line


def test_a_finger_turns_input_space_sideways_scrolls_it_upright_and_a_button_turns_it_back(bench):
    lab = bench("page=lab&seed=1&views=space", phone=True)
    x, y = lab.spot(0.5, 0.5)
    swipe(lab.page, *[(x, y - 6 * at) for at in range(8)])
    lab.page.wait_for_timeout(500)
    x, y = lab.spot(0.5, 0.5)
    swipe(lab.page, *[(x + 15 * at, y) for at in range(5)])
    lab.until(lambda: "turn=" in lab.page.url)
    assert lab.page.url.endswith(",0")  # the first swipe did not tip it
    lab.press("Turn back")
    lab.until(lambda: "turn=" not in lab.page.url)


def test_the_address_has_a_sliders_value_while_its_replay_goes_on(bench):
    learn = bench("net=color&seed=1&step=20000")
    learn.wait_for_step(20000)
    learn.page.get_by_role("slider", name="Distance factor").press("Home")
    learn.until(lambda: "distance_factor=0" in learn.page.url)
    learn.press("Run again")
    learn.until(lambda: learn.step < 1000)
    assert "distance_factor=0" in learn.page.url
