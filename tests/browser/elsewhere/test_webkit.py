"""A short piece of homework in WebKit, Safari's engine: Debian's webkit2gtk-driver under Xvfb."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import JavascriptException
from selenium.webdriver.support.wait import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service

from somlab.report import file

ROOT = Path(__file__).parents[3]
# The page's components each have a shadow root.
HELPERS = """
const all = (selector, root = document) => [...root.querySelectorAll("*")].flatMap((it) =>
  [...(it.matches(selector) ? [it] : []), ...(it.shadowRoot ? all(selector, it.shadowRoot) : [])])
const saying = (selector, text) =>
  all(selector).find((it) => it.textContent.includes(text) && it.checkVisibility())
"""
# Files are chosen and caught within the page, so that the walk needs no dialog of the desktop.
CHOOSE = """
const [input, name, text] = arguments, transfer = new DataTransfer()
transfer.items.add(new File([text], name))
input.files = transfer.files
input.dispatchEvent(new Event("change"))
"""
CATCH_DOWNLOADS = """
HTMLAnchorElement.prototype.click = async function () {
  window.downloaded = await (await fetch(this.href)).text()
}
"""


class WebKit:
    def __init__(self, driver):
        self.driver = driver
        self._waiting = WebDriverWait(driver, 90, 0.2, [JavascriptException])

    def until(self, expression):
        script = f"{HELPERS}; return {expression}"
        return self._waiting.until(lambda driver: driver.execute_script(script), expression)

    def says(self, text):
        self.until(f"Boolean(saying('*', {text!r}))")

    def press(self, text):
        self.until(f"(saying('button, a', {text!r}).click(), true)")

    def type(self, action, text):
        self.until(f"all('[data-do={action}]')[0]").send_keys(text)

    def choose(self, label, name, text):
        chooser = self.until(f"saying('label', {label!r}).control")
        self.driver.execute_script(CHOOSE, chooser, name, text)


@pytest.fixture
def webkit(tmp_path):
    program = shutil.which("WebKitWebDriver")
    if not (program and shutil.which("Xvfb")) and not os.environ.get("CI"):
        pytest.skip("WebKitWebDriver or Xvfb is not on PATH.")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = f":{screen.stdout.readline().strip()}"
            service = Service(program, env=os.environ | {"DISPLAY": display, "HOME": str(tmp_path)})
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield WebKit(driver)
        finally:
            screen.terminate()


@pytest.mark.site
def test_a_table_and_a_report_are_kept_handed_in_and_opened_again(webkit, server):
    rows = "".join(f"{at % 7}.125,{at % 5}.125,{at * at % 11}.125\n" for at in range(15_000))
    webkit.driver.get(server.url.replace("teacher.test", "localhost") + "/app?page=lab")
    webkit.press("Own data")
    webkit.choose("Upload a table", "mine.csv", "a,b,c\n" + rows)
    webkit.until("location.search.includes('net=own')")
    webkit.press("Step")
    webkit.until("location.search.endsWith('step=1')")
    webkit.driver.refresh()
    webkit.says("Step: 1")
    webkit.press("Add to my report")
    webkit.says("Added to My report")

    webkit.press("My report")
    webkit.until("saying('.caution', 'seven days')")
    webkit.type("write", "A knot.")
    webkit.type("name", "Ann")
    webkit.says("keeps the work of Ann")
    webkit.driver.execute_script(CATCH_DOWNLOADS)
    webkit.press("Download my report")
    content = webkit.until("window.downloaded")
    report = file.read("report.html", content.encode())
    assert [len(png) > 10_000 for png in report.pictures.values()] == [True]

    webkit.driver.execute_script("window.confirm = () => true")
    webkit.press("Remove")
    webkit.until("!all('img[data-file]').length")
    webkit.choose("Open a report", "report.html", content)
    webkit.until("all('img[data-file]')[0].naturalWidth")
    assert webkit.until("all('textarea')[0].value") == "A knot."
    assert not server.new_complaints()
