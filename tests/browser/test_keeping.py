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
