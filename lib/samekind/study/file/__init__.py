"""The study file: its schema, its migrations and the SQLite database that holds it."""
