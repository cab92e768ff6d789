"""The tour: six screens for a beginner, each with one picture and one thing to do."""
