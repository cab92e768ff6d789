"""A user's own files: the upload, its preview, and a second file of new rows."""
