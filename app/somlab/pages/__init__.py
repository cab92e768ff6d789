"""The places in the header that are built around the bench."""
