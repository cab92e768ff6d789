"""What a student has made, and how the browser keeps it."""
