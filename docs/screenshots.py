"""Takes the manual's pictures from the running app, into docs/images/.

    python -m docs.screenshots            # all of them
    python -m docs.screenshots lab room   # only these

It needs the extra `test`, and a Chrome or Chromium on PATH or else Playwright's own.
"""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.marking import file_of
from somlab import cli
from somlab.assignment.files import assignments

ROOT = Path(__file__).parents[1]
IMAGES, COURSE = ROOT / "docs" / "images", ROOT / "assets" / "course"
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
UNCHANGED = 255  # the one index that a palette leaves free


@dataclass
class App:
    """The server with the sample course, and a browser to visit it."""

    browser: Browser
    url: str
    teachers_secret: str
    scratch: Path

    def open(self, query: str, height: int = 720) -> Page:
        """Each page is a new visitor's, with no work."""
        page = self.browser.new_page(viewport={"width": 1280, "height": height})
        page.goto(f"{self.url}?{query}")
        page.get_by_role("main").wait_for()
        if step := re.search(r"\bstep=(\d+)", query):
            wait_for_step(page, int(step[1]))
        return page


def wait_for_step(page: Page, step: int) -> None:
    page.get_by_text(f"Step: {step}", exact=True).wait_for()


def move_timeline(page: Page, step: int) -> None:
    timeline = page.get_by_role("slider", name="Timeline")
    timeline.fill(str(step))
    wait_for_step(page, step)
    timeline.blur()


def press(page: Page, button: str) -> None:
    page.get_by_role("button", name=button, exact=True).click()


def picture(page: Page, wait_ms: int = 1500) -> Image.Image:
    page.mouse.move(0, 0)
    page.wait_for_timeout(wait_ms)  # Bokeh paints after the text has changed
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def with_palette(image: Image.Image) -> Image.Image:
    return image.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)


def what_changed(before: Image.Image, after: Image.Image) -> Image.Image:
    """A GIF's frame that spends its size and its colors on the pixels that differ."""
    differs = (np.asarray(before) != np.asarray(after)).any(axis=2)
    changes = with_palette(Image.fromarray(np.asarray(after)[differs][np.newaxis]))
    indices = np.full(differs.shape, UNCHANGED, dtype=np.uint8)
    indices[differs] = np.asarray(changes)[0]
    frame = Image.fromarray(indices)
    frame.putpalette(bytes(changes.getpalette()).ljust(3 * 256, b"\0"))
    frame.info["transparency"] = UNCHANGED
    return frame


def lecture(app: App) -> Page:
    page = app.open("net=space&seed=1&step=300")
    press(page, "Explain this step")
    press(page, "Reveal the winner")
    press(page, "Influence")
    return page


def lab(app: App) -> Page:
    return app.open("page=lab&net=penguins&seed=1&step=5000&task=clusters&clusters=3", 860)


def lvq(app: App) -> Page:
    return app.open("page=lab&net=moons&method=lvq&seed=1&step=3000")


def own_data(app: App) -> Page:
    page = app.open("page=lab&seed=1", 860)
    press(page, "Own data")
    page.get_by_label("Upload a table").set_input_files(ROOT / "assets" / "tables" / "fruit.csv")
    page.get_by_text(re.compile(r"\d+ rows, \d+ features")).first.wait_for()
    move_timeline(page, 3000)
    return page


def worksheet(app: App) -> Page:
    return app.open("page=worksheet")


def experiment(app: App) -> Page:
    page = app.open("page=experiments&experiment=twist&seed=1")
    press(page, "Spread over the points, but twisted.")
    wait_for_step(page, 5000)
    return page


def room(app: App) -> Page:
    """Six students guess the winner, and the teacher reveals the tally."""
    guesses = [(0.2, 0.25), (0.2, 0.25), (0.2, 0.25), (0.3, 0.25), (0.7, 0.75), (0.2, 0.35)]
    teacher = app.open(f"net=animals&seed=1&step=900{app.teachers_secret}", 760)
    students = [app.open("") for _ in guesses]
    press(teacher, "Ask the room")
    for student, (x, y) in zip(students, guesses, strict=True):
        student.get_by_text("Click a unit on the map").wait_for()
        wait_for_step(student, 900)
        student.wait_for_timeout(500)
        pane = student.get_by_role("region", name="Map").locator(".map").first
        box = pane.bounding_box()
        side = min(box["width"], box["height"])
        left, top = (box["width"] - side) / 2, (box["height"] - side) / 2
        pane.click(position={"x": left + x * side, "y": top + y * side})
    teacher.get_by_text(f"{len(guesses)} votes").wait_for()
    press(teacher, "Reveal the tally")
    teacher.get_by_text("The room's guesses").first.wait_for()
    return teacher


