"""The header, and the choice of the page under it."""
