"""`panel serve app` runs this for each tab."""

from bokeh.io import curdoc

from somlab.shell.on_server import open_session

open_session(curdoc())
