"""What the workbench and the papers' widgets share: parts, status, figures and files."""
