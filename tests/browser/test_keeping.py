"""The browser's half of keeping work: reloads, other tabs, later visits and storage that fails."""

import json
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.on_disk

TABLE = b"a,b,c\n" + b"\n".join(b"%d,%d,%d" % (at % 7, at % 5, at * at % 11) for at in range(30))
STORED = """async () => {
  const icon = document.querySelector("link[href$='icon.svg']").href
  const {resultOf, transact} = await import(new URL("../work/database.js", icon))
  return transact("readonly", ({parts, files}) =>
    Promise.all([resultOf(parts.getAllKeys()), resultOf(files.count())]))
}"""
RELEASED = Path(__file__).parents[1] / "released" / "kept_work.json"
KEEP_AS_RELEASED = """({documents, files}) => new Promise((resolve) => {
  const request = indexedDB.open("somlab", 1)
  request.onupgradeneeded = () => {
    const [work, bytes] = ["work", "files"].map((name) => request.result.createObjectStore(name))
    for (const document of documents) work.put(document, document.id)
    for (const [id, text] of Object.entries(files)) {
      bytes.put(Uint8Array.from(atob(text), (it) => it.charCodeAt(0)).buffer, id)
    }
  }
  request.onsuccess = () => resolve(request.result.close())
})"""

# From `hold()` until `release()`, what the page sends stays on its way, as on a slow network.
SLOW_NETWORK = """{
  const send = WebSocket.prototype.send
  let held = null
  window.hold = () => (held = [])
  window.release = () => {
    for (const [socket, data] of held) send.call(socket, data)
    held = null
  }
  WebSocket.prototype.send = function (data) {
    held ? held.push([this, data]) : send.call(this, data)
  }
}"""


def train_own_table(tab, content=TABLE, step=700):
    tab.upload_table("mine.csv", content)
    tab.says("3 features")
    tab.page.get_by_role("slider", name="Timeline").fill(str(step))
    tab.wait_for_step(step)
    tab.until(lambda: tab.page.url.endswith(f"step={step}"))


def test_a_large_table_its_run_and_its_preview_outlive_other_data_and_a_reload(bench):
    values = np.random.default_rng(0).random((90_000, 3))
    content = "a,b,c\n" + "\n".join(f"{a:.29f},{b:.29f},{c:.29f}" for a, b, c in values)
    assert len(content) > 8_000_000
    tab = bench("page=lab")
    train_own_table(tab, content.encode())
    picture = tab.pixels()
    tab.choose("Data", "Iris")
    tab.until(lambda: "net=iris" in tab.page.url)
    tab.page.reload()
    tab.choose("Data", "Yours: mine.csv")
    tab.wait_for_step(700)
    assert np.array_equal(tab.pixels(), picture)
    tab.press("Own data")
    tab.says("90,000 rows, 3 features")


def test_a_long_paste_outlives_a_reload(bench):
    tab, text = bench("page=lab"), "a,b\n" + "1.2345,6.789\n" * 25_000
    tab.press("Own data")
    box = tab.page.locator("textarea[data-keep]")
    box.evaluate("(box, text) => { box.value = text; box.dispatchEvent(new Event('input')) }", text)
    tab.page.reload()
    tab.press("Own data")
    tab.until(lambda: box.input_value() == text)


def test_two_tabs_see_each_others_work_and_clearing_it_asks_first(bench, reader):
    lab = bench("page=lab")
    report = reader("page=report", beside=lab.page)
    report.page.get_by_label("Your name").fill("Zoë")
    lab.says("keeps the work of Zoë")
    train_own_table(lab)
    lab.press("Add to my report")
    report.page.get_by_label("What it shows").fill("A knot.")
    lab.page.get_by_role("link", name="My report").click()
    expect(lab.page.get_by_label("What it shows")).to_have_value("A knot.")
    lab.page.get_by_label("What it shows").fill("No knot.")
    expect(report.page.get_by_label("What it shows")).to_have_value("No knot.")

    questions = []
    report.page.once("dialog", lambda it: (questions.append(it.message), it.dismiss()))
    report.press("Clear this work")
    report.until(lambda: questions)
    assert all(words in questions[0] for words in ("Zoë", "mine.csv", "My report: mine.csv"))
    assert report.page.evaluate(STORED)[1] == 2
    report.page.once("dialog", lambda it: it.accept())
    report.press("Clear this work")
    for tab in (lab, report):
        tab.wait_for_step(0)
        tab.says("keeps your work")
    parts, files = lab.page.evaluate(STORED)
    assert (files, [key for key in parts if "lab" in key or "report" in key]) == (0, [])


