"""Short questions, each answered by running something. Their texts are in content/experiments."""
