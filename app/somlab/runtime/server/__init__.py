"""The host for tabs that are connected to a server, and the care of that server."""