def test_a_figure_is_called_added_only_once_it_is_stored(bench):
    tab = bench("page=lab&net=iris&seed=1")
    tab.page.evaluate("""() => {
      const {put} = IDBObjectStore.prototype
      IDBObjectStore.prototype.put = function (value, key) {
        if (String(key).startsWith("report figure")) {
          const end = performance.now() + 1500 // a slow disk
          const linger = () => performance.now() < end && (this.count().onsuccess = linger)
          linger()
          this.transaction.addEventListener("complete", () => (window.isStored = true))
        }
        return put.call(this, value, key)
      }
    }""")
    tab.press("Add to my report")
    tab.says("Added to My report")
    assert tab.page.evaluate("window.isStored")


def test_a_typed_question_makes_it_ask_to_keep_the_work_and_a_run_does_not(bench):
    tab = bench("page=lab&net=iris&seed=1&step=5")
    page = tab.page
    page.evaluate("void (navigator.storage = {persist: async () => (window.hasAsked = true)})")
    tab.wait_for_step(5)
    tab.press("Step")
    tab.wait_for_step(6)
    page.get_by_role("link", name="Worksheet").click()
    tab.press("Edit")
    tab.until(lambda: "worksheet view" in page.evaluate(STORED)[0])
    assert not page.evaluate("window.hasAsked")
    page.get_by_label("Title", exact=True).fill("Mine")
    page.wait_for_function("window.hasAsked")


def test_what_the_release_kept_comes_along_once(reader):
    tab = reader("page=report")
    kept = json.loads(RELEASED.read_text("utf-8"))
    first = next(it for it in kept["documents"] if "Too narrow." in json.dumps(it["parts"]))
    unheard = {"action": "write", "args": ["experiment twist", "Too narrow!"], "isFile": False}
    first["journal"].append({"id": "1", "from": "outcome", **unheard})
    tab.page.evaluate(KEEP_AS_RELEASED, kept)
    tab.page.reload()
    answer = tab.page.get_by_label("My answer")
    expect(answer).to_have_value("Too narrow!\n\nIt froze early.")
    tab.until(lambda: tab.page.get_by_role("img").last.evaluate("image => image.naturalWidth"))
    answer.fill("Too narrow.")
    tab.page.get_by_role("link", name="Lab", exact=True).click()
    tab.choose("Data", "Yours: t0.csv")
    tab.wait_for_step(30)
    tab.page.reload()
    tab.page.get_by_role("link", name="My report").click()
    expect(answer).to_have_value("Too narrow.")


def test_a_foreign_frame_warns_before_anything_is_typed(visit, server):
    page = visit("page=worksheet", url=server.url)
    expect(page.get_by_text("before you leave")).to_have_count(0)
    with page.context.new_page() as course:
        frame = f'<iframe src="{server.url}/app?page=worksheet" width="1200" height="700">'
        other = server.url.replace("teacher.test", "moodle.test")
        course.goto(f"{other}/static/js/bokeh.min.js")
        course.set_content(frame)
        caution = course.frame_locator("iframe").get_by_label("Keeping your work")
        expect(caution).to_contain_text("Download My report before you leave")
        expect(caution).to_be_in_viewport()


def test_back_and_forward_move_between_pages_and_screens_but_not_steps(bench):
    tab = bench("page=lab&net=iris&seed=1&step=5")
    page = tab.page
    tab.wait_for_step(5)
    entries = page.evaluate("history.length")
    for step in (6, 7):
        tab.press("Step")
        tab.until(lambda step=step: page.url.endswith(f"step={step}"))
    page.get_by_role("link", name="Tour").click()
    heading = page.get_by_role("main").get_by_role("heading").first
    tab.until(lambda: page.url.endswith("screen=1"))
    first = heading.inner_text()
    page.keyboard.press("PageDown")
    tab.until(lambda: page.url.endswith("screen=2"))
    second = heading.inner_text()
    assert page.evaluate("history.length") == entries + 2
    page.go_back()
    expect(heading).to_have_text(first)
    page.reload()
    expect(heading).to_have_text(first)
    page.go_back()
    tab.wait_for_step(7)
    page.evaluate("history.go(2)")
    expect(heading).to_have_text(second)


