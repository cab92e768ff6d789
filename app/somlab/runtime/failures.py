"""What a user is told when something fails."""

import logging

from somcore import Refusal

_log = logging.getLogger("somlab")


def explain(error: BaseException) -> str:
    """The sentence for an error. Anything but a refusal is our fault, and is logged."""
    if isinstance(error, Refusal):
        return str(error)
    _log.error("An action failed", exc_info=error)
    return f"Something went wrong ({type(error).__name__}). The server's log has the details."
