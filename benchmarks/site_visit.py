"""A first visit to the static site, over loopback: its size, first map and memory.

python benchmarks/site_visit.py SITE_FOLDER
"""

import gzip
import shutil
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

VISITS = 3
FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0].startTime"

sent: set[Path] = set()


class Handler(SimpleHTTPRequestHandler):
    def log_request(self, *_: object) -> None:
        sent.add(Path(self.translate_path(self.path)))


def tab_megabytes() -> float:
    """What the tab's process, workers and all, shares with no other."""
    children = psutil.Process().children(recursive=True)
    tabs = [it for it in children if "--type=renderer" in " ".join(it.cmdline())]
    return max(tab.memory_full_info().uss for tab in tabs) / 1e6


def main(folder: str) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(VISITS):
            with browser.new_page() as page:  # with a cache of its own
                start = time.perf_counter()
                page.goto(f"http://localhost:{server.server_port}/")
                page.get_by_text("Step: 0", exact=True).wait_for(timeout=120_000)
                seconds, text = time.perf_counter() - start, page.evaluate(FIRST_PAINT) / 1000
                print(f"Text after {text:.1f} s, the map after {seconds:.1f} s", flush=True)
                page.evaluate("navigator.serviceWorker.ready.then(() => {})")
                page.wait_for_timeout(5000)
                print(
                    f"  An idle tab takes {tab_megabytes():.0f} MB, with {len(page.workers)} Python"
                )
    size = sum(len(gzip.compress(path.read_bytes())) for path in sent if path.is_file())
    print(f"{size / 1e6:.1f} MB gzipped, with all that is kept for offline use")


if __name__ == "__main__":
    main(sys.argv[1])
