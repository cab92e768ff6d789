"""A real server and a real browser. Any console error, outside request or log line fails a test."""

import base64
import io
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from playwright.sync_api import Error, expect, sync_playwright

ROOT = Path(__file__).parents[2]
PROJECTOR = {"width": 1280, "height": 720}
PHONE = {"width": 390, "height": 844}
#: The browser maps this name to loopback. Unlike localhost it is no secure context, as in a class.
HOST = "teacher.test"

#: With this set to a built site, the tests visit that in place of a server.
SITE = os.environ.get("SOMLAB_TEST_SITE")

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
LAUNCH = {
    "executable_path": next(filter(None, map(shutil.which, _NAMES)), None),
    "args": ["--host-resolver-rules=MAP *.test 127.0.0.1"],
}

PATIENCE_MS = 90_000  # a busy machine can take 20 s over a GIF, or to start the site's Python

expect.set_options(timeout=PATIENCE_MS)


class Server:
    """`panel serve app` on a free port of the loopback address."""

    def __init__(self, log, origins=()):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://{HOST}:{self.port}"
        self.log, self._read, self._origins = log, 0, [f"{HOST}:{self.port}", *origins]

    def start(self, *options):
        command = [sys.executable, "-m", "panel", "serve", "app", "--address", "127.0.0.1"]
        command += ["--port", str(self.port), *options]
        command += [f"--allow-websocket-origin={origin}" for origin in self._origins]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(command, cwd=ROOT, stdout=log, stderr=log)
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            assert self.process.poll() is None, self.log.read_text()
            time.sleep(0.1)
        raise TimeoutError(self.log.read_text())

    def stop(self):
        self.process.kill()
        self.process.wait()

    def new_complaints(self):
        text = self.log.read_text()
        fresh, self._read = text[self._read :], len(text)
        return (
            fresh if re.search("Traceback|Error|ERROR|Warning|WARNING| [45]0\\d GET", fresh) else ""
        )


class FileHost:
    """A plain web server, with the static site in the subfolder /app."""

    def __init__(self, folder):
        host, self.folder, self.sent, self._missing = self, Path(folder), {}, []

        class Handler(SimpleHTTPRequestHandler):
            def do_GET(self):
                if self.path != "/favicon.ico":
                    return super().do_GET()
                # A browser asks for it by itself once a test has put a download in the page.
                self.send_response(204)
                return self.end_headers()

            def translate_path(self, path):
                self.directory = str(host.folder)
                return super().translate_path(path.removeprefix("/app"))

            def log_request(self, code, size=None):
                if code == 200:
                    host.sent[self.path] = Path(self.translate_path(self.path))
                elif code >= 400:
                    host._missing.append(self.path)

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://localhost:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def new_complaints(self):
        fresh, self._missing = self._missing, []
        return fresh


@pytest.fixture
def file_host():
    """A host of the built site that the test may change and stop."""
    if not SITE:
        pytest.skip("Set SOMLAB_TEST_SITE to a site that was built with the sample course.")
    started = FileHost(SITE)
    yield started
    started.stop()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    if SITE:
        started = FileHost(SITE)
        yield started
        started.stop()
        return
    started = Server(tmp_path_factory.mktemp("server") / "log").start()
    yield started
    started.stop()


@pytest.fixture
def own_server(tmp_path):
    """Makes a server that the test may stop and start."""
    made = []

    def make(origins=()):
        made.append(Server(tmp_path / "log", origins))
        return made[-1]

    yield make
    for server in made:
        server.stop()


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium


@pytest.fixture(scope="session")
def browser(chromium):
    try:
        launched = chromium.launch(**LAUNCH)
    except Error:
        if LAUNCH["executable_path"] or os.environ.get("CI"):
            raise
        pytest.skip("No Chrome or Chromium on PATH; `playwright install chromium` gets one.")
    yield launched
    launched.close()


@pytest.fixture
def scripts(browser):
    """An empty page that can import the app's scripts, with no server."""
    page = browser.new_page()
    page.route(
        "**/*", lambda it: it.fulfill(path=ROOT / "app/somlab" / it.request.url.split("/", 3)[3])
    )
    page.goto(f"http://{HOST}/ui/notices.js")
    yield page
    page.close()