def assignment(app: App) -> Page:
    page = app.open("page=assignment&assignment=week_3")
    page.get_by_label("Student number").fill("S4711")
    page.get_by_label("Student number").press("Tab")
    page.get_by_role("link", name="Task 1").wait_for()
    return page


def marks(app: App) -> Page:
    """What `somlab mark` makes of twelve generated hand-ins."""
    hand_ins, out = app.scratch / "hand-ins", app.scratch / "marks"
    hand_ins.mkdir()
    Image.new("RGB", (1, 1)).save(unused := io.BytesIO(), "PNG")
    for number in map(str, range(1, 13)):
        content = file_of(assignments()["week_3"], number, unused.getvalue())
        (hand_ins / f"{number}.html").write_bytes(content)
    cli.main(["mark", str(hand_ins), "--course", str(COURSE), "--out", str(out)])
    page = app.browser.new_page(viewport={"width": 1000, "height": 640})
    page.goto((out / "answers.html").as_uri())
    return page


def report(app: App) -> Page:
    page = experiment(app)
    page.wait_for_timeout(1000)
    page.get_by_role("link", name="My report").first.click()
    page.get_by_text("Download my report").first.wait_for()
    return page


# The room is last, since every later tab would be offered the teacher's place.
SCENES = [lecture, lab, lvq, own_data, worksheet, experiment, assignment, marks, report, room]


def save_movie(app: App) -> None:
    """Color sorts itself, and then Space unfolds."""
    nets = {
        "color": (0, 3, 10, 30, 100, 400, 800, 1200, 1600, 2000, 2500),
        "space": (0, 5, 15, 40, 200, 600, 1000, 1400, 1900, 2500, 3300, 5000),
    }
    pictures, durations = [], []
    for net, steps in nets.items():
        page = app.open(f"net={net}&seed=1")
        for step in steps:
            move_timeline(page, step)
            pictures.append(picture(page, wait_ms=300))
        durations += [700, *[260] * (len(steps) - 2), 1400]
        page.close()
    # It opens on the finished net, which is all that shows where animations are off.
    pictures, durations = pictures[-1:] + pictures[:-1], durations[-1:] + durations[:-1]
    with_palette(pictures[0]).save(
        IMAGES / "learn.gif",
        save_all=True,
        append_images=[what_changed(*pair) for pair in pairwise(pictures)],
        duration=durations,
        disposal=1,  # each frame is drawn over the one before
        loop=0,
    )


@contextmanager
def running_app() -> Iterator[App]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "panel", "serve", "app", "--address", "127.0.0.1"]
    environment = os.environ | {"SOMLAB_COURSE": str(COURSE)}
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        log = Path(scratch, "log")
        with log.open("wb") as file:
            server = subprocess.Popen(
                [*command, "--port", str(port)], cwd=ROOT, env=environment, stdout=file, stderr=file
            )
        try:
            while not (secret := re.search(r"#teacher=\S+", log.read_text())):
                if server.poll() is not None:
                    raise SystemExit(log.read_text())
                time.sleep(0.2)
            path = next(filter(None, map(shutil.which, BROWSERS)), None)
            browser = playwright.chromium.launch(executable_path=path)
            yield App(browser, f"http://localhost:{port}/app", secret[0], Path(scratch))
        finally:
            server.terminate()
            server.wait()


def main(names: list[str]) -> None:
    with running_app() as app:
        if not names or "learn" in names:
            save_movie(app)
        for scene in SCENES:
            if not names or scene.__name__ in names:
                image = with_palette(picture(scene(app)))
                image.save(IMAGES / f"{scene.__name__}.png", optimize=True)
                for context in app.browser.contexts:
                    context.close()


if __name__ == "__main__":
    main(sys.argv[1:])
