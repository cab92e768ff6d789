"""The encoding of a file that a user brings."""


def encoding_of(content: bytes) -> str | None:
    """None for a binary file. Every byte counts, since the only accent may be in the last row."""
    import chardet  # slow to load

    era, everything = chardet.EncodingEra.MODERN_WEB, len(content) + 1
    found = chardet.detect(content, encoding_era=era, max_bytes=everything, prefer_superset=True)
    return found["encoding"]
