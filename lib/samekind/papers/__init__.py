"""The five papers' notebooks without their widgets: a package for each, and `common`."""
