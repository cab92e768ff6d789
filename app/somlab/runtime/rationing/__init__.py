"""Sharing a server's time and memory fairly among its tabs."""
