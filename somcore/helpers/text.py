"""The encoding of a file that a user brings."""

_PLAIN = bytes(range(32, 127)) + b"\t\n\r"


def encoding_of(content: bytes) -> str | None:
    """None for a binary file. Every byte counts, since the only accent may be in the last row."""
    # Most tables are plain ASCII. Of the binary formats, only a PDF can be so too.
    if not content.translate(None, delete=_PLAIN) and not content.startswith(b"%PDF-"):
        return "utf-8"
    import chardet  # slow to load

    era, everything = chardet.EncodingEra.MODERN_WEB, len(content) + 1
    found = chardet.detect(content, encoding_era=era, max_bytes=everything, prefer_superset=True)
    return found["encoding"]
