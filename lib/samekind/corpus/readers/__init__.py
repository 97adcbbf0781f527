"""Files and folders of each supported kind to tables."""
