"""The stylesheet that the tasks share."""

from somlab.runtime.static import STATIC_URL

STYLESHEETS = [f"{STATIC_URL}/lab/tasks/tasks.css"]
