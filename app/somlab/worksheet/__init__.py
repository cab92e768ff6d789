"""The Worksheet: pen-and-paper exercises on the page and in print."""
