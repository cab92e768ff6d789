"""Opening the room under `panel serve`, whose options say where the page is."""

import os
from argparse import ArgumentParser
from collections.abc import Sequence

from somlab.room.room import ROOM


def open_room(url: str) -> None:
    """Print the teacher's link, unless this process is told that it is one of several."""
    if os.environ.get("SOMLAB_ROOM") != "0":
        print(f"The teacher's link; keep it to yourself: {url}{ROOM.open()}", flush=True)


def open_room_for_panel_serve(command_line: Sequence[str]) -> None:
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--port", default="5006")
    parser.add_argument("--num-procs", default="1")
    parser.add_argument("--allow-websocket-origin", action="append", default=[])
    options, _ = parser.parse_known_args(command_line)
    host = next((it for it in options.allow_websocket_origin if "*" not in it), None)
    if options.num_procs == "1" and not ROOM.is_open:  # Bokeh runs app_hooks.py twice
        open_room(f"http://{host or f'localhost:{options.port}'}/app")