def test_a_promise_that_nobody_waits_for_fails_in_words(browser, server):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{server.url}/app?page=report")
        page.get_by_label("Your name").wait_for()
        page.evaluate(
            "void (Blob.prototype.slice = () => { throw new Error('The disk is gone.') })"
        )
        with page.context.new_page() as other:
            other.goto(page.url)
            other.get_by_label("Your name").fill("Ann")
            expect(page.get_by_role("alert")).to_contain_text("The disk is gone.")


def test_a_browser_that_cannot_keep_work_says_so_at_once(bench):
    tab = bench("page=lab")
    tab.page.evaluate("""void (IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError")
    })""")
    tab.upload_table("mine.csv", TABLE)
    tab.says("no room to keep your work")
    tab.says("30 rows")


def test_a_page_cannot_be_typed_into_until_its_work_is_back(visit):
    page = visit("page=worksheet&mode=practice")
    distance = page.get_by_label("Distance of A")
    distance.fill("6.71")
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_text("Right so far")).to_be_visible()
    page.add_init_script(SLOW_NETWORK)
    page.add_init_script("""{
      const open = IDBFactory.prototype.open
      IDBFactory.prototype.open = function (...given) { hold(); return open.apply(this, given) }
    }""")
    page.reload()
    expect(page.get_by_role("navigation", name="Pages")).to_be_visible()
    expect(page.get_by_role("main")).to_be_hidden()
    page.evaluate("release()")
    expect(distance).to_have_value("6.71")


def test_what_is_typed_while_a_redraw_is_on_its_way_stays(visit):
    page = visit("page=worksheet")
    page.get_by_role("button", name="Edit").click()
    title = page.get_by_label("Title", exact=True)
    page.evaluate(SLOW_NETWORK + "hold()")
    page.get_by_label("Lattice", exact=True).select_option("shape")
    title.fill("Mine")
    title.press("ArrowLeft")
    page.evaluate("release()")
    expect(page.get_by_label("Grid", exact=True)).to_be_visible()
    page.keyboard.type("c")
    expect(title).to_have_value("Mince")

    page.get_by_label("Example").select_option("dot-product")
    expect(title).not_to_have_value("Mince")  # what the server has heard of is its to replace


def test_a_row_that_is_half_typed_outlives_a_redraw_and_can_be_sent(bench):
    tab = bench("page=lab&net=iris&seed=1&step=100")
    tab.task("Score")
    row = tab.page.get_by_label("Or type one row")
    row.press_sequentially("5.1, 3.5, 1.4, 0.2")
    old = row.element_handle()
    tab.button("Step").evaluate("button => button.click()")  # the focus stays in the box
    tab.until(lambda: not old.evaluate("box => box.isConnected"))
    expect(row).to_have_value("5.1, 3.5, 1.4, 0.2")
    expect(tab.page.get_by_text("The map names it")).to_have_count(0)
    row.press("Enter")
    tab.says("The map names it")


def test_a_file_that_is_chosen_as_its_page_is_left_still_arrives(bench):
    tab = bench("page=lab")
    tab.press("Own data")
    tab.says("Upload a table or a photo")
    tab.page.evaluate(SLOW_NETWORK + "hold()")
    tab.page.get_by_role("link", name="Worksheet").click()
    file = {"name": "mine.csv", "mimeType": "text/plain", "buffer": TABLE}
    tab.page.get_by_label("Upload a table").set_input_files(file)
    expect(tab.page.get_by_role("progressbar", name="Sending mine.csv")).to_be_visible()
    tab.page.evaluate("release()")
    tab.says("so C wins")
    tab.page.get_by_role("link", name="Lab").click()
    tab.says("30 rows")
