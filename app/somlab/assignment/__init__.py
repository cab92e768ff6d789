"""Assignments: the teacher's file, the student's page, and the file that is handed in."""
