import re

import numpy as np
from playwright.sync_api import expect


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
    teacher.page.reload()
    teacher.press("Ask the room")
    student.wait_for_step(900)
    student.says("Click a unit on the map")
    student.says("Step 901, explained")
    student.page.mouse.click(*student.spot(0.75, 0.25))
    teacher.says("1 vote")
    teacher.press("Reveal the tally")
    teacher.says("The room's guesses")
    yellow = np.argwhere((np.abs(teacher.pixels() - (254, 243, 146)) < 4).all(axis=2))
    assert np.abs(yellow.mean(axis=0) / len(teacher.pixels()) - (0.25, 0.75)).max() < 0.02
    teacher.press("End the question")
    student.press("Back to my work")
    student.wait_for_step(20)
    teacher.page.get_by_role("link", name="My report").click()  # the room's buttons leave it free
    teacher.says("Download my report")
    assert not server.new_complaints()
