"""The browser's half of keeping work: reloads, other tabs, later visits and storage that fails."""

import numpy as np
from playwright.sync_api import expect

TABLE = b"a,b,c\n" + b"\n".join(b"%d,%d,%d" % (at % 7, at % 5, at * at % 11) for at in range(30))
STORED = """async () => {
  const icon = document.querySelector("link[href$='icon.svg']").href
  const {readAll} = await import(new URL("../work/database.js", icon))
  const parts = (await readAll("work")).flatMap(({parts}) => Object.keys(parts))
  return [parts, (await readAll("files")).length]
}"""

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


def test_a_duplicated_tab_has_a_copy_and_neither_overwrites_the_other(bench):
    tab = bench("page=lab")
    train_own_table(tab)
    with tab.page.expect_popup() as opened:  # it inherits the session storage, as a duplicate does
        tab.page.evaluate("void window.open(location.href)")
    twin = type(tab)(opened.value)
    twin.wait_for_step(700)
    twin.press("Own data")
    twin.page.on("dialog", lambda it: it.accept())
    twin.press("Remove this table")
    twin.until(lambda: "net=iris" in twin.page.url)
    tab.page.reload()
    tab.wait_for_step(700)


def test_earlier_work_is_offered_not_opened_and_one_click_clears_it(bench):
    first = bench("page=lab")
    context, home = first.page.context, first.page.url.split("?")[0]
    train_own_table(first)

    def new_tab():
        page = context.new_page()
        page.goto(home)
        return type(first)(page), page.get_by_role("region", name="Earlier work")

    beside, _ = new_tab()
    beside.press("Earlier work")
    beside.says("holds no earlier work")  # that of an open tab is not left behind
    first.page.close()
    later, offer = new_tab()
    expect(offer).to_contain_text("mine.csv")
    assert "net=own" not in later.page.url
    later.press("Open")
    later.wait_for_step(700)
    later.page.close()

    stranger, offer = new_tab()
    expect(offer.get_by_role("listitem")).to_have_count(1)
    stranger.press("Clear it from this computer")
    stranger.says("is cleared")
    parts, files = stranger.page.evaluate(STORED)
    assert (files, [key for key in parts if "lab" in key or "upload" in key]) == (0, [])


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
    tab.page.get_by_text("New rows and a score").click()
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
    expect(tab.button("Done")).to_be_visible()
    tab.page.evaluate(SLOW_NETWORK + "hold()")
    tab.page.get_by_role("link", name="Worksheet").click()
    file = {"name": "mine.csv", "mimeType": "text/plain", "buffer": TABLE}
    tab.page.get_by_label("Upload a table").set_input_files(file)
    expect(tab.page.get_by_role("progressbar", name="Sending mine.csv")).to_be_visible()
    tab.page.evaluate("release()")
    tab.says("so C wins")
    tab.page.get_by_role("link", name="Lab").click()
    tab.says("30 rows")
