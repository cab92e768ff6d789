"""Further ways to read a trained map. The everyday ones are in `analysis.py`."""
