"""The groups as shown: their names, sub-groups, map, search and tables."""
