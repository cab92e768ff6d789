"""The Lab: the bench with every data set, setting and view, and a student's own data."""
