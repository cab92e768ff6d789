"""What a user wants to know of a map. One task is open at a time, under the map."""
