"""The DASCM paper's experiments, tables and claims."""
