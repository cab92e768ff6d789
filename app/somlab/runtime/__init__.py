"""The host that the app runs on, and every private API of Panel, Bokeh or asyncio that it uses."""
