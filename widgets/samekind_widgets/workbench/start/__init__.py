"""The start page: choose a file or a study, and see what the file holds."""
