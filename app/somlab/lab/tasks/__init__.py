"""What a user wants to know of a map: its score, its order, a grid of results, its files."""
