"""`panel serve app` runs this before it makes the server."""

import sys
from pathlib import Path

# Serve this checkout's somcore, whether or not another one is installed.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from somlab.assignment.files import assignments
from somlab.course.options import site_url
from somlab.experiments.files import course_experiments
from somlab.room.announcing import open_room_for_panel_serve
from somlab.runtime.server import routes

routes.add()
# Mistakes in the teacher's options and files are named now, and not at the first visit.
site_url()
course_experiments()
assignments()
open_room_for_panel_serve(sys.orig_argv)
