"""Read each supported kind of file or folder into a table."""
