"""The scripts, styles and icons. Each lies beside its Python, and only these kinds are served."""

import zlib
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
KINDS = ("js", "css", "svg")
FILES = sorted(path for kind in KINDS for path in PACKAGE.rglob(f"*.{kind}"))
#: Relative to the page. It follows the files' content, so no browser's cache is ever stale.
STATIC_URL = f"static/somlab-{zlib.crc32(b''.join(map(Path.read_bytes, FILES))):08x}"
