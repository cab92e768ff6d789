"""Messages and files between a Python component and its script in the browser."""
