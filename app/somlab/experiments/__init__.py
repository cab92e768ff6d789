"""Short questions, each answered by running something."""
