import asyncio
import contextlib
import re
import socket
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ifaddr
import pytest
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

from somlab import cli
from somlab.commands import serve
from somlab.runtime.static import STATIC_URL


@contextlib.contextmanager
def serving(*options):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "somlab", "--no-browser", "--port", str(port), *options]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as it:
        try:
            assert any(f"localhost:{port}/app (Ctrl+C" in line for line in it.stdout)
            yield port
        finally:
            it.kill()


def open_path(port, path, **headers):
    request = urllib.request.Request(f"http://127.0.0.1:{port}/{path}", headers=headers)
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)


def fetch(port, path, **headers):
    with open_path(port, path, **headers) as answer:
        return answer.headers, answer.read()


def accepts(port, origin):
    """Whether the server, reached on loopback, opens a websocket for a page of that origin."""
    token = re.findall(r'"token":\s*"([^"]+)"', fetch(port, "app")[1].decode())[0]

    async def connect():
        request = HTTPRequest(
            f"ws://127.0.0.1:{port}/app/ws", headers={"Origin": f"http://{origin}"}
        )
        try:
            (await websocket_connect(request, subprotocols=["bokeh", token])).close()
        except HTTPClientError:
            return False
        return True

    # In a thread, since Playwright may hold this one's event loop.
    with ThreadPoolExecutor() as thread:
        return thread.submit(asyncio.run, connect()).result()


def test_by_default_it_stays_on_loopback():
    with serving() as port:
        assert accepts(port, f"localhost:{port}")
        assert not accepts(port, f"{socket.gethostname()}.local:{port}")
        with socket.socket() as probe:  # a server on all interfaces would answer here too
            probe.settimeout(1)
            assert probe.connect_ex(("127.0.0.2", port))


def test_near_misses_of_the_address_keep_the_query_and_only_browser_files_are_served():
    with serving() as port:
        for path in ("?net=space", "app/?net=space"):
            with open_path(port, path) as answer:
                assert answer.url == f"http://127.0.0.1:{port}/app?net=space"
        assert fetch(port, f"{STATIC_URL}/runtime/dom.js")[0]["Content-Type"] == "text/javascript"
        with pytest.raises(urllib.error.HTTPError, match="404"):
            fetch(port, f"{STATIC_URL}/experiments/shipped/01-twist.toml")


def test_classroom_mode_accepts_our_own_addresses_compresses_and_shows_a_code():
    with serving("--classroom") as port:
        ours = [f"{host}:{port}" for host in (*serve.local_addresses(), "localhost")]
        assert all(accepts(port, origin) for origin in ours)
        assert not any(accepts(port, it) for it in (f"example.org:{port}", f"localhost:{port - 1}"))
        headers, _ = fetch(port, "static/js/bokeh.min.js", **{"Accept-Encoding": "gzip"})
        assert headers["Content-Encoding"] == "gzip"
        assert re.search(f"<svg.*<title>http://{ours[0]}/app", fetch(port, "join")[1].decode())


@pytest.mark.parametrize(
    "name, address, prefix",
    [
        ("tailscale0", "100.101.5.9", 32),
        ("utun4", "10.8.0.2", 24),
        ("VirtualBox Host-Only Ethernet Adapter", "192.168.99.1", 24),
        ("Ethernet 3", "192.168.56.1", 24),
        ("corp", "10.0.0.7", 32),
        ("docker0", "172.17.0.1", 16),
        ("en5", "169.254.3.3", 16),
    ],
)
@pytest.mark.parametrize("wifi", ["192.168.178.20", "172.20.10.2", "130.60.1.9"])
def test_the_class_gets_the_real_network_first(monkeypatch, name, address, prefix, wifi):
    found = [("lo", "127.0.0.1", 8), (name, address, prefix), ("en0", wifi, 24)]
    adapters = [ifaddr.Adapter(it, it, [ifaddr.IP(ip, bits, it)]) for it, ip, bits in found]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert serve.local_addresses() == [wifi, address]


def test_a_busy_port_gets_a_plain_message():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        command = [sys.executable, "-m", "somlab", "serve", "--no-browser", "--port", str(port)]
        ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 1
    assert ended.stderr.startswith(f"somlab: Port {port} is already in use.")
    assert ended.stderr.count("\n") == 1


def test_a_bad_option_is_one_line(capsys):
    with pytest.raises(SystemExit):
        cli.main(["--port", "x"])
    assert capsys.readouterr().err.count("\n") == 1


def test_the_version_is_the_changelogs_latest(capsys):
    with pytest.raises(SystemExit):
        cli.main(["--version"])
    changelog = (Path(__file__).parents[3] / "CHANGELOG.md").read_text("utf-8")
    latest = changelog.split("\n## ")[1].split()[0]
    assert capsys.readouterr().out.startswith(f"somlab {latest}.")
