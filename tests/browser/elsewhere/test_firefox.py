"""One lesson's path in Firefox, driven through the standard WebDriver BiDi."""

import itertools
import json
import os
import shutil
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import websocket

from somcore.runs import saved

ROOT = Path(__file__).parents[3]
# The page's components each have a shadow root.
HELPERS = """
const all = (selector, root = document) => [...root.querySelectorAll("*")].flatMap((it) =>
  [...(it.matches(selector) ? [it] : []), ...(it.shadowRoot ? all(selector, it.shadowRoot) : [])])
const named = (selector, text) =>
  all(selector).find((it) => it.textContent.trim() === text && it.checkVisibility())
"""
HUES = """(() => {
  const hues = new Set()
  for (const canvas of all("canvas").filter((it) => it.width > 300 && it.height > 300)) {
    const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
    for (let at = 0; at < data.length; at += 400) {
      hues.add([0, 1, 2].map((plane) => Number(data[at + plane] > 128)).join(""))
    }
  }
  return ["100", "010", "001", "110", "011", "101"].every((hue) => hues.has(hue))
})()"""


class Firefox:
    def __init__(self, address, downloads):
        self._socket = websocket.create_connection(f"{address}/session", 60, suppress_origin=True)
        self._numbers, self.errors, self.downloads = itertools.count(), [], downloads
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.context = self.call("browsingContext.getTree")["contexts"][0]["context"]

    def call(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv())).get("id") != number:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        answer = self.call(
            "script.evaluate",
            expression=f"{{{HELPERS}; {expression}}}",
            target={"context": self.context},
            awaitPromise=False,
            userActivation=True,
            serializationOptions={"maxDomDepth": 0},
        )
        assert answer["type"] == "success", answer
        return answer["result"]

    def until(self, expression):
        wait_for(lambda: self.evaluate(f"Boolean({expression})")["value"], expression)

    def shows(self, selector, text):
        self.until(f"named({selector!r}, {text!r})")

    def press(self, text):
        self.shows("button", text)
        self.evaluate(f"named('button', {text!r}).click()")

    def pick(self, action, path):
        element = f"all('input[data-do={action}]')[0]"
        self.until(element)
        picker = {"sharedId": self.evaluate(element)["sharedId"]}
        self.call("input.setFiles", context=self.context, element=picker, files=[str(path)])


def wait_for(condition, what):
    for _ in range(200):
        if condition():
            return
        time.sleep(0.2)
    raise AssertionError(f"It never happened: {what}")


@pytest.fixture
def firefox(server, tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program and not os.environ.get("CI"):
        pytest.skip("Firefox is not on PATH.")
    profile, downloads = tmp_path / "profile", tmp_path / "downloads"
    profile.mkdir()
    downloads.mkdir()
    preferences = {
        "network.dns.localDomains": urlsplit(server.url).hostname,
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
    }
    lines = [f"user_pref({json.dumps(key)}, {json.dumps(it)});" for key, it in preferences.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            announcement = next(line for line in process.stderr if "BiDi listening on" in line)
            yield Firefox(announcement.split()[-1], downloads)
        finally:
            process.kill()


def test_a_map_is_drawn_and_a_table_is_trained_kept_and_saved(firefox, server):
    firefox.open(f"{server.url}/app?net=color&seed=1&step=2000")
    firefox.shows("*", "Step: 2000")
    firefox.until("!isSecureContext")
    firefox.until(HUES)

    firefox.open(f"{server.url}/app?page=lab")
    firefox.press("Own data")
    firefox.pick("file", ROOT / "assets/tables/fruit.csv")
    firefox.until("location.search.includes('net=own')")
    firefox.press("Step")
    firefox.until("location.search.endsWith('step=1')")
    firefox.call("browsingContext.reload", context=firefox.context, wait="complete")
    firefox.shows("*", "Step: 1")

    firefox.press("Download")
    firefox.shows("*", "Save run")
    firefox.press("Save run")
    file = firefox.downloads / "som-fruit-step-1.somrun"
    wait_for(lambda: file.exists() and file.stat().st_size, file.name)
    opened = saved.unpack(file.read_bytes())
    assert (opened.runs[0].data.title, opened.step) == ("fruit.csv", 1)
    assert not firefox.errors
    assert not server.new_complaints()


def test_a_page_that_is_being_left_sends_nothing_to_its_closed_socket(firefox, server):
    """Firefox closes the socket at once, and the old page lives until the next one answers."""
    firefox.open(f"{server.url}/app?net=color")
    firefox.press("Step")
    firefox.shows("*", "Step: 1")
    firefox.evaluate("setInterval(() => named('button', 'Step').click(), 5)")
    firefox.open(f"{server.url}/app?net=space&step=7")
    firefox.shows("*", "Step: 7")
    assert not firefox.errors
