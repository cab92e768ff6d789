"""A server with few files to spare, under both commands that start one."""

import contextlib
import http.client
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

resource = pytest.importorskip("resource", reason="Windows has no limit on files to lower.")

ROOT = Path(__file__).parents[3]
COMMANDS = {
    "somlab": ["somlab", "serve", "--no-browser"],
    "panel": ["panel", "serve", "app", "--address", "127.0.0.1"],
}


@contextlib.contextmanager
def serving(command, soft, hard, log):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with (
        log.open("w") as output,
        subprocess.Popen(
            [sys.executable, "-m", *COMMANDS[command], "--port", str(port)],
            cwd=ROOT,
            stdout=output,
            stderr=output,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard)),
        ) as process,
    ):
        try:
            while process.poll() is None:
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield port
        finally:
            process.kill()
    assert "Traceback" not in log.read_text()


def get(port, path):
    """The connection is left open, as a browser leaves it."""
    line = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    line.request("GET", path, headers={"Host": f"localhost:{port}"})
    answer = line.getresponse()
    return answer.status, answer.read().decode(), line


def open_websocket(port, page):
    (token,) = re.findall(r'"token":\s*"([^"]+)"', page)
    line = socket.create_connection(("127.0.0.1", port), timeout=60)
    line.sendall(
        f"GET /app/ws HTTP/1.1\r\nHost: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n"
        "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        f"Sec-WebSocket-Key: {'A' * 22}==\r\n"
        f"Sec-WebSocket-Protocol: bokeh, {token}\r\n\r\n".encode()
    )
    assert line.recv(12) == b"HTTP/1.1 101"
    return line


@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_server_says_so_and_recovers(command, tmp_path):
    with serving(command, 56, 56, tmp_path / "log") as port, ThreadPoolExecutor(100) as browsers:
        files = list(browsers.map(get, [port] * 100, ["/static/js/bokeh-gl.min.js"] * 100))
        assert {status for status, *_ in files} == {200}
        pages = [get(port, "/app")[:2] for _ in range(4)]
        tabs = [open_websocket(port, page) for _, page in pages]
        status, page, _ = get(port, "/app")
        assert status == 503
        assert "SOM Lab is full" in page
        assert "room for 4 tabs" in page
        tabs.pop().close()
        assert any(get(port, "/app")[0] == 200 for _ in range(20))


def test_the_files_that_macos_starts_with_are_raised_but_windows_limit_is_kept():
    program = (
        "from resource import *; setrlimit(RLIMIT_NOFILE, (256, 1024));"
        "from somlab.runtime.server import sockets; print(sockets.SEATS.count, sockets.budget());"
        "print(getrlimit(RLIMIT_NOFILE)[0])"
    )
    seats, sockets, files = map(
        int, subprocess.check_output([sys.executable, "-c", program]).split()
    )
    assert 200 < seats < sockets < 512 < files
