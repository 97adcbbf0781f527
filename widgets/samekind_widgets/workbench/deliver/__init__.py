"""The step Deliver: shares, quotes, tables, next month's rows, and the files."""
