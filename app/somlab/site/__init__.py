"""Building the static site, whose Python is run by runtime/browser/."""
