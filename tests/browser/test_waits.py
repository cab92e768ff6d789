"""What takes a while shows its progress and can be canceled, and nothing runs on unasked."""

import signal

import pytest
from playwright.sync_api import expect


def test_a_long_job_is_shown_and_can_be_canceled(visit):
    page = visit("page=worksheet&level=hard&seed=1")  # its key must outlast the clicks
    page.get_by_role("button", name="Save & print").click()
    page.get_by_label("Each starts a new page").fill("1000")
    page.get_by_role("button", name="Answer key").click()
    bar = page.get_by_role("progressbar", name="Preparing answer-key.html")
    expect(bar).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(bar).to_have_count(0)
    page.get_by_label("Each starts a new page").fill("2")
    with page.expect_download() as started:
        page.get_by_role("button", name="Answer key").click()
    key = started.value.path().read_text(encoding="utf-8")
    assert "Variant 2" in key
    assert "Variant 3" not in key


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="Windows cannot pause a process.")
def test_an_upload_can_be_canceled_and_the_next_one_arrives(bench, server):
    tab = bench("page=lab")
    tab.press("Own data")
    file = {"name": "large.csv", "mimeType": "", "buffer": b"a,b\n" + b"1.5,2.5\n" * 60_000}
    picker = tab.page.get_by_label("Upload a table")
    tab.says("Upload a table or a photo")
    server.process.send_signal(signal.SIGSTOP)
    try:
        picker.set_input_files(file)
        expect(tab.page.get_by_role("progressbar", name="Sending large.csv")).to_be_visible()
        tab.press("Cancel")
    finally:
        server.process.send_signal(signal.SIGCONT)
    file = {"name": "small.csv", "mimeType": "", "buffer": b"length,width\n1,2\n3,5\n4,1\n"}
    picker.set_input_files(file)
    tab.says("3 rows")
    expect(tab.page.get_by_text("large.csv")).to_have_count(0)


def test_a_held_key_leaves_no_steps_over_and_each_single_press_counts(bench):
    tab = bench("net=color")
    hold = """() => { for (let count = 0; count < 200; count++)
      document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight", repeat: true, bubbles: true})) }"""  # noqa: E501
    tab.page.evaluate(hold)
    tab.wait_for_step(1)
    for _ in range(5):
        tab.page.keyboard.press("ArrowRight")
    tab.wait_for_step(6)
    tab.until(lambda: tab.page.evaluate(hold) or tab.step > 8)
