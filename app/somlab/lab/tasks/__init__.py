"""What a user wants to know of a map: its score, its order, a grid of results, its files."""

from somlab.runtime.static import STATIC_URL

STYLESHEETS = [f"{STATIC_URL}/lab/tasks/tasks.css"]
