"""`somlab mark`: from a class's hand-ins to marks and feedback. Nothing in a hand-in is trusted."""
