"""What the library needs and a textbook would leave out: chance, limits, and kinds of input."""
