"""The `tag` command: the run, its output folder and its workers."""
