"""SOM Lab: the pages and the command, built on `somcore`."""
