"""`panel serve app` runs this before it makes the server."""

import sys
from pathlib import Path

# Serve this checkout's somcore, whether or not another one is installed.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from somlab.room.announcing import open_room_for_panel_serve
from somlab.runtime import routes

routes.add()
open_room_for_panel_serve(sys.orig_argv)
