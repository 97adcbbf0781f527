"""JULE: merge clusters by graph affinity, and learn features from them, in turn."""
