"""The room: a teacher brings the class along, and asks it a question."""