class Bench:
    """A page that shows a map, used as a person would use it."""

    def __init__(self, page, has_map=True):
        self.page = page
        self.maps = page.get_by_role("region", name="Map").locator(".map")
        self.counter = page.get_by_text(re.compile(r"^Step: \d+$"))
        if has_map:
            expect(self.counter).to_be_visible()

    @property
    def step(self):
        return int(self.counter.inner_text().split()[1])

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def choose(self, label, words):
        self.page.get_by_role("combobox", name=label, exact=True).select_option(label=words)

    def task(self, name):
        """Open one of the Lab's tasks."""
        self.page.get_by_role("navigation", name="Tasks").get_by_role("button", name=name).click()
        expect(self.page.get_by_role("region", name=f"Task: {name}")).to_be_visible()

    def slide(self, label, key):
        self.page.get_by_role("slider", name=label).press(key)

    def says(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def wait_for_step(self, step):
        expect(self.counter).to_have_text(f"Step: {step}")

    def until(self, condition):
        for _ in range(PATIENCE_MS // 50):
            if condition():
                return
            self.page.wait_for_timeout(50)
        raise AssertionError("It never happened.")

    def stop(self):
        """Press Stop, and return the step once the picture and the address have come to rest."""
        self.press("Stop")
        expect(self.button("Start")).to_be_enabled()
        self.page.wait_for_timeout(500)
        self.until(lambda: self.page.url.endswith(f"step={self.step}"))
        return self.step

    def _ask_figure(self, pane, expression):
        """The expression's value, once the pane's Bokeh `view` has painted what it was given."""
        find = "Bokeh.index.roots.find(({el}) => map.contains(el))"
        self.until(lambda: self.maps.nth(pane).evaluate(f"map => {find}?.model.renderers.length"))
        return self.maps.nth(pane).evaluate(f"""async (map) => {{
          for (let turn = 0; turn < 4; turn++) await new Promise(requestAnimationFrame)
          const view = {find}
          return {expression}
        }}""")

    def glyphs(self, pane=0):
        """The type and the columns of each glyph in a figure."""
        return self._ask_figure(
            pane,
            """view.model.renderers.map(({glyph, data_source: {data}}) => ({
              type: glyph.type,
              data: Object.fromEntries(Object.entries(data).map(([name, it]) => [name, [...it]])),
            }))""",
        )

    def upload_table(self, name, content):
        self.press("Own data")
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        self.page.get_by_label("Upload a table").set_input_files(file)

    def pixels(self, pane=0):
        """The largest central square of a figure's canvas, as rows of RGB on white."""
        url = self._ask_figure(pane, "view.canvas_view.primary.canvas.toDataURL()")
        drawn = Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGBA")
        drawn = ImageOps.crop(drawn, 1)
        image = Image.alpha_composite(Image.new("RGBA", drawn.size, "white"), drawn)
        return np.asarray(ImageOps.fit(image, [min(image.size)] * 2, 0))[..., :3].astype(int)

    def spot(self, x, y, pane=0):
        """The place on the screen that lies at these shares of a picture's square."""
        self.maps.nth(pane).scroll_into_view_if_needed()
        box = self.maps.nth(pane).bounding_box()
        side = min(box["width"], box["height"])
        middle = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        return middle[0] + (x - 0.5) * side, middle[1] + (y - 0.5) * side

    def download(self, name):
        with self.page.expect_download() as started:
            self.press(name)
        return started.value.path().read_bytes()

    def download_other(self, file):
        """One from the menu of the Lab's Download task, by its id."""
        self.page.get_by_role("combobox", name="Other files and formats").select_option(file)
        return self.download("Get this file")


@pytest.fixture
def bench(visit):
    """As `visit`, for a page with a map."""
    return lambda *arguments, **options: Bench(visit(*arguments, **options))


@pytest.fixture
def reader(visit):
    """As `bench`, for a page that may have no map."""
    return lambda *arguments, **options: Bench(visit(*arguments, **options), has_map=False)


@pytest.fixture
def visit(request, chromium, browser, server, tmp_path):
    """`visit("page=lab")` opens that address in a new browser, and returns its Playwright page.

    With `beside`, it opens a tab in that page's browser. Playwright's own contexts are private and
    have no back/forward cache, so a test marked `on_disk` gets a profile as a student has it. There
    `after` closes that page's browser and starts it again.
    """
    contexts, profiles, complaints = [], {}, []

    def new_context(viewport, after):
        if not request.node.get_closest_marker("on_disk"):
            return browser.new_context(viewport=viewport)
        if after:
            after.context.close()
        profile = profiles[after.context] if after else tmp_path / f"profile {len(profiles)}"
        context = chromium.launch_persistent_context(
            profile,
            viewport=viewport,
            ignore_default_args=["--disable-back-forward-cache"],
            **LAUNCH,
        )
        profiles[context] = profile
        return context

    def open_tab(query="", phone=False, url=None, beside=None, after=None):
        origin = url or server.url
        contexts.append(
            beside.context if beside else new_context(PHONE if phone else PROJECTOR, after)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: complaints.append(str(error)))
        if not url:  # a test with a server of its own cuts the connection, which browsers log
            page.on(
                "console", lambda m: m.type in ("error", "warning") and complaints.append(m.text)
            )
        own = (origin, f"blob:{origin}", "blob:null/", "data:")
        page.on("request", lambda r: r.url.startswith(own) or complaints.append(r.url))
        page.goto(f"{origin}/app?{query}")
        expect(page.get_by_role("main")).to_be_visible()
        return page

    yield open_tab
    seen = list(complaints)
    for context in contexts:
        context.close()
    assert not seen
    logged = server.new_complaints()
    assert not logged, logged  # as the message, it is shown whole
