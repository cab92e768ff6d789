"""Bad networks, made by a relay on loopback between the browser and the server."""

import contextlib
import http.client
import os
import shutil
import socket
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[3]


class Relay:
    def __init__(self):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.origin = f"teacher.test:{self._listener.getsockname()[1]}"
        self.url = f"http://{self.origin}"
        self.bytes_per_second, self.flowing, self.accepting = None, threading.Event(), True
        self.from_server, self._sockets = 0, []
        self.linked = threading.Event()  # without it nothing gets through, not even a closing
        self.linked.set()
        self.flowing.set()

    def start(self, port):
        threading.Thread(target=self._accept, args=(port,), daemon=True).start()

    def _accept(self, port):
        with contextlib.suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.socket()
                self._sockets += [near, far]
                if not self.accepting or far.connect_ex(("127.0.0.1", port)):
                    near.close()
                    continue
                for ends in ((near, far, False), (far, near, True)):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink, downstream):
        with contextlib.suppress(OSError):
            while chunk := source.recv(4096):
                self.linked.wait()
                if downstream:
                    self.from_server += len(chunk)
                    time.sleep(len(chunk) / self.bytes_per_second if self.bytes_per_second else 0)
                else:
                    self.flowing.wait()  # a stalled tab: the server hears nothing from it
                sink.sendall(chunk)
        with contextlib.suppress(OSError):
            self.linked.wait()
            sink.shutdown(socket.SHUT_RDWR)

    def cut(self):
        self.accepting = False
        for end in self._sockets:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.cut()
        for end in (self._listener, *self._sockets):
            end.close()


@pytest.fixture
def relayed(own_server):
    relay = Relay()
    server = own_server([relay.origin])
    relay.start(server.port)
    yield relay, server
    relay.close()


def test_a_slow_or_stalled_link_queues_next_to_nothing(bench, relayed):
    relay, server = relayed
    server.start()
    tab = bench("seed=1", url=relay.url)
    relay.bytes_per_second = 50_000
    tab.press("Start")
    tab.until(lambda: tab.step > 150)
    tab.button("Stop").hover()
    before = relay.from_server
    tab.stop()
    assert relay.from_server - before < 50_000  # what this link carries in a second

    tab.press("Start")
    tab.until(lambda: tab.button("Stop").is_enabled())
    relay.flowing.clear()
    tab.page.wait_for_timeout(2000)
    before, step = relay.from_server, tab.step
    tab.page.wait_for_timeout(1500)
    assert tab.step == step
    assert relay.from_server - before < 500  # a heartbeat
    relay.flowing.set()
    tab.until(lambda: tab.step > step)
    assert not server.new_complaints()


def test_both_sides_notice_a_silent_link_and_an_idle_one_stays(bench, relayed):
    relay, server = relayed
    server.start()
    idle, tab = bench(url=server.url), bench("net=space&seed=2&step=50", url=relay.url)
    tab.wait_for_step(50)
    relay.linked.clear()
    tab.says("The connection to the server was lost")
    tab.until(lambda: "WebSocket connection closed" in server.log.read_text())
    relay.linked.set()
    tab.says("The connection is back")
    tab.wait_for_step(50)
    expect(idle.page.get_by_text("The connection")).to_have_count(0)


def test_the_run_comes_back_after_a_drop_even_with_an_expired_token(bench, relayed):
    relay, server = relayed
    server.start("--session-token-expiration", "20")  # a busy machine may need much of that to load
    tab = bench("net=space&seed=2", url=relay.url)
    tab.page.wait_for_timeout(20_000)
    tab.press("Start")
    tab.until(lambda: tab.step > 100)
    relay.cut()
    tab.says("The connection to the server was lost")
    tab.page.wait_for_timeout(1000)
    step, net = tab.step, tab.glyphs()[:3]  # the fourth marks the passing input
    relay.accepting = True
    tab.says("The connection is back")
    tab.wait_for_step(step)
    assert step > 100
    assert tab.glyphs()[:3] == net


def test_own_data_and_a_half_typed_worksheet_come_back_after_a_restart(bench, relayed):
    relay, server = relayed
    server.start()
    tab = bench("page=lab", url=relay.url)
    page = tab.page
    tab.press("Own data")
    page.get_by_label("Upload a table").set_input_files(ROOT / "assets/tables/fruit.csv")
    tab.says("48 rows")
    tab.task("Watch")
    page.get_by_role("slider", name="Timeline").fill("700")
    tab.wait_for_step(700)
    picture = tab.pixels()
    page.get_by_role("link", name="Worksheet").click()
    tab.press("Edit")
    page.get_by_label("Inputs").wait_for()
    relay.flowing.clear()  # the server hears nothing, as when it hangs
    page.get_by_label("Inputs").fill("2; −")
    server.stop()
    tab.says("The connection to the server was lost")
    page.get_by_label("Rate", exact=True).fill("0.125")
    relay.flowing.set()
    server.start()
    tab.says("The connection is back")
    tab.until(lambda: page.get_by_label("Inputs").input_value() == "2; −")
    assert page.get_by_label("Rate", exact=True).input_value() == "0.125"
    page.get_by_role("link", name="Lab").click()
    tab.wait_for_step(700)
    assert np.array_equal(tab.pixels(), picture)


def test_nginx_spreads_a_hall_over_two_processes(bench, own_server, tmp_path):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not nginx and not os.environ.get("CI"):
        pytest.skip("nginx is not installed.")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    servers = [own_server([f"localhost:{port}"]).start() for _ in range(2)]
    text = (ROOT / "assets/nginx.conf").read_text()
    text = text.replace("listen 8080;", f"listen 127.0.0.1:{port}; add_header Via $upstream_addr;")
    for documented, server in zip((5101, 5102), servers, strict=True):
        text = text.replace(f"127.0.0.1:{documented};", f"127.0.0.1:{server.port};")
    (tmp_path / "nginx.conf").write_text(text)
    with subprocess.Popen([nginx, "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"]) as process:
        try:
            time.sleep(1)
            tab = bench(url=f"http://localhost:{port}")
            tab.press("Start")
            tab.until(lambda: tab.step > 30)
            answers = []
            for student in range(2, 26):
                line = http.client.HTTPConnection(
                    "127.0.0.1", port, source_address=(f"127.0.0.{student}", 0)
                )
                line.request("HEAD", "/static/js/bokeh.min.js", headers={"Accept-Encoding": "gzip"})
                answers.append(line.getresponse().headers)
                line.close()
            assert len({answer["Via"] for answer in answers}) == 2
            assert answers[0]["Content-Encoding"] == "gzip"
        finally:
            process.terminate()
