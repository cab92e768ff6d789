"""Explain this step, and the formulas in force."""
