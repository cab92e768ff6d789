"""SOM Lab: the pages and the command, built on `somcore`, and their pictures for a notebook."""

from typing import Any

__version__ = "0.3.0"
__all__ = ["plot", "save_png"]


def __getattr__(name: str) -> Any:
    """Bokeh is loaded on first use, so that the commands do not wait for it."""
    if name not in __all__:
        raise AttributeError(f"module 'somlab' has no attribute {name!r}")
    from somlab.views.output import notebook

    return getattr(notebook, name)
