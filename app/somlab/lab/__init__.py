"""The panels that the Lab adds to the bench."""
