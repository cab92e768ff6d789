"""Finding the map in a fitted scikit-learn estimator, pipeline or search.

They are known by what they can do, so that the library does not need scikit-learn.
"""

from typing import Any


def unwrap(model: Any) -> tuple[Any, list[Any]]:
    """The innermost estimator, and the transformers that rows pass through on their way to it."""
    if hasattr(model, "best_estimator_"):
        return unwrap(model.best_estimator_)
    if not isinstance(getattr(model, "steps", None), list):
        return model, []
    steps = [step for _, step in model.steps if step not in (None, "passthrough")]
    for at, step in enumerate(steps):  # a map may feed a later step
        inner, before = unwrap(step)
        if hasattr(inner, "map_"):
            return inner, [*steps[:at], *before]
    return model, []
