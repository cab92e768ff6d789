"""The Lab: the bench with every data set, setting and view, and a student's own data."""

from somlab.runtime.static import STATIC_URL

STYLESHEETS = [f"{STATIC_URL}/bench/bench.css", f"{STATIC_URL}/lab/lab.css"]
