"""The first stage: from a file's bytes to cells of text."""
