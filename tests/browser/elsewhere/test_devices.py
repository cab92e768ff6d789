"""What differs on the devices of a class: plain HTTP, other browsers, and old ones."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("name", ["run.somrun", "map.py", "codebook.cod", "key.html", "rows.csv"])
def test_every_kind_of_file_arrives_over_plain_http(scripts, name):
    assert not scripts.evaluate("isSecureContext")
    save = "async name => (await import('./downloads.js')).download(name, 'σ = 5')"
    with scripts.expect_download() as started:
        scripts.evaluate(save, name)
    assert started.value.suggested_filename == name
    assert started.value.path().read_text(encoding="utf-8") == "σ = 5"


def test_a_saved_run_arrives_and_can_be_picked_on_any_device(bench):
    tab = bench("net=space&seed=1&step=40")
    tab.wait_for_step(40)
    tab.page.get_by_text("Share and save").click()
    saved = tab.download("Save run")
    other = bench()
    picker = other.page.get_by_label("Open run")
    assert picker.get_attribute("accept") is None  # iOS would gray the file out
    chosen_late = picker.element_handle()
    other.page.get_by_text("Share and save").click()
    other.page.get_by_text("Hide controls in the link").click()  # the panel is drawn anew
    other.until(lambda: not chosen_late.evaluate("it => it.isConnected"))
    chosen_late.evaluate(
        """(input, bytes) => {
          const transfer = new DataTransfer()
          transfer.items.add(new File([new Uint8Array(bytes)], "run.somrun"))
          input.files = transfer.files
          input.dispatchEvent(new Event("change"))
        }""",
        list(saved),
    )
    other.wait_for_step(40)


def test_a_browser_that_is_too_old_is_told_so(browser, server):
    with browser.new_context() as context:
        context.add_init_script("delete window.DecompressionStream")  # as in Safari before 16.4
        page = context.new_page()
        page.goto(f"{server.url}/app")
        expect(page.get_by_text("This browser is too old")).to_be_in_viewport()


def test_a_link_is_copied_from_a_selection_as_safari_demands(scripts):
    copied = scripts.evaluate("""async () => {
      let selected
      document.execCommand = () => {
        const {value, selectionStart, selectionEnd} = document.activeElement
        return Boolean((selected = value.slice(selectionStart, selectionEnd)))
      }
      const {copyLink, setAddress} = await import("./address.js")
      setAddress("net=space", 40)
      copyLink({hidden: ["seed"], atStepZero: true})
      return selected
    }""")
    assert copied == "http://teacher.test/ui/notices.js?net=space&hide=seed"
