"""Helpers that every layer uses, and that know nothing of texts."""
