import re

import numpy as np
from playwright.sync_api import expect

# Holds each message for 150 ms, in either direction.
DELAY = """
const {send} = WebSocket.prototype
WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), 150) }
Object.defineProperty(WebSocket.prototype, "onmessage", {set(handle) {
  this.addEventListener("message", (event) => setTimeout(() => handle(event), 150))
}})
"""


def test_a_teacher_brings_a_phone_along_and_asks_which_unit_will_win(bench, own_server):
    server = own_server().start()  # later tests would be offered the teacher's place
    (secret,) = re.findall(r"The teacher's link.*(#teacher=\S+)", server.log.read_text())
    student, teacher = (
        bench("page=lab&step=20", phone=True, url=server.url),
        bench(f"net=animals&seed=1&step=900{secret}", url=server.url),
    )
    teacher.wait_for_step(900)
    assert "#" not in teacher.page.url
    expect(student.button("Ask the room")).to_have_count(0)
    student.page.get_by_text("More settings").click()
    teacher.page.reload()
    teacher.press("Ask the room")
    student.wait_for_step(900)
    student.says("Click a unit on the map")
    student.says("Step 901, explained")
    expect(teacher.button("Reveal the winner")).to_be_in_viewport(ratio=1)
    student.page.mouse.click(*student.spot(0.75, 0.25))
    teacher.says("1 vote")
    teacher.press("Reveal the tally")
    teacher.says("The room's guesses")
    yellow = np.argwhere((np.abs(teacher.pixels() - (254, 243, 146)) < 4).all(axis=2))
    assert np.abs(yellow.mean(axis=0) / len(teacher.pixels()) - (0.25, 0.75)).max() < 0.02
    expect(student.button("Reveal the winner")).to_have_count(0)
    teacher.press("Reveal the winner")
    student.says("Every unit measures its distance")
    teacher.press("End the question")
    student.press("Back to my work")
    student.wait_for_step(20)
    expect(student.page.locator("details[open]")).to_be_in_viewport()
    teacher.page.get_by_role("link", name="My report").click()  # the room's buttons leave it free
    teacher.says("Download my report")
    assert not server.new_complaints()


def test_typing_while_being_brought_stays_with_the_students_question(visit, own_server):
    server = own_server().start()
    (secret,) = re.findall(r"The teacher's link.*(#teacher=\S+)", server.log.read_text())
    teacher = visit(f"page=worksheet&level=hard&seed=50&mode=practice{secret}", url=server.url)
    student = visit("page=worksheet&exercise=dot-product", url=server.url)
    student.add_init_script(DELAY)
    student.reload()
    student.get_by_role("button", name="Edit", exact=True).click()
    title, brought = student.get_by_label("Title"), student.get_by_text("The teacher's place.")
    title.fill("")
    student.evaluate("addEventListener('input', (it) => window.typed = it.composedPath()[0].value)")
    teacher.get_by_role("button", name="Bring everyone here").click()
    while not brought.is_visible():
        student.keyboard.type("x", delay=20)
    typed = student.evaluate("typed")
    expect(student.get_by_text("Hard question 50").last).to_be_visible()
    teacher.get_by_role("link", name="Tour").click()
    teacher.get_by_text("A map that organizes itself").wait_for()
    teacher.get_by_role("button", name="Bring everyone here").click()
    expect(student.get_by_role("button", name="Next")).to_be_in_viewport(ratio=1)
    student.get_by_role("button", name="Two places").click()
    student.get_by_text("Every unit is in two places").wait_for()
    student.go_back()
    expect(title).to_have_value(typed)
    expect(brought).to_be_hidden()
    student.go_forward()
    student.get_by_text("A map that organizes itself").wait_for()
    student.reload()
    student.get_by_role("button", name="Back to my work").click()
    expect(title).to_have_value(typed)
    expect(student).to_have_url(re.compile(r"page=worksheet&question=\w+$"))
    assert not server.new_complaints()
