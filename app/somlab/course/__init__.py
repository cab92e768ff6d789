"""What a teacher sets up: a folder of their own files, and the address of their site."""
