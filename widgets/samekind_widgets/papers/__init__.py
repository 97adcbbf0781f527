"""The widgets of the paper notebooks. Each shows a lesson and calls its methods."""
