"""The analyst's widgets: the app that opens a study, and the workbench with its panels."""
