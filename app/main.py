"""The entry point of `panel serve app`."""

import sys
from pathlib import Path

# Serve this checkout's somcore, whether or not another one is installed.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from bokeh.io import curdoc

from somlab.shell import open_session

open_session(curdoc())
