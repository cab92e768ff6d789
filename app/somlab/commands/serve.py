"""`somlab serve`: the page on this computer alone, or for a class on the local network."""

import errno
import ipaddress
import os
import re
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
from somlab.commands import course_option
from somlab.course.options import SITE_URL, site_url
from somlab.room.announcing import open_room
from somlab.runtime.server import process, routes
from somlab.runtime.static import STATIC_URL
from somlab.shell.on_server import open_session
from somlab.templating import render

_LOOPBACK = "127.0.0.1"
CLASSROOM_ADDRESS = "0.0.0.0"  # every network. The benchmarks put the loopback here
# Linux and macOS name an adapter by a prefix, and Windows by its maker's description.
_VIRTUAL_ADAPTER = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt|feth|gpd|cscotun|docker|br-|veth|virbr|lx[cd]br|vmnet|vnic|vbox)"
    r"|vpn|tailscale|wireguard|wintun|zerotier|anyconnect|pangp|fortinet|nordlynx"
    r"|virtualbox|vmware|hyper-v|parallels",
    re.IGNORECASE,
)
# Where Tailscale, VirtualBox and Docker put themselves unless told otherwise.
_VIRTUAL_NETWORKS = [
    ipaddress.IPv4Network(it) for it in ("100.64.0.0/10", "192.168.56.0/24", "172.17.0.0/16")
]


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=int, default=5006, metavar="N", help="the port to listen on (5006)")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--classroom", action="store_true", help="let others on the local network connect")
    add("--site-url", metavar="URL", help="where your static site is, for links that work at home")
    course_option.add_argument(parser)


def local_addresses() -> list[str]:
    """This computer's IPv4 addresses, the one that a class most likely shares first."""
    ranked = sorted(
        (_unlikeliness(adapter.nice_name, entry), entry.ip)
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if isinstance(entry.ip, str) and not ipaddress.IPv4Address(entry.ip).is_loopback
    )
    return list(dict.fromkeys(address for _, address in ranked))


def _unlikeliness(adapter: str, entry: ifaddr.IP) -> tuple[bool, ...]:
    """The weightiest sign first. The default route is none: a VPN takes that over."""
    address = ipaddress.IPv4Address(entry.ip)
    return (
        address.is_link_local,  # a link without DHCP
        bool(_VIRTUAL_ADAPTER.search(adapter)),
        entry.network_prefix >= 31,  # a tunnel, with nobody else on it
        any(address in network for network in _VIRTUAL_NETWORKS),
    )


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


def _in_use(port: int) -> OSError:
    return OSError(f"Port {port} is already in use. Try: somlab serve --port {port % 65535 + 1}")


def run(options: Namespace) -> None:
    port = checks.whole("The port", options.port, 1, 65535)
    if options.site_url:
        os.environ[SITE_URL] = options.site_url
    site_url()  # a bad one is refused now, and not on each visit
    course_option.load(options)
    hosts, own_url = ["localhost", _LOOPBACK], f"http://localhost:{port}"
    settings: dict[str, Any] = {"address": _LOOPBACK}
    if options.classroom:
        addresses, name = local_addresses(), socket.gethostname().lower()
        urls = [f"http://{address}:{port}/app" for address in addresses or ["localhost"]]
        hosts += [*addresses, name, name.split(".")[0] + ".local"]
        settings = {
            "address": CLASSROOM_ADDRESS,
            "compress_response": True,  # frames are deflated already
            "extra_patterns": [("/join", _JoinPage, {"urls": urls})],
        }
    # macOS and Windows let a server for all networks start beside one that has the loopback's port.
    with socket.socket() as probe:
        probe.settimeout(0.1)  # Windows would try a closed port for two seconds
        if probe.connect_ex((_LOOPBACK, port)) == 0:
            raise _in_use(port)
    routes.add()
    try:
        server = get_server(
            {"app": Application(FunctionHandler(open_session))},
            port=port,
            websocket_origin=[f"{host}:{port}" for host in hosts],
            **settings,
        )
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise _in_use(port) from None

    process.prepare()
    if options.classroom:
        print("Students on this network open:", *urls, sep="\n  ")
        if not addresses:
            print("This computer is on no network yet. Connect it, and start again.")
        if sys.stdout.isatty():
            segno.make(urls[0], micro=False).terminal(compact=True)
        print(f"For the projector: {own_url}/join")
        open_room(urls[0])
    print(f"SOM Lab is at {own_url}/app (Ctrl+C stops it)", flush=True)
    if not options.no_browser:
        first_page = f"{own_url}/{'join' if options.classroom else 'app'}"
        server.io_loop.run_in_executor(None, webbrowser.open, first_page)
    server.run_until_shutdown()
