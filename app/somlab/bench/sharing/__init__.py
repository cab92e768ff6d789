"""Links, saved runs, pictures and scripts."""
