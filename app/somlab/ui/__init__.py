"""The parts that every page is made of. Nothing here knows about maps."""
