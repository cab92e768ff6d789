"""The third stage: the values and the role of each column."""
