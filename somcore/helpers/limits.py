"""What the page accepts, so that one visitor cannot use up a shared laptop.

`Map` and `somlab train` have no such caps.
"""

from somcore.checks import Refusal

UNITS = 10_000
WEIGHTS = 250_000
STEPS = 1_000_000
STEPS_TIMES_WEIGHTS = 5_000_000_000
#: One step of the batch rule cannot be interrupted, and it visits every row.
BATCH_ROWS_TIMES_WEIGHTS = 20_000_000
GRAPH_NODES = 50
EDITS = 500
UPLOAD_BYTES = 20_000_000
SAVED_RUN_BYTES = 2 * UPLOAD_BYTES  # exact floats can take more room than their text
PHOTO_PIXELS = 64_000_000
PHOTO_PIXELS_KEPT = 2_100_000  # in the page, the browser shrinks a larger photo to this
ROWS = 100_000
COLUMNS = 1_000
EXERCISE_NODES = 50
EXERCISE_STEPS = 10_000


def check(what: str, amount: int, limit: int, advice: str = "") -> None:
    """Refuse with a sentence such as "12,000 units is past the limit of 10,000."."""
    if amount > limit:
        raise Refusal(f"{amount:,} {what} is past the limit of {limit:,}. {advice}".strip())
