"""The baseline of class_load.py: the Color net as Panel's tutorials would have one write it."""

import numpy as np
import panel as pn
from bokeh.models import ColumnDataSource
from bokeh.plotting import figure

from somcore.catalog import CATALOG

pn.extension()
run = CATALOG["color"].run()
som = run.new_map()


def colors() -> list[str]:
    rgb = np.rint(som.w.T * 255).astype(int).tolist()
    return [f"#{red:02x}{green:02x}{blue:02x}" for red, green, blue in rgb]


row, column = som.lattice.coords
source = ColumnDataSource({"x": column, "y": row, "color": colors()})
plot = figure(width=500, height=500)
plot.rect("x", "y", 1, 1, color="color", source=source)
counter = pn.pane.HTML("Step: 0")  # Markdown fails beside linkify-it-py 3


def frame() -> None:
    som.train(run.data.inputs, 3)
    source.data["color"] = colors()
    counter.object = f"Step: {som.step}"


timer = pn.state.add_periodic_callback(frame, 50, start=False)
start = pn.widgets.Button(label="Start", on_click=lambda _: timer.start())
stop = pn.widgets.Button(label="Stop", on_click=lambda _: timer.stop())
pn.template.BootstrapTemplate(main=[pn.Row(start, stop), counter, pn.pane.Bokeh(plot)]).servable()
