"""The teacher's options. They are in the environment, for `panel serve` and the workers too."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from somcore import Refusal

COURSE, SITE_URL = "SOMLAB_COURSE", "SOMLAB_SITE_URL"


def course_folder() -> Path | None:
    if not os.environ.get(COURSE):
        return None
    folder = Path(os.environ[COURSE])
    if not folder.is_dir():
        raise Refusal(f"The course {folder} is not a folder.")
    return folder.resolve()


def site_url() -> str:
    """Where the static site is, or ""."""
    url = os.environ.get(SITE_URL, "")
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if url and not is_web:
        raise Refusal(f"The site's address must be like https://example.edu/som/, not “{url}”.")
    return url
