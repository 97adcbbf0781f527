"""What leaves a study: tables, exports and the report."""
