"""From a scene to what is seen: a Bokeh figure, a notebook cell or a PNG file."""
