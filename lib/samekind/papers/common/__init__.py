"""What the papers share: their data, the runner of experiments, and the base of a lesson."""
