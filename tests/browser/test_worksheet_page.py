import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from somcore.exercises import preset
from somlab.worksheet.sheets import sheet

HANDOUT = Path(__file__).parents[2] / "assets" / "exercises" / "tie-on-a-grid.json"
ACCENT = "rgb(194, 65, 12)"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def field(page, name):
    return page.get_by_label(name, exact=True)


def sees(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def is_uncovered(element):
    return element.evaluate("""it => {
        const {x, y, width, height} = it.getBoundingClientRect()
        return it.contains(it.getRootNode().elementFromPoint(x + width / 2, y + height / 2))
    }""")


def upload(page, content):
    file = {"name": "mine.json", "mimeType": "application/json", "buffer": content.encode()}
    page.locator("input[type=file]").set_input_files(file)


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path().read_text(encoding="utf-8")


def test_the_exam_question_is_drawn_and_can_be_retyped(visit):
    page = visit("page=worksheet")
    winner = page.locator(".lattice .winner")
    expect(winner).to_contain_text("C")
    expect(winner.locator("rect")).to_have_css("fill", ACCENT)
    expect(page.locator(".space .arrow")).to_have_count(3)
    expect(page.get_by_text("so C wins")).to_be_in_viewport()
    sees(page, "= (−1, −3.25)")

    press(page, "Edit")
    field(page, "Inputs").fill("(−0,5; 3,5)")
    expect(winner).to_contain_text("B")
    field(page, "Lattice").select_option("shape")
    field(page, "Grid").fill("2 x 3")
    sees(page, "= (2.125, 2.375)")  # E is below B now
    field(page, "Neighborhood").select_option("bubble")
    expect(field(page, "Radius")).to_have_value("1")
    field(page, "Neighborhood").select_option("table")
    expect(field(page, "Values of h")).to_have_value("1, 0.5")
    expect(page.locator(".lattice .moves").first).to_contain_text("h = 0.5")
    field(page, "Rate").fill("0,2x")
    sees(page, "Rate: '0,2x' is not a number.")
    expect(field(page, "Rate")).to_have_css("border-color", ACCENT)

    page.reload()
    expect(field(page, "Rate")).to_have_value("0,2x")
    sees(page, "= (2.125, 2.375)")
    field(page, "Example").select_option("dot-product")
    sees(page, "largest dot product, 4.5")
    field(page, "Example").select_option(label="Edited: Six nodes, one input")
    expect(field(page, "Inputs")).to_have_value("(−0,5; 3,5)")
    field(page, "Rate").fill("0,2")
    sees(page, "x = (−0.5, 3.5), α = 0.2")
    page.get_by_role("link", name="Learn").click()
    expect(field(page, "Rate")).to_have_count(0)
    page.get_by_role("link", name="Worksheet").click()
    expect(field(page, "Rate")).to_have_value("0,2")


def test_practice_by_keyboard_on_a_phone(visit):
    page = visit("page=worksheet", phone=True)
    expect(page.locator(".lattice .winner")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    press(page, "Practice")
    field(page, "Distance of A").focus()
    expect(page.locator(".winner:visible")).to_have_count(0)
    for distance in ("6,71", "8.25", "2.24", "4.12", "6.08", "3.61"):
        page.keyboard.type(distance)
        page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    sees(page, "B is not the winner. You chose the node that matches the input worst.")
    page.keyboard.press("ArrowRight")
    for name, weights in {"B": "0.5, 2", "D": "−1; −3,25", "C": "3.5, -1"}.items():
        field(page, f"New weights of {name}").fill(weights)
    page.keyboard.press("Enter")
    expect(page.get_by_text("moved away from the input")).to_be_in_viewport()
    assert is_uncovered(page.get_by_role("button", name="Check"))
    page.set_viewport_size({"width": 390, "height": 400})  # what a keyboard leaves
    field(page, "New weights of F").focus()
    assert is_uncovered(page.get_by_role("heading", name="x = (2, −4), α = 0.5"))
    expect(field(page, "New weights of C")).to_have_css("border-color", ACCENT)

    page.reload()
    field(page, "New weights of C").fill("2.5, -3")
    press(page, "Check")
    sees(page, "All correct")
    press(page, "Show the working")
    expect(page.locator(".lattice .winner:visible")).to_contain_text("C")

    field(page, "Level").select_option("hard")
    field(page, "Seed").fill("42")
    press(page, "New question")
    expect(page.get_by_role("heading", name="Hard question 42")).to_be_visible()
    expect(field(page, "Seed")).to_have_value("")
    field(page, "Distance of A").fill("0.12")
    press(page, "Next step")
    expect(field(page, "Distance of A")).to_have_value("")
    press(page, "Previous step")
    expect(field(page, "Distance of A")).to_have_value("0.12")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.site
def test_a_teacher_opens_saves_and_prints(visit):
    page = visit("page=worksheet")
    handout = HANDOUT.read_text().replace('"Q"', '"<img src=q>"')
    upload(page, handout)
    sees(page, "<img src=q> and T tie")
    upload(page, handout.replace('"rate": 0.4', '"rate": 4'))
    sees(page, "mine.json cannot be opened. rate: It must be a finite number from 0 to 1")
    press(page, "Save & print")
    assert json.loads(downloaded(page, "Save exercise")) == json.loads(handout)
    page.get_by_role("textbox", name="Variants Each").fill("3")
    assert downloaded(page, "Question sheet").count("<article") == 3
    page.set_content(downloaded(page, "Answer key"))
    expect(page.locator("article .lattice .winner rect").last).to_have_css("fill", ACCENT)
    sees(page, "<img src=q> and T tie")
    page.set_content(sheet(preset("six-nodes"), 2, 1, answers=True).decode())
    assert page.pdf(format="Letter").count(b"/Type /Page\n") == 3  # with the summary


def test_later_epochs_of_the_largest_exercise_are_drawn_on_demand(visit):
    page = visit("page=worksheet")
    largest = json.loads(HANDOUT.read_text()) | {"shape": [5, 10], "epochs": 5_000}
    upload(page, json.dumps(largest | {"nodes": {f"N{n}": [n % 7, n / 9] for n in range(50)}}))
    sees(page, "After 10,000 steps")
    expect(page.locator(".step")).to_have_count(2)
    press(page, "Epochs 2 to 5,000")
    sees(page, "Step 3 (epoch 2, input 1)")
    field(page, "Epoch").fill("4999")
    page.keyboard.press("Enter")
    sees(page, "Step 9,997 ")
    press(page, "Later")
    sees(page, "Step 10,000 (epoch 5,000, input 2)")
    expect(page.locator(".step")).to_have_count(4)


def test_a_pasted_matrix_becomes_an_lvq_question_and_k_means_is_practiced(visit):
    page = visit("page=worksheet")
    press(page, "Edit")
    press(page, "Start a blank question")
    field(page, "Method").select_option("lvq")
    field(page, "Classes of the nodes").fill("a, b")
    field(page, "Classes of the inputs").fill("a")
    field(page, "Letter for α").fill("η")
    field(page, "Nodes").fill("W = [0 3; 1 2]")
    field(page, "Inputs").fill("x1 (3, 0)")
    sees(page, "w′ = w − η · (x − w)")
    sees(page, "= (3, 3)")
    expect(page.locator(".space .arrow")).to_have_count(1)
    page.get_by_label("back to length 1").check()
    sees(page, "≈ (0.7071, 0.7071)")

    field(page, "Example").select_option("k-means")
    press(page, "Practice")
    for number, name in enumerate("ABBCCCCCCCCC", 1):
        field(page, f"Winner of input {number}").select_option(name)
    field(page, "New weights of B").fill("1.75")
    field(page, "New weights of C").fill("3.5")
    press(page, "Check")
    sees(page, "All correct")


CLIPPED = """elements => elements.filter(it => it.checkVisibility()).flatMap(it => {
    const {left, right} = it.getBoundingClientRect(), style = getComputedStyle(it)
    const pen = document.createElement("canvas").getContext("2d")
    pen.font = `${style.fontSize} ${style.fontFamily}`
    const room = it.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight)
    const arrow = 16
    const cut = it.options
        ? [...it.options].some(option => pen.measureText(option.text).width + arrow > room)
        : it.scrollWidth > it.clientWidth + 1
    return cut || left < 0 || right > innerWidth ? [it.outerHTML.slice(0, 80)] : []
})"""


def test_a_blank_question_is_typed_and_practiced_and_fits_at_every_width(visit):
    page = visit("page=worksheet")
    press(page, "Edit")
    press(page, "Start a blank question")
    expect(field(page, "Title")).to_have_value("")
    field(page, "Nodes").fill("Amsterdam: (1/3, -√2)\nCopenhagen: (3√5, 1/√2)")
    sees(page, "Inputs: Give at least one input")
    field(page, "Inputs").fill("[0,0]^T\n[1,2]^T")
    sees(page, "so Amsterdam wins")
    parts = page.locator("select, .button, .choices, .card, .lines li, .cell")
    for mode in ("Working", "Practice"):
        press(page, mode)
        expect(page.locator(".practice:visible")).to_have_count(int(mode == "Practice"))
        for width in (360, 390, 501, 700, 861, 1024, 1121, 1200, 1920):
            page.set_viewport_size({"width": width, "height": 800})
            assert parts.evaluate_all(CLIPPED) == [], width
            assert page.evaluate("document.documentElement.scrollWidth") == width

    field(page, "Distance of Amsterdam").fill("≈1.45")
    field(page, "Distance of Copenhagen").fill("√45.5 = 6.75")
    page.get_by_role("radio", name="Amsterdam").check()
    field(page, "New weights of Amsterdam").fill("1/6, -0.7")
    press(page, "Check")
    page.get_by_role("button", name="Go on to step 2").press("Enter")
    expect(page.get_by_role("form", name="Step 2")).to_be_focused()
    page.keyboard.press("Tab")
    expect(field(page, "Distance of Amsterdam")).to_be_focused()
