"""`somlab serve`: the page on this computer alone, or for a class on the local network."""

import asyncio
import errno
import ipaddress
import socket
import sys
import webbrowser
from argparse import ArgumentParser, Namespace
from typing import Any

import ifaddr
import segno
from bokeh.application.handlers import FunctionHandler
from markupsafe import Markup
from panel.io.application import Application
from panel.io.server import get_server
from tornado.web import RequestHandler

from somcore import checks
from somlab.runtime import process, routes
from somlab.runtime.server import wait_for_turn
from somlab.runtime.static import STATIC_URL
from somlab.shell.on_server import open_session
from somlab.templating import render

_LOOPBACK = "127.0.0.1"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=int, default=5006, metavar="N", help="the port to listen on (5006)")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--classroom", action="store_true", help="let others on the local network connect")


def local_addresses() -> list[str]:
    """This computer's IPv4 addresses, the one that a class most likely shares first."""
    found = {
        ipaddress.IPv4Address(entry.ip)
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if isinstance(entry.ip, str)
    }
    # Containers and virtual machines tend to take 172.16/12, and a link without DHCP 169.254/16.
    ranked = sorted(found, key=lambda it: (it.is_link_local, it.packed[0] == 172, it))
    return [str(address) for address in ranked if not address.is_loopback]


class _Application(Application):
    """Building a page holds the event loop. When a class joins, running maps move in between."""

    _door = asyncio.Lock()

    async def on_session_created(self, session_context: Any) -> None:
        async with self._door:
            await wait_for_turn()  # timers that fell due during the last page get in line
            await wait_for_turn()
        await super().on_session_created(session_context)


class _JoinPage(RequestHandler):
    def initialize(self, urls: list[str]) -> None:
        self._urls = urls

    def get(self) -> None:
        chosen = self.get_argument("address", "")
        url = chosen if chosen in self._urls else self._urls[0]
        code = segno.make(url, micro=False).svg_inline(omitsize=True, title=url, light="#fff")
        self.write(
            render(
                "commands/join.html", url=url, urls=self._urls, code=Markup(code), static=STATIC_URL
            )
        )


def run(options: Namespace) -> None:
    port = checks.whole("The port", options.port, 1, 65535)
    hosts, own_url = ["localhost", _LOOPBACK], f"http://localhost:{port}"
    settings: dict[str, Any] = {"address": _LOOPBACK}
    if options.classroom:
        addresses, name = local_addresses(), socket.gethostname().lower()
        urls = [f"http://{address}:{port}/app" for address in addresses or ["localhost"]]
        hosts += [*addresses, name, name.split(".")[0] + ".local"]
        settings = {
            "address": "0.0.0.0",
            "compress_response": True,  # frames are deflated already
            "extra_patterns": [("/join", _JoinPage, {"urls": urls})],
        }
    routes.add()
    try:
        server = get_server(
            {"app": _Application(FunctionHandler(open_session))},
            port=port,
            websocket_origin=[f"{host}:{port}" for host in hosts],
            **settings,
        )
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise OSError(
            f"Port {port} is already in use. Try: somlab serve --port {port % 65535 + 1}"
        ) from None

    process.prepare()
    if options.classroom:
        print("Students on this network open:", *urls, sep="\n  ")
        if not addresses:
            print("This computer is on no network yet. Connect it, and start again.")
        if sys.stdout.isatty():
            segno.make(urls[0], micro=False).terminal(compact=True)
        print(f"For the projector: {own_url}/join")
    print(f"SOM Lab is at {own_url}/app (Ctrl+C stops it)", flush=True)
    if not options.no_browser:
        first_page = f"{own_url}/{'join' if options.classroom else 'app'}"
        server.io_loop.run_in_executor(None, webbrowser.open, first_page)
    server.run_until_shutdown()
