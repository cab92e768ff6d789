"""The rule of `rule.py` again, for many steps at once. Nothing here is needed to understand it."""
