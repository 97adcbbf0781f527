"""Code that the papers share: data, the experiment runner, and the base of a lesson."""
