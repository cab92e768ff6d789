"""The host for the static site: Python runs in the visitor's browser, under Pyodide."""
